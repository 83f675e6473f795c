"""Matches go on from the same move, whatever happens to the server."""

import signal

import grpc
import pytest
import sqlalchemy as sa

from ladder.store.db.database import Database
from ladder.store.tables import play
from rig.backends import Postgres, Redis
from rig.processes import is_alive, start_together
from rig.showring import Server
from rig.waiting import wait_for
from tests.system.wire import Wire, create_ladder, first_turn, play_out, seat_bots


def under_way(server, stack, addresses=None):
    """A match three moves in, whose next seat has drawn on its bank. Returns its bot, the other, and its turn."""
    ladder = create_ladder(server, "slow", move_ms=1, bank_ms=600_000)
    first, second, turn = first_turn(server, seat_bots(server, stack, ladder, addresses=addresses), ladder)
    first.expect("heartbeat")
    first.move(turn)
    for _ in range(2):
        second.move(second.expect("turn"))
    turn = first.expect("turn")
    assert turn.time_left_ms < 599_500
    return first, second, turn


def come_back(bots, address, stack):
    return [stack.enter_context(Wire(address, bot.token, ladder="slow")) for bot in bots]


def assert_goes_on(server, first, second, turn):
    again = first.expect("turn")
    assert (again.match_id, again.turn, again.view_json) == (turn.match_id, turn.turn, turn.view_json)
    assert again.time_left_ms <= turn.time_left_ms
    first.move(again)
    assert play_out(first, second)[0].outcome.reason == "no field could be placed"
    assert server.audit()["problems"] == []
    return again


def test_a_killed_server_rebuilds_its_match_and_its_clocks_and_leaves_no_child(start_server, stack, backend):
    server = start_server("--no-house", backend=backend)
    first, second, turn = under_way(server, stack)
    family = server.family()
    server.stop(signal.SIGKILL)
    wait_for(lambda: not any(map(is_alive, family)), "its children to end")
    server.start()
    again = assert_goes_on(server, *come_back((first, second), server.address, stack), turn)
    assert again.time_left_ms == turn.time_left_ms


def test_play_pauses_while_the_database_is_away_and_nobody_forfeits(start_server, stack):
    postgres = stack.enter_context(Postgres())
    server = start_server("--no-house", "--database", postgres.new_database())
    ladder = create_ladder(server, "quick", move_ms=3_000)
    first, second, turn = first_turn(server, seat_bots(server, stack, ladder), ladder)
    postgres.freeze()
    first.move(turn)
    postgres.kill()
    assert [second.next()[0] for _ in range(3)] == ["heartbeat"] * 3  # longer than a clock, and nothing is revealed
    assert not server.is_ready()
    postgres.start()
    assert play_out(first, second)[0].outcome.reason == "no field could be placed"


@pytest.fixture
def referees(postgres, tmp_path, stack):
    """Two referees and a match that spans them. The one that holds the match comes first."""
    flags = ("--database", postgres.new_database(), "--redis", stack.enter_context(Redis(tmp_path)).url)
    servers = [Server(tmp_path, *flags, role=role) for role in ("referee", "referee", "worker", "scheduler")]
    start_together(stack, *servers)  # so they also race to migrate
    pair = servers[:2]
    match = under_way(pair[0], stack, [referee.address for referee in pair])
    pair.sort(key=lambda referee: -referee.metric("showring_moves_total"))
    return *pair, match


def test_a_frozen_referee_loses_its_match_and_writes_nothing_when_it_wakes(referees, stack):
    holder, other, (first, second, turn) = referees
    holder.freeze()
    first.move(turn, turn.legal_actions[-1])  # this waits for the frozen referee, on its stream or its relay
    first.close()
    first, second = come_back((first, second), other.address, stack)
    again = first.expect("turn", seconds=15)
    assert again.view_json == turn.view_json
    holder.thaw()
    wait_for(lambda: "was ended while this referee stood still" in holder.log, "the referee to find itself fenced")
    first.move(again)
    ended = play_out(first, second)[0]
    assert other.json("replay", ended.match_id, "--verify")["moves"][3]["action"] == again.legal_actions[0]
    assert other.metric("showring_takeovers_total") == 1


def test_sigterm_hands_a_match_over_without_waiting_for_the_lease(referees, stack):
    holder, other, (first, second, turn) = referees
    assert holder.stop() == 0
    with Database(other.database_url).read() as connection:
        assert connection.scalar(sa.select(sa.func.count()).select_from(play.referees)) == 1
    assert_goes_on(other, *come_back((first, second), other.address, stack), turn)
    assert {first.ending()[0], second.ending()[0]} == {grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.ABORTED}
    assert other.metric("showring_takeovers_total") == 0
