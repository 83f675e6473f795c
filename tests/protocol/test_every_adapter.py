"""One suite for the Play protocol, run against a referee, a sandbox's socket and `showring play`.

In the last two the bot is a program that only says where it was told to connect. The test connects in its place.
"""

import re
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import grpc
import psutil
import pytest

from rig.processes import Process
from rig.showring import SHOWRING, Server, clean_environment
from rig.waiting import wait_for
from showring.protocol import limits
from showring.v1 import play_pb2 as pb
from tests.system.authors import PATIENCE_SECONDS, Author, zipped
from tests.system.wire import Wire, create_ladder, move

Code = grpc.StatusCode
SIGNPOST = {
    "showring.toml": 'command = "sh signpost.sh"',
    "signpost.sh": 'echo "connect to $SHOWRING_SERVER with $SHOWRING_TOKEN."; exec sleep 600',
}


@pytest.fixture(scope="module")
def house_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("adapters")) as server:
        yield server


def at_a_referee(server, stack, _folder):
    ladder = create_ladder(server, f"ladder-{secrets.token_hex(3)}")
    return server.address, server.sign_up(f"owner-{secrets.token_hex(3)}"), {"ladder": ladder}


def in_a_sandbox(server, stack, _folder):
    def sockets():
        found = set()
        for process in server.family():
            with suppress(psutil.NoSuchProcess):
                if "workers.hosting.supervisor" in process.cmdline():
                    found |= set(Path(process.cwd()).glob("*.sock"))
        return found

    earlier = sockets()
    Author(server, stack).upload(zipped(SIGNPOST))
    (socket,) = wait_for(lambda: sockets() - earlier, "the trial to start", PATIENCE_SECONDS)
    short = Path(stack.enter_context(TemporaryDirectory()), "play.sock")  # a socket's path has a limit
    short.symlink_to(socket)
    stack.enter_context(Wire(f"unix:{short}", "hosted")).play_out()  # the opening that comes before the trial match
    return f"unix:{short}", "hosted", {}


def in_local_play(_server, stack, folder):
    for name, text in SIGNPOST.items():
        (folder / name).write_text(text)
    command = [SHOWRING, "play", "plant", ".", "random", "--move-seconds", 60, "--matches", 2]
    playing = stack.enter_context(Process(command, folder / "play.log", clean_environment(folder)))
    return *wait_for(lambda: re.search(r"connect to (\S+) with (\w+)\.", playing.log), "the program").groups(), {}


@pytest.fixture(params=[at_a_referee, in_a_sandbox, in_local_play])
def place(request, house_server, stack, tmp_path):
    """Where one bot has a match of Plant waiting: an address, a token, and what its Hello must say."""
    return request.param(house_server, stack, tmp_path)


@pytest.fixture
def connect(place, stack):
    address, token, hello = place
    return lambda: stack.enter_context(Wire(address, token, **hello))


def events(bot, count):
    """The kinds of the next events, heartbeats aside, and the last of them."""
    found = []
    while len(found) < count:
        if (event := bot.next())[0] != "heartbeat":
            found.append(event)
    return [kind for kind, _ in found], found[-1][1]


def test_a_whole_match_with_every_mistake_that_a_stream_survives(connect):
    bot = connect()
    kinds, turn = events(bot, 3)
    assert (kinds, turn.turn) == (["welcome", "match_started", "turn"], 1)
    assert bot.next()[0] == "heartbeat"

    mistakes = {
        "Hello comes once, at the start": (pb.Refusal.UNEXPECTED_EVENT, {"hello": {}}),
        "an event was empty, or of an unknown kind": (pb.Refusal.UNEXPECTED_EVENT, {}),
        f"turn 2 of match {turn.match_id} is not open": (
            pb.Refusal.TURN_NOT_OPEN,
            {"move": {"match_id": turn.match_id, "seat": turn.seat, "turn": 2}},
        ),
        f"match {turn.match_id} is over, or has asked this bot nothing in seat 9": (
            pb.Refusal.NO_SUCH_SEAT,
            {"resignation": {"match_id": turn.match_id, "seat": 9, "turn": 1}},
        ),
    }
    for reason, (code, event) in mistakes.items():
        bot.send(pb.BotEvent(**event))
        refusal = bot.expect("refusal")
        assert (refusal.code, refusal.reason) == (code, reason)

    bot.move(turn, "moo" * 1_000)
    refusal = bot.expect("refusal")
    assert (refusal.code, refusal.turn, "is not legal" in refusal.reason) == (pb.Refusal.ILLEGAL_ACTION, 1, True)
    retry = bot.expect("turn")
    assert (retry.turn, retry.view_json) == (2, turn.view_json)
    assert retry.time_left_ms < turn.time_left_ms

    bot.send(pb.BotEvent(move=move(retry)), pb.BotEvent(move=move(retry)))
    assert bot.expect("refusal").code == pb.Refusal.TURN_NOT_OPEN
    assert "seat" not in bot.play_out().outcome.reason


def test_a_second_stream_replaces_the_first_and_may_resign_its_turn(connect):
    first = connect()
    first.move(opening := first.expect("turn"))
    turn = first.expect("turn")
    second = connect()
    assert first.ending()[0] == Code.ABORTED
    kinds, again = events(second, 3)
    assert (kinds, again.turn, again.view_json) == (["welcome", "match_started", "turn"], 2, turn.view_json)
    assert (turn.seen_from, again.seen_from, [*again.seen]) == (len(opening.seen), 0, [*opening.seen, *turn.seen])
    assert (turn.seat, opening.legal_actions[0]) in [(item.seat, item.text) for item in turn.seen]
    assert again.time_left_ms <= turn.time_left_ms
    second.send(resignation=pb.Resignation(match_id=turn.match_id, seat=turn.seat, turn=turn.turn))
    assert second.expect("match_ended").outcome.reason == f"seat {turn.seat} crashed"


def test_what_ends_a_stream(place, connect):
    address, token, _ = place
    with grpc.insecure_channel(address) as channel:
        play = channel.stream_stream("/showring.v1.Referee/Play")
        for message, why in {b"": "must be a Hello", b"\xff\xff": "not a BotMessage"}.items():
            call = play(iter([message]), metadata=[("authorization", f"Bearer {token}")], timeout=60)
            with pytest.raises(grpc.RpcError, match=why):
                list(call)
            assert call.code() == Code.INVALID_ARGUMENT
    bot = connect()
    bot.expect("turn")
    bot.send(*[pb.BotEvent(heartbeat=pb.Heartbeat())] * (limits.EVENTS_PER_MESSAGE + 1))
    assert bot.ending() == (Code.RESOURCE_EXHAUSTED, "a message holds at most 1,000 events")
