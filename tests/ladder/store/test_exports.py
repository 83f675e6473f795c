import gzip
import json

import pytest

from ladder.errors import NotFound
from ladder.read_models import exports
from ladder.store.db.locks import Lock
from ladder.store.matches import journal, matches
from ladder.store.ratings import running_elo
from ladder.store.tables.ratings import version_ratings
from tests.ladder.store.filling import add_bot, finishing, play_matches, rate, start_matches


def exported(database, after=0, only=(), min_rating=None):
    """All the lines, and how many pages they took."""
    lines, pages, more = [], 0, True
    while more:
        with database.snapshot() as connection:
            page = exports.ExportPage.read(connection, "plant", 0, after, only, min_rating)
        lines += map(json.loads, gzip.decompress(page.lines_gzip).splitlines())
        pages, after, more = pages + 1, page.last, page.more
    return lines, pages


def ids(database, **asked):
    return [line["id"] for line in exported(database, **asked)[0]]


@pytest.fixture
def played(database):
    ann, bo, cy = (add_bot(database, name) for name in ("ann", "bo", "cy"))
    newer = add_bot(database, "ann", label="newer")
    found = play_matches(database, [(ann, bo), (bo, cy), (cy, newer), (bo, ann)])
    rate(database)
    with database.write() as connection:
        connection.execute(version_ratings.update().values(rating=1400))
        connection.execute(version_ratings.update().filter_by(version_id=cy.version_id).values(rating=1700))
    return found


def test_filters(database, played):
    assert ids(database, only=["Ann/bot"]) == [played[0], played[2], played[3]]
    assert ids(database, only=["ann/bot@2"]) == [played[2]]
    assert ids(database, min_rating=1700) == played[1:3]
    assert ids(database, only=["bo/bot"], min_rating=1700) == []
    assert ids(database, after=(1 << 64) - 1) == []
    with pytest.raises(NotFound, match='no version "3"'):
        ids(database, only=["ann/bot@3"])


@pytest.mark.parametrize(("limit", "value", "pages"), [("MATCHES_A_PAGE", 3, 2), ("BYTES_A_PAGE", 1, 4)])
def test_pages_join_up(database, played, monkeypatch, limit, value, pages):
    monkeypatch.setattr(exports, limit, value)
    lines, taken = exported(database)
    assert ([line["id"] for line in lines], taken) == (played, pages)
    assert (lines[2]["versions"], lines[2]["ratings"]) == ([1, 2], [1700, 1400])


def test_a_slow_match_is_kept_secret_and_then_not_missed_and_a_void_is_left_out(database):
    table = [add_bot(database, "ann"), add_bot(database, "bo")]
    lease, (slow,) = start_matches(database, [table])
    voided, quick = play_matches(database, [table, table])
    rate(database)
    with database.write(Lock.RATING) as connection:
        running_elo.strike(connection, matches.get(connection, voided), "a test")
    (line,), _ = exported(database)
    journal.write(database, lease, finishing([slow]))
    rate(database)
    assert (line["id"], ids(database, after=line["order"])) == (quick, [slow.id])
