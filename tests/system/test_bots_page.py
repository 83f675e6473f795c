"""docs/bots.md, followed word for word."""

import re
import subprocess
from pathlib import Path

import pytest

from rig.processes import find_program
from rig.showring import SHOWRING, clean_environment, run
from rig.waiting import wait_for
from tests.system.authors import NPM_SETTINGS, PATIENCE_SECONDS

PAGE = (Path(__file__).parents[2] / "docs/bots.md").read_text(encoding="utf-8")


def blocks_under(heading, language="sh"):
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(rf"```{language}\n(.*?)```", section, re.DOTALL)


@pytest.fixture
def shell(tmp_path):
    """Runs lines as a reader would once the SDK is installed, and returns all that they print."""

    def shell(lines, server=None, folder=".", typed=""):
        environment = clean_environment(tmp_path, SHOWRING_SERVER=server.address if server else "", **NPM_SETTINGS)
        environment["COLUMNS"] = "120"
        environment["PATH"] = f"{SHOWRING.parent}:{environment['PATH']}"
        done = subprocess.run(
            ["sh", "-ec", f"exec 2>&1\n{lines}"],
            cwd=tmp_path / folder,
            env=environment,
            input=typed,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    return shell


def first_rated_match(server, bot):
    with server.calls() as calls:

        def is_rated():
            return any(row.bot == bot and row.matches for row in calls.standings("plant"))

        wait_for(is_rated, f"a rating for {bot}", PATIENCE_SECONDS, every=0.25)
        played = [
            match for match in calls.matches("plant", 1_000) if bot in match.players and match.status == "finished"
        ]
        return calls.replay(played[-1].id)


def test_a_python_bot_gets_a_rating_and_is_looked_after(server, backend, shell):
    find_program("bwrap", "bubblewrap")
    assert "ada/sprout passed its trial" in shell(blocks_under("A rating in two minutes")[0], server)
    try:
        replay = first_rated_match(server, "ada/sprout")
    finally:
        shell("showring retire --game plant --name sprout", server)
    assert replay.forfeits == []
    if backend != "sqlite":  # the rest is the same on both
        return

    lines = blocks_under("Getting better")[1].replace("ID", str(replay.id))
    shown = shell(lines, server, "sprout", typed="p 'paused with seat', turn.seat\ncontinue\n")
    assert shown.count(f"in seat {replay.moves[4].seat} played {replay.moves[4].action} in ") == 2
    assert shown.count("bot.py now plays") == 2
    assert f"('paused with seat', {replay.moves[4].seat})" in shown

    shown = shell(blocks_under("Versions and logs")[0], server, "sprout")
    statuses = re.findall(r"hosted +\S+ \S+ +(\w+)", shown)
    assert statuses == ["active", "ready", "ready", "active", "ready", "ready"]


def test_a_node_bot_gets_a_rating(server, shell):
    for program, package in (("bwrap", "bubblewrap"), ("node", "nodejs"), ("npm", "npm")):
        find_program(program, package)
    shown = shell(blocks_under("In Node")[0], server)
    assert re.search(r"[12] +0 +seedling +\d+ ", shown)
    assert not re.search(r"with seed \d+: .*seat 0", shown)  # as a forfeit would say
    assert "bo/seedling passed its trial" in shown
    try:
        assert first_rated_match(server, "bo/seedling").forfeits == []
    finally:
        shell("showring retire --game plant --name seedling", server)


@pytest.mark.parametrize("game", ["plant", "parched"])  # in the second, both seats bid at once
def test_the_example_bot_plays(tmp_path, game):
    (tmp_path / "bot.py").write_text(blocks_under("`Bot` and `Turn`", "python")[0])
    done = run("play", game, "bot.py", "random", "--json", folder=tmp_path)
    assert (done.returncode, '"cause"' in done.stdout, '"ranks"' in done.stdout) == (0, False, True)


def test_a_person_plays_the_search_bot(shell):
    shown = shell(blocks_under("Getting better")[0], typed="?\n" + "1\n" * 100)
    assert "seat 0> [1] " in shown
    assert re.search(r"[12]\W+search", shown.rpartition("seat 0> ")[2])
