"""Challenges, drafts and falling back, against a real database and with no bot running."""

import pytest
import sqlalchemy as sa

from ladder import limits
from ladder.actions import bots, challenges
from ladder.errors import NotFound, NotNow, OverLimit
from ladder.store.hosting import bot_logs, uploads
from ladder.store.matches import queue
from ladder.store.matches.status import MatchKind, Status
from ladder.store.ratings import ladders
from ladder.store.tables import hosting, people, play
from tests.ladder.store.filling import add_bot, caller_named
from tests.workers.hosting.test_placing import execute, upload
from tests.workers.showground import Showground
from workers.matchmaking import matchmake


def passed(database, draft=False):
    version = upload(database)
    execute(database, sa.update(play.matches).values(status=Status.VOID))
    execute(database, sa.update(people.versions).values(status="ready"))
    own = hosting.uploads.c.version_id == version
    execute(database, sa.update(hosting.uploads).where(own).values(on_trial=False, draft=draft))
    return version


def test_a_challenge_takes_every_other_match_of_a_bot_that_the_ladder_wants(database, monkeypatch):
    ground = Showground(database, monkeypatch)
    ground.connect("ada", "bob")
    with database.write() as connection:
        ladders.set_paused(connection, "plant", False)
    ada = caller_named(database, "ada")
    asked = challenges.challenge(database, ada, "bot", "plant", ["bob/bot"], 0)
    kinds = []
    for _ in range(5):
        matchmake(ground.context())
        ((match_id, kind),) = execute(
            database, sa.select(play.matches.c.id, play.matches.c.kind).where(play.matches.c.status == Status.QUEUED)
        )
        execute(database, sa.update(play.matches).where(play.matches.c.id == match_id).values(status=Status.VOID))
        kinds.append(kind)
    assert kinds == ["challenge", "ladder", "challenge", "ladder", "ladder"]
    played = [each.match for each in challenges.read(database, ada, [each.id for each in asked])]
    assert [(match.players[0], match.rated) for match in played] == [("ada/bot", False), ("bob/bot", False)]
    with pytest.raises(OverLimit, match=f"you have {limits.CHALLENGES_A_DAY - 2} left"):
        challenges.challenge(database, ada, "bot", "plant", ["bob/bot"], limits.CHALLENGES_A_DAY)
    with pytest.raises(NotFound):
        challenges.read(database, caller_named(database, "bob"), [asked[0].id])


def test_a_version_that_often_forfeits_gives_way_to_the_last_good_one_and_not_to_a_draft(database):
    _, _, bad = passed(database), passed(database, draft=True), passed(database)
    ada, bob = caller_named(database, "ada"), add_bot(database, "bob")
    with pytest.raises(NotNow, match="its owner's draft"):
        challenges.challenge(database, caller_named(database, "bob"), "bot", "plant", ["ada/bot@2"], 1)
    bots.roll_back(database, ada, "bot", "plant", 3)

    def reason_after(kind, *forfeits):
        with database.write() as connection:
            table = [(uploads.get(connection, bad).bot_id, bad), (bob.bot_id, bob.version_id)]
            order = queue.Order(ladders.find(connection, "plant").setup_id, table, None, kind)
            for match_id, forfeit in zip(queue.add(connection, [order] * len(forfeits)), forfeits, strict=True):
                connection.execute(sa.update(play.matches).where(play.matches.c.id == match_id).values(status="played"))
                connection.execute(
                    sa.update(play.seats).where(play.seats.c.match_id == match_id).values(forfeit=forfeit)
                )
            return uploads.reason_to_pause(connection, bad)

    assert reason_after(MatchKind.CHALLENGE, *["crash"] * 5) is None
    assert reason_after(MatchKind.LADDER, *["crash", None] * 4) is None
    reason = reason_after(MatchKind.LADDER, "crash")
    assert reason.startswith("version 3 forfeited 5 of its last 9 matches")
    with database.write() as connection:
        uploads.pause(connection, bad, reason)
    listed = bots.list_versions(database, ada, "bot", "plant")
    assert [(v.status, v.reason) for v in listed.versions] == [("ready", reason), ("draft", ""), ("active", "")]
    assert not listed.paused_reason


def test_a_log_keeps_a_versions_last_hundred_matches(database):
    version = upload(database)
    with database.write() as connection:
        bot_logs.add(connection, version, [(match, False, "moo") for match in range(1, 103) for _ in range(3)])
        kept = bot_logs.read(connection, uploads.get(connection, version).bot_id)
    assert [entry.match_id for entry in kept] == [match for match in range(3, 103) for _ in range(3)]
