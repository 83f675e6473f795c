"""Bots that are programs of their own, in `play`, `duel` and `replay`."""

import json
import textwrap

import psutil
import pytest

from rig.processes import Process, is_alive
from rig.showring import SHOWRING, clean_environment, run
from rig.waiting import wait_for
from showring.protocol.lines import USE_RUN

CLIENT = """
import os, queue, subprocess, threading, grpc
from showring.v1 import play_pb2 as pb, play_pb2_grpc

def play(token=os.environ["SHOWRING_TOKEN"], again=False):
    outbox = queue.SimpleQueue()
    outbox.put(pb.BotMessage(events=[pb.BotEvent(hello=pb.Hello())]))
    stub = play_pb2_grpc.RefereeStub(grpc.insecure_channel(os.environ["SHOWRING_SERVER"]))
    call = stub.Play(iter(outbox.get, None), metadata=[("authorization", "Bearer " + token)])
    for event in (event for message in call for event in message.events):
        print(event.WhichOneof("event"), flush=True)
        if event.HasField("turn"):
            turn, action = event.turn, event.turn.legal_actions[0]
            about = dict(match_id=turn.match_id, seat=turn.seat, turn=turn.turn)
{deed}
            outbox.put(pb.BotMessage(events=[pb.BotEvent(move=pb.Move(action=action, **about))]))

play()
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "hen").mkdir()
    (tmp_path / "hen/showring.toml").write_text('command = "python main.py"')
    return tmp_path / "hen"


def write(folder, deed="pass"):
    (folder / "main.py").write_text(CLIENT.format(deed=textwrap.indent(textwrap.dedent(deed), " " * 12)))


def play(folder, *flags):
    done = run("play", "plant", ".", "greedy", "--seed", 1, "--json", *flags, folder=folder)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["matches"], done.stderr


def causes(matches):
    return [[forfeit["cause"] for forfeit in match["forfeits"]] for match in matches]


def test_a_program_plays_just_as_a_python_bot_does(folder):
    write(folder)
    matches, printed = play(folder, "--matches", 2, "--replays", "saved")
    assert [printed.split().count(kind) for kind in ("welcome", "match_started")] == [1, 2]
    assert "match_ended" in printed
    assert [match["players"] for match in matches] == [["hen", "greedy"], ["greedy", "hen"]]

    asked = run("replay", "saved/plant-1.json", "--bot", ".", "--at", 2, folder=folder)
    assert f"hen now plays {matches[0]['moves'][1]['action']}." in asked.stdout

    (folder / "showring.toml").write_text('bot = "first.py:First"')
    (folder / "first.py").write_text(
        "from showring import Bot\nclass First(Bot):\n    def act(self, turn):\n        return turn.legal_actions[0]\n"
    )
    assert play(folder, "--matches", 2)[0] == matches


def test_a_program_duels(folder):
    write(folder)
    result = json.loads(run("duel", "plant", "greedy", folder, "--seed", 1, "--json", folder=folder).stdout)
    assert (result["verdict"], result["forfeits"]) == ("better", {"new": 0, "old": 0})


def test_a_program_that_reconnects_is_asked_again(folder):
    write(folder, "if turn.turn == 3 and not again: return call.cancel(), play(again=True)")
    matches, printed = play(folder)
    assert (causes(matches), printed.split().count("match_started")) == ([[]], 2)


@pytest.mark.parametrize(
    ("deed", "cause", "words"),
    [
        ("os._exit(3)", "crash", "seat 0: `python main.py` exited with status 3"),
        ("outbox.put(pb.BotMessage(events=[pb.BotEvent(resignation=about)]))", "crash", "seat 0: the bot resigned"),
        ("action = 'moo'", "illegal", "seat 0: moo is not legal"),
        ("about['turn'] += 1", "timeout", ""),
    ],
)
def test_a_fault_costs_one_match(folder, deed, cause, words):
    write(folder, f"if turn.match_id == 1: {deed}")
    matches, printed = play(folder, "--matches", 2, "--bank-seconds", 1 if cause == "timeout" else 60)
    assert causes(matches) == [[cause], []]
    assert words in printed


def test_starting_again_is_on_no_clock(folder):
    write(
        folder, "if turn.match_id == 1: os._exit(3)\nelif turn.turn == 1: print('has', turn.time_left_ms, flush=True)"
    )
    (folder / "main.py").write_text("import time; time.sleep(1)" + (folder / "main.py").read_text())
    matches, printed = play(folder, "--matches", 2, "--move-seconds", 60, "--bank-seconds", 0)
    assert causes(matches) == [["crash"], []]
    assert int(printed.partition("has ")[2].split()[0]) > 59_000


def test_a_stream_needs_the_token(folder):
    write(folder, "play('a guess')")
    assert "StatusCode.UNAUTHENTICATED" in play(folder)[1]


@pytest.mark.parametrize(
    ("command", "error"),
    [
        ("tractor main.js", 'showring: . is started with "tractor", which is not installed'),
        ("python -c 'exit(4)'", f"showring: `python -c 'exit(4)'` exited with status 4 before it connected; {USE_RUN}"),
    ],
)
def test_a_program_that_cannot_start_is_one_line(folder, command, error):
    (folder / "showring.toml").write_text(f'command = "{command}"')
    done = run("play", "plant", ".", "random", folder=folder)
    assert (done.returncode, done.stdout, done.stderr) == (1, "", error + "\n")


def test_a_program_and_its_children_end_with_a_command_that_is_killed(folder):
    write(folder, "subprocess.Popen(['tail', '-f', os.devnull]); print('stuck', flush=True); threading.Event().wait()")
    command = [SHOWRING, "play", "plant", ".", "random", "--bank-seconds", 3600]
    with Process(command, folder / "play.log", clean_environment(folder)) as playing:
        wait_for(lambda: "stuck" in playing.log, "the bot's first turn")
        family = playing.family()
        assert "tail" in map(psutil.Process.name, family)
        family[0].kill()
        wait_for(lambda: not any(map(is_alive, family)), "the bot to end")
