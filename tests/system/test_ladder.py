"""From connecting a bot to seeing it rated."""

import json
import os
import re
import signal
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

from rig.showring import run
from rig.waiting import wait_for
from showring.v1.ladders_pb2 import MatchRequest
from tests.system.wire import Wire, create_ladder, seat_bots

ROOT = Path(__file__).parents[2]


@pytest.fixture
def readme_bot(tmp_path):
    source = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    assert len(source.splitlines()) <= 10
    (tmp_path / "sprout.py").write_text(source)
    return tmp_path / "sprout.py"


def standing_of(server, ladder, bot):
    with server.calls() as calls:
        return next((row for row in calls.standings(ladder) if row.bot == bot), None)


def test_the_readme_bot_beats_random_locally(readme_bot):
    done = run("play", "plant", readme_bot, "random", "--matches", 20, "--seed", 1, "--json", folder=readme_bot.parent)
    played = json.loads(done.stdout)["matches"]
    assert sum(match["outcome"]["ranks"][match["players"].index("random")] == 2 for match in played) >= 15


def test_the_readme_bot_gets_rated(server, readme_bot, unique):
    owner, ladder = unique("ada"), create_ladder(server, unique("plant"))
    token = server.json("signup", owner)["token"]
    with server.connect(readme_bot, "plant", "sprout", token, "--ladder", ladder, "--concurrency", 2) as bot:
        wait_for(
            lambda: (row := standing_of(server, ladder, f"{owner}/sprout")) and row.interval < 400, "a fitted rating"
        )
    assert re.search(r"match \d+ with house/\w+: (joint )?place [12] of 2", bot.log)

    rows = server.json("standings", ladder)
    assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
    assert [row["rating"] for row in rows] == sorted((row["rating"] for row in rows), reverse=True)
    assert sum(row["elo"] - 1500 for row in rows) == pytest.approx(0, abs=1e-6)
    listed = server.json("matches", ladder, "--limit", 50)
    assert [match["id"] for match in listed] == sorted((match["id"] for match in listed), reverse=True)
    finished = next(match for match in listed if match["status"] == "finished")
    replay = server.json("replay", finished["id"], "--verify")
    assert (replay["players"], replay["outcome"]["ranks"]) == (finished["players"], finished["ranks"])
    assert server.metric("showring_moves_total") >= len(replay["moves"])
    wait_for(lambda: server.metric("showring_tasks_total", task="rate", outcome="done") > 0, "a sweep of rating")
    wait_for(lambda: server.metric("showring_rating", ladder=ladder, bot=f"{owner}/sprout") > 0, "its rating's metric")


def test_a_bot_that_raises_shows_its_own_traceback_and_the_match(server, tmp_path, unique):
    (tmp_path / "bad.py").write_text(
        "from showring import Bot\nclass Bad(Bot):\n    def act(self, turn):\n        1 / 0\n"
    )
    with server.connect(tmp_path / "bad.py", "plant", "bad", server.sign_up(unique("bob"))) as bot:
        match_id = wait_for(lambda: re.search(r"match (\d+) with .* crashed", bot.log), "a lost match")[1]
    report = re.search(rf"raised in match {match_id},.*?ZeroDivisionError", bot.log, re.DOTALL)[0]
    assert re.findall(r'File ".*/(.*)", line (\d+)', report) == [("bad.py", "4")]
    assert server.json("replay", match_id, "--verify")["forfeits"][0]["cause"] == "crash"


@pytest.fixture
def in_mid_match(bare_server, unique, stack):
    """A bot under `showring connect`, a rival that is worked by hand, and the rival's open turn."""
    ladder = create_ladder(bare_server, unique("plant"))
    (rival,) = seat_bots(bare_server, stack, ladder, count=1)
    token = bare_server.sign_up(unique("ada"))
    bot = stack.enter_context(bare_server.connect("random", "plant", "bot", token, "--ladder", ladder))
    rival.move(rival.expect("turn"))
    turn = rival.expect("turn")
    os.kill(bot.pid, signal.SIGINT)
    wait_for(lambda: "finishing the matches under way" in bot.log, "the bot to begin leaving")
    return bot, rival, turn, ladder


def test_at_ctrl_c_a_bot_finishes_its_match_and_takes_no_other(bare_server, in_mid_match):
    bot, rival, turn, ladder = in_mid_match
    rival.expect("heartbeat")  # by when matchmaking knows that it is leaving
    rival.move(turn)
    assert rival.play_out().match_id == turn.match_id
    wait_for(lambda: not bot.is_running, "the bot to leave")
    assert bot.stop() == 0
    assert re.match(rf"match {turn.match_id} with .*place", bot.log.splitlines()[-1])
    with bare_server.calls() as calls:
        assert [match.id for match in calls.matches(ladder, 10)] == [turn.match_id]
        assert calls.replay(turn.match_id).forfeits == []


def test_a_second_ctrl_c_ends_a_bot_at_once(in_mid_match):
    bot, *_ = in_mid_match
    assert bot.stop(signal.SIGINT) == 130
    assert "Traceback" not in bot.log


FORKING_BOT = """
import os
from showring import Bot

class Forker(Bot):
    def act(self, turn):
        statuses = set()
        for _ in range(100):
            if (child := os.fork()) == 0:
                os.execvp("true", ["true"])
            statuses.add(os.waitpid(child, 0)[1])
        print("its children ended with", statuses, flush=True)
        os._exit(0)
"""


def test_a_bot_may_fork_while_its_stream_is_open(bare_server, tmp_path, unique, stack):
    (tmp_path / "bot.py").write_text(FORKING_BOT)
    ladder = create_ladder(bare_server, unique("plant"))
    bot, _ = (
        stack.enter_context(
            bare_server.connect(spec, "plant", "bot", bare_server.sign_up(unique("ada")), "--ladder", ladder)
        )
        for spec in (tmp_path, "random")
    )
    wait_for(lambda: not bot.is_running, "the bot's first turn")
    assert bot.log.splitlines()[1:] == ["its children ended with {0}"]


def test_a_client_made_from_the_proto_alone_plays_a_rated_match(server, tmp_path, unique):
    protos = [str(path) for path in (ROOT / "proto").rglob("*.proto")]
    compile_them = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'proto'}", "--include_imports"]
    subprocess.run([*compile_them, f"--descriptor_set_out={tmp_path}/protocol.pb", *protos], check=True)
    owner = unique("eve")
    client = [
        sys.executable,
        Path(__file__).with_name("proto_client.py"),
        tmp_path / "protocol.pb",
        server.address,
        owner,
    ]
    match_id = subprocess.run(client, check=True, capture_output=True, text=True, timeout=120).stdout.strip()
    assert server.json("replay", match_id, "--verify")["forfeits"] == []
    assert wait_for(lambda: standing_of(server, "plant", f"{owner}/bare"), "its rating").matches >= 1


def test_a_watcher_sees_every_step_and_the_seed_matches_its_hash(server, unique):
    ladder = create_ladder(server, unique("watched"))
    with Wire(server.address, server.sign_up(unique("ada")), ladder=ladder) as bot, server.calls() as calls:
        started = bot.expect("match_started")
        frames = calls.ladders.WatchMatch(MatchRequest(match_id=started.match_id))
        first = next(frames)
        bot.play_out()
        seen, replay = [first, *frames], calls.replay(started.match_id)
    assert [(frame.moves, json.loads(frame.view_json)) for frame in seen] == [
        (made, state.view(None)) for made, state in replay.positions()
    ]
    assert sha256(replay.seed.encode()).hexdigest() == started.seed_hash
    assert len(bytes.fromhex(replay.seed)) == 16
