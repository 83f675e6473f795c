"""A ladder that is slow, or whose game has gone or changed, holds up no other, in any sweep."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
from prometheus_client import REGISTRY

from ladder.actions import bots, identities, tokens
from ladder.bus import BusError, LocalBus
from ladder.isolation import isolated
from ladder.store.accounts import accounts
from ladder.store.audit import audit
from ladder.store.db.database import pausing
from ladder.store.db.locks import Lock
from ladder.store.matches import matches
from ladder.store.ratings import ladders, ratings, running_elo
from ladder.store.tables import play
from rig.waiting import wait_for
from showring.match import Clock
from tests.dashboard.playing import presence_of
from tests.ladder.store.filling import add_bot, caller_named, play_matches
from workers.context import Context
from workers.matchmaking import matchmake, matchmake_ladder
from workers.rating import rate, refit

ON_POSTGRES = pytest.mark.parametrize("backend", ["postgres"], indirect=True)
WAITING_FOR_LOCKS = (
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'"
)
CHANGES = pytest.mark.parametrize("change", [{"slug": "uninstalled"}, {"options_json": '{"dropped": 1}'}], ids=str)


def skipped(kind):
    return REGISTRY.get_sample_value("showring_skipped_total", {"kind": kind})


def spoil_farm_feud(database, change):
    with database.write() as connection:
        connection.execute(sa.update(play.setups).where(play.setups.c.slug == "farm-feud").values(change))


@pytest.fixture
def pairs(database):
    return {game: [add_bot(database, owner, game=game) for owner in "ab"] for game in ("farm-feud", "plant")}


@pytest.fixture
def context(database, pairs):
    bus = LocalBus()
    bus.announce("referee", presence_of([bot for pair in pairs.values() for bot in pair]))
    return Context(database, bus, pace=0, elo_k=16)


@CHANGES
def test_the_other_ladders_are_rated_and_fitted(database, pairs, context, change, monkeypatch):
    monkeypatch.setattr(running_elo, "BATCH", 2)
    play_matches(database, [pairs["farm-feud"]], "farm-feud")
    rate(context)
    waiting = play_matches(database, [pairs["farm-feud"]] * 2, "farm-feud")
    play_matches(database, [pairs["plant"]] * 3)
    spoil_farm_feud(database, change)
    rate(context)
    refit(context)
    with database.read() as connection:
        assert [row.fit.matches for row in ratings.standings_of(connection, ladders.find(connection, "plant").id)] == [
            3,
            3,
        ]
        assert {matches.get(connection, match_id).status for match_id in waiting} == {"played"}
        assert audit(connection).problems == []


@CHANGES
def test_the_other_ladders_get_their_matches(database, context, change):
    spoil_farm_feud(database, change)
    before = skipped("ladder")
    matchmake(context)
    with database.write() as connection:
        assert {match.setup.slug for match in matches.where(connection)} == {"plant"}
        ladders.create_defaults(connection, Clock(5, 5))
        assert [ladder.name for ladder in ladders.current(connection) if ladder.setup.problem] == ["farm-feud"]
    assert skipped("ladder") == before + 1


def test_a_new_season_leaves_a_dropped_option_behind(database, context):
    spoil_farm_feud(database, {"options_json": '{"dropped": 1}'})
    with database.write() as connection:
        ladders.start_season(connection, "farm-feud")
    matchmake(context)
    with database.read() as connection:
        assert {match.setup.slug for match in matches.where(connection)} == {"farm-feud", "plant"}


def test_a_failure_is_undone_counted_each_time_and_logged_once(database, caplog, backend):
    before = skipped("match")
    with database.write() as connection:
        for _ in range(2):
            with isolated("match", backend, connection):
                accounts.create(connection, "undone")
                connection.execute(sa.insert(play.seats).values(match_id=1, seat=0))
        accounts.create(connection, "kept")
    with database.read() as connection:
        assert [accounts.exists(connection, name) for name in ("undone", "kept")] == [False, True]
    assert (skipped("match") - before, len(caplog.records)) == (2, 1)


def test_an_outage_ends_the_whole_loop():
    with pytest.raises(BusError), isolated("ladder", "plant"):
        raise BusError


@ON_POSTGRES
def test_a_ladder_that_is_being_worked_on_holds_up_no_other(database):
    bus = LocalBus()
    with database.write() as connection:
        slow = ladders.find(connection, "plant")
        ladders.create(connection, "blitz", slow.setup)
    pairs = {name: [add_bot(database, owner, name, ladder=name) for owner in "ab"] for name in ("plant", "blitz")}
    for name, pair in pairs.items():
        play_matches(database, [pair], name)
    bus.announce("referee", presence_of([*pairs["plant"], *pairs["blitz"]]))
    context = Context(database, bus, pace=0, elo_k=16)

    def sweep():
        matchmake(context)
        rate(context)
        with database.read() as connection:
            return sorted({(match.seats[0].ladder, match.status) for match in matches.where(connection)})

    done = [(name, status) for name in ("blitz", "plant") for status in ("finished", "queued")]
    with (
        database.write_part(Lock.SCHEDULING, "plant", "plant") as one,
        database.write_part(Lock.RATING, slow.id) as other,
        pausing(one),
        pausing(other),
    ):
        assert sweep() == [*done[:2], ("plant", "played")]
    assert sweep() == done


@ON_POSTGRES
def test_an_action_waits_only_for_its_own_game_and_holds_up_no_other_meanwhile(database):
    add_bot(database, "ann")
    feuding = [add_bot(database, owner, game="farm-feud") for owner in ("ann", "bo")]
    add_bot(database, "ann", "spare", game="parched")
    ann, bus = caller_named(database, "ann"), LocalBus()
    bus.announce("referee", presence_of(feuding))

    def waiting_for_locks():
        with database.read() as connection:
            return connection.exec_driver_sql(WAITING_FOR_LOCKS).scalar_one()

    with ThreadPoolExecutor(1) as pool:
        with database.write_part(Lock.SCHEDULING, "plant", "plant") as slow, pausing(slow):
            bots.retire(database, ann, "spare", "parched")
            tokens.revoke(database, ann, tokens.list_own(database, ann)[0].id)
            assert identities.sign_in(database, identities.Vouched("us", "1", "", "cy"), "", open_signup=True)
            retiring = pool.submit(bots.retire, database, ann, "bot", "plant")
            wait_for(waiting_for_locks, "the action to wait for Plant")
            matchmake_ladder(Context(database, bus, pace=0, elo_k=16), "farm-feud")
        assert [version.status for version in retiring.result().versions] == ["ready"]
    with database.read() as connection:
        assert {match.setup.slug for match in matches.where(connection)} == {"farm-feud"}


def test_a_ladder_reads_only_its_own_bots(database, context, monkeypatch):
    read, presence = [], context.bus.presence
    monkeypatch.setattr(context.bus, "presence", lambda *asked: read.append(presence(*asked)) or read[-1])
    matchmake_ladder(context, "plant")
    assert [[stream.lobby for stream in each["referee"]] for each in read] == [["plant", "plant"]]
