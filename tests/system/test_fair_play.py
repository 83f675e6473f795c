"""Clocks, refusals, secrets and broken streams, on a real server."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import grpc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladder.store.db.database import Database
from ladder.store.matches import matches
from rig.links import Link
from rig.waiting import wait_for
from showring.protocol import limits as protocol_limits
from showring.v1 import admin_pb2, ladders_pb2
from showring.v1 import play_pb2 as pb
from tests.system.wire import Wire, create_ladder, first_turn, move, play_out, seat_bots


@pytest.fixture
def table(bare_server, stack, unique):
    """Two bots at the start of a match on a ladder of their own: table(**clock) gives (first, second, turn)."""

    def seat(**clock):
        ladder = create_ladder(bare_server, unique("ladder"), **clock)
        first, second, turn = first_turn(bare_server, seat_bots(bare_server, stack, ladder), ladder)
        first.ladder = ladder
        return first, second, turn

    return seat


def replay_of(server, match_id):
    with server.calls() as calls:
        replay = calls.replay(match_id)
    replay.verify()
    return replay


def test_an_illegal_action_is_refused_with_the_reason_and_the_third_forfeits(table):
    first, second, turn = table()
    for attempt in range(3):
        first.send(pb.BotEvent(move=move(turn, "farm c3")), pb.BotEvent(move=move(turn, "farm c3")))
        refusals = {refusal.code: refusal.reason for refusal in (first.expect("refusal"), first.expect("refusal"))}
        assert refusals.keys() == {pb.Refusal.ILLEGAL_ACTION, pb.Refusal.TURN_NOT_OPEN}
        assert "middle square" in refusals[pb.Refusal.ILLEGAL_ACTION]
        if attempt < 2:
            before, turn = turn, first.expect("turn")
            assert turn.time_left_ms <= before.time_left_ms
    assert second.expect("match_ended").outcome.reason == "seat 1 sent 3 illegal actions"


def test_a_move_for_a_turn_or_match_that_is_over_is_refused_by_name_and_the_stream_lives(table):
    first, second, turn = table()
    first.move(turn)
    first.move(turn)
    assert first.expect("refusal").reason == f"turn 1 of match {turn.match_id} is not open"
    play_out(first, second)
    first.move(turn)
    refusal = first.expect("refusal")
    assert (refusal.code, refusal.match_id) == (pb.Refusal.NO_SUCH_SEAT, turn.match_id)
    assert "is over" in refusal.reason
    assert first.expect("heartbeat") is not None


def test_a_move_after_the_deadline_is_too_late_whatever_time_it_claims(bare_server, table):
    first, _, turn = table(move_ms=300, bank_ms=200)
    assert turn.time_left_ms == 500
    assert first.expect("match_ended").outcome.reason == "seat 1 ran out of time"
    late = move(turn)
    late.thought_ms = 1
    first.send(move=late)
    assert first.expect("refusal").code == pb.Refusal.NO_SUCH_SEAT
    assert replay_of(bare_server, turn.match_id).moves == []
    assert bare_server.metric("showring_forfeits_total", cause="timeout") >= 1


def test_a_bot_that_sits_on_its_turn_holds_up_no_other_match(table):
    slow, slows_rival, held = table(move_ms=600_000)
    first, second, turn = table()
    first.move(turn)
    assert all(ending.HasField("outcome") for ending in play_out(first, second))
    slow.move(held)
    assert slows_rival.expect("turn").match_id == held.match_id


def test_a_second_stream_replaces_the_first_and_picks_up_its_turn(bare_server, table):
    first, second, turn = table()
    with Wire(bare_server.address, first.token, ladder=first.ladder) as restarted:
        code, why = first.ending()
        assert (code, "a newer stream has taken over" in why) == (grpc.StatusCode.ABORTED, True)
        assert restarted.expect("match_started").match_id == turn.match_id
        again = restarted.expect("turn")
        assert (again.turn, again.view_json) == (turn.turn, turn.view_json)
        assert again.time_left_ms < turn.time_left_ms
        restarted.move(again)
        play_out(restarted, second)
    assert replay_of(bare_server, turn.match_id).forfeits == []


def test_a_bot_that_must_queue_for_its_welcome_hears_heartbeats_meanwhile(bare_server, stack, unique):
    token = bare_server.sign_up(unique("ada"))
    with Database(bare_server.database_url).write():  # which holds up every admission
        bot = stack.enter_context(Wire(bare_server.address, token, game="farm-feud"))
        assert bot.next()[0] == "heartbeat"
    assert bot.next()[0] == "welcome"


def test_a_bot_that_stays_away_forfeits(table):
    first, second, _ = table(move_ms=20_000)
    first.close()
    assert second.expect("match_ended", seconds=120).outcome.reason == "seat 1 was away for 30 s"


def test_both_ends_notice_a_silent_connection_and_the_sdk_gets_its_turn_again(start_server, stack):
    server = start_server("--no-house", "--log-level", "debug")
    ladder, link = create_ladder(server, "silent"), stack.enter_context(Link(server.address))
    flags = ("--ladder", ladder, "--server", link.address)
    sdk = stack.enter_context(server.connect("random", "plant", "sdk", server.sign_up("ada"), *flags))
    (rival,) = seat_bots(server, stack, ladder, 1)
    turn = rival.expect("turn")
    sdk.freeze()  # so that the referee can't learn of the loss from a newer stream
    link.sever()
    rival.move(turn)
    wait_for(lambda: "ada/sdk has left" in server.log, "the referee to notice", 30)
    sdk.thaw()
    wait_for(lambda: "lost the server" in sdk.log, "the SDK to notice", 30)
    assert rival.play_out().outcome.reason == "no field could be placed"


def test_nothing_sent_or_shown_mid_match_holds_a_secret(bare_server, stack, unique):
    ladder = create_ladder(bare_server, unique("cards"), "parched")
    bots = seat_bots(bare_server, stack, ladder, game="parched")
    with bare_server.calls() as calls:
        (listed,) = wait_for(lambda: calls.matches(ladder, 1), "a match")
        chooser, other = sorted(bots, key=lambda bot: bot.name != listed.players[0])
        chooser.move(chooser.expect("turn"))
        bids = chooser.expect("turn"), other.expect("turn")
        request = ladders_pb2.MatchRequest(match_id=listed.id)

        def everything_public():
            frames = calls.ladders.WatchMatch(request)
            shown = [next(frames), next(frames), calls.ladders.GetMatch(request), *calls.matches(ladder, 5)]
            frames.cancel()
            return [message.SerializeToString() for message in shown]

        before, commits = everything_public(), bare_server.metric("showring_moves_total")
        chooser.move(bids[0], bids[0].legal_actions[-1])
        wait_for(lambda: bare_server.metric("showring_moves_total") > commits, "the sealed bid's commit")
        assert everything_public() == before
        assert other.next()[0] == other.next()[0] == "heartbeat"
        with pytest.raises(grpc.RpcError, match="only a finished match has a replay"):
            calls.replay(listed.id)
    with Database(bare_server.database_url).read() as connection:
        stored = matches.get(connection, listed.id)
    pages = [bare_server.get(f"{root}/matches/{listed.id}").encode() for root in ("", "/api")]
    heard = b"".join([*before, *pages, *(message.SerializeToString() for message in other.received)])
    assert stored.seed.encode() not in heard
    assert bytes.fromhex(stored.seed) not in heard
    state = stored.setup.game.start(stored.seed)
    state.apply({0: state.legal_actions(0)[0]})
    assert json.loads(bids[1].view_json) == state.view(1)


NUMBERS = st.sampled_from([0, 1, 2, -1, 2**31])
HOSTILE = st.one_of(
    st.tuples(st.just("elsewhere"), NUMBERS, NUMBERS, NUMBERS).filter(lambda event: any(event[1:])),
    st.tuples(st.sampled_from(["twice", "rivals seat", "rivals resignation", "hello", "empty", "honest", "honest"])),
    st.tuples(st.just("oversized"), st.sampled_from([201, 100_000, protocol_limits.MESSAGE_BYTES + 1])),
)


def hostile_event(kind, details, turn, answered):
    if kind == "elsewhere":
        match_id, seat, number = map(sum, zip((turn.match_id, turn.seat, turn.turn), details, strict=True))
        return pb.BotEvent(move=pb.Move(match_id=match_id, seat=seat, turn=number, action="sheep e5"))
    events = {
        "twice": {"move": answered[-1] if answered else pb.Move()},
        "rivals seat": {"move": pb.Move(match_id=turn.match_id, seat=1 - turn.seat, turn=turn.turn, action="sheep e5")},
        "rivals resignation": {
            "resignation": pb.Resignation(match_id=turn.match_id, seat=1 - turn.seat, turn=turn.turn)
        },
        "hello": {"hello": pb.Hello(game="plant", name="other")},
        "empty": {},
        "oversized": {
            "move": pb.Move(match_id=turn.match_id, seat=turn.seat, turn=turn.turn + 1, action="x" * sum(details))
        },
    }
    return pb.BotEvent(**events[kind])


@settings(max_examples=12)
@given(st.lists(HOSTILE, min_size=4, max_size=16))
def test_hostile_events_leave_the_match_right_and_the_server_up(bare_server, unique, script):
    with ExitStack() as stack:
        ladder = create_ladder(bare_server, unique("hostile"))
        bot, rival, turn = first_turn(bare_server, seat_bots(bare_server, stack, ladder), ladder)
        with bare_server.calls(bare_server.admin_token) as calls:
            calls.admin.SetLadderPaused(admin_pb2.SetLadderPausedRequest(ladder=ladder, paused=True))
        ending, answered = stack.enter_context(ThreadPoolExecutor(1)).submit(rival.play_out), []
        for kind, *details in script:
            if kind == "honest" and len(answered) < 8:
                answered.append(move(turn))
                bot.send(move=answered[-1])
                turn = bot.expect("turn")
            elif kind != "honest":
                bot.send(hostile_event(kind, details, turn, answered))
                if kind == "oversized" and details[0] > protocol_limits.MESSAGE_BYTES:
                    bot.ending()
                    bot = stack.enter_context(Wire(bare_server.address, bot.token, ladder=ladder))
                    assert bot.expect("turn").turn == turn.turn
                else:
                    assert bot.expect("refusal").code != pb.Refusal.ILLEGAL_ACTION
        bot.move(turn)
        bot.play_out()
        replay = replay_of(bare_server, ending.result().match_id)
    assert replay.forfeits == []
    for (_, state), made in zip(replay.positions(), replay.moves, strict=False):
        assert made.action == state.legal_actions(made.seat)[0]
