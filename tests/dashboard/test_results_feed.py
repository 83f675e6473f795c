"""`/api/results` never skips or repeats a match."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from ladder.bus import LocalBus
from ladder.store.db.locks import Lock
from ladder.store.matches import journal, matches
from ladder.store.ratings import running_elo
from ladder.store.tables import play
from tests.dashboard.playing import Playing, add_bots
from tests.ladder.store.filling import finishing, start_matches
from workers import rating
from workers.context import Context


class Script:
    def __init__(self, site):
        self.site, self.cursor, self.seen = site, 0, []

    def catch_up(self):
        """Runs the rating task first, as a worker would. Returns what is new."""
        rating.rate(Context(self.site.database, LocalBus(), pace=0, elo_k=16))
        before = len(self.seen)
        while True:
            page = self.site.json(f"/results?limit=3&after={self.cursor}")
            self.cursor, self.seen = page["next"], self.seen + [match["id"] for match in page["items"]]
            if not page["items"]:
                return self.seen[before:]


def test_a_slow_match_comes_when_it_ends_whatever_its_referees_clock_says(site_on_each, monkeypatch):
    site, table, script = site_on_each, add_bots(site_on_each.database, 2), Script(site_on_each)
    slow, quick, faulty = (Playing.at(site.database, table) for _ in range(3))
    assert script.catch_up() == []
    quick.win_for(0)
    assert script.catch_up() == [quick.id]
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: 1.0)
        slow.win_for(0)
    faulty.void("a fault of ours")
    assert script.catch_up() == [slow.id, faulty.id]
    with site.database.write(Lock.RATING) as connection:
        running_elo.strike(connection, matches.get(connection, quick.id), "collusion")
    assert script.catch_up() == []
    assert site.refusal("/results?after=4") == (
        404,
        "after: this server's results only go up to 3; is 4 another database's cursor?",
    )


@pytest.mark.parametrize("backend", ["postgres"], indirect=True)
def test_a_commit_that_is_overtaken_is_not_skipped(site_on_each):
    site, table, script = site_on_each, add_bots(site_on_each.database, 2), Script(site_on_each)
    held_up, overtaking = (Playing.at(site.database, table) for _ in range(2))
    with site.database.write(slow=True) as connection:
        ended = sa.update(play.matches).values(status="void", reason="a fault of ours", ended_at=time.time())
        connection.execute(ended.where(play.matches.c.id == held_up.id))
        overtaking.win_for(0)
        assert script.catch_up() == [overtaking.id]
    assert script.catch_up() == [held_up.id]


def test_referees_and_workers_may_all_commit_at_once(site_on_each):
    site, table, script = site_on_each, add_bots(site_on_each.database, 2), Script(site_on_each)
    started = [start_matches(site.database, [table]) for _ in range(40)]

    def end(lease, stored):
        journal.write(site.database, lease, finishing(stored))
        rating.rate(Context(site.database, LocalBus(), pace=0, elo_k=16))

    with ThreadPoolExecutor(4) as referees:
        ending = [referees.submit(end, *each) for each in reversed(started)]
        while not all(each.done() for each in ending):
            script.catch_up()
    assert [each.exception() for each in ending] == [None] * 40
    rating.rate(Context(site.database, LocalBus(), pace=0, elo_k=16))  # for any that found their ladder busy
    script.catch_up()
    assert sorted(script.seen) == list(range(1, 41))
