"""Every game on a real server: the thirteen, one plugged in, and some with bugs."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from ladder import limits
from rig.crowd import Crowd, Member, Plan
from rig.showring import Server, clean_environment
from rig.waiting import wait_for
from showring import games
from tests.system.wire import Wire, create_ladder, play_out, seat_bots

PAGE = Path(__file__).parents[2] / "docs/new-games.md"
FAULTY = """
from gleaning import Gleaning, GleaningState

class Blighted(Gleaning):
    slug = "blighted"

    def start(self, seed):
        state = super().start(seed)
        state._play = lambda actions: 1 / 0
        return state

    def sample_state(self, view, seed):  # so that only the referee meets the bug
        return Gleaning().sample_state(view, seed)

class Clumsy(Gleaning):
    slug = "clumsy"

    def sample_state(self, view, seed):
        raise RuntimeError("search can't play this")

    def rule_of_thumb(self, view, legal_actions, random):
        raise RuntimeError("nor can greedy")
"""


def test_all_thirteen_ladders_run_at_once_and_the_audit_is_clean(start_server):
    server, slugs = start_server("--no-house", "--pace", 0.1, backend="postgres"), games.slugs()
    tokens = [server.sign_up(f"owner{number}") for number in range(11)]
    members = [Member(token, "bot", slug) for slug in slugs for token in tokens[: games.load(slug).seats]]
    with Crowd(server.folder, "bots", Plan([server.address], members)), server.calls() as calls:
        for slug in slugs:
            rows = wait_for(lambda: calls.standings(slug), f"a rated match of {slug}", 240)  # noqa: B023
            assert len(rows) == games.load(slug).seats
    report = server.audit()
    assert (len(slugs), report["problems"]) == (13, [])
    assert report["matches"] >= 13
    assert server.metric("showring_forfeits_total") == server.metric("showring_voids_total") == 0


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder into which the manual's game is installed, beside two faulty ones."""
    source, site = tmp_path_factory.mktemp("gleaning"), tmp_path_factory.mktemp("site")
    for name, text in re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)```", PAGE.read_text(), re.DOTALL | re.MULTILINE):
        (source / name).write_text(text)
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", site, source], check=True)
    (site / "test_gleaning.py").write_text((source / "test_gleaning.py").read_text())
    (site / "faulty.py").write_text(FAULTY)
    (site / "faulty-1.dist-info").mkdir()
    (site / "faulty-1.dist-info/METADATA").write_text("Name: faulty\nVersion: 1\n")
    entry_points = "[showring.games]\nblighted = faulty:Blighted\nclumsy = faulty:Clumsy\n"
    (site / "faulty-1.dist-info/entry_points.txt").write_text(entry_points)
    return site


@pytest.fixture(scope="module")
def plugged_in(site, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("plugged"), "--pace", 0, environment={"PYTHONPATH": str(site)}) as server:
        yield server


def test_the_manuals_game_passes_its_own_test(site):
    environment = clean_environment(site, PYTHONPATH=str(site))
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=site, env=environment, capture_output=True, text=True)
    assert "1 passed" in done.stdout, done.stdout


def test_the_manuals_game_is_rated_on_a_server(plugged_in):
    with Wire(plugged_in.address, plugged_in.sign_up("ada"), game="gleaning") as bot:
        assert bot.play_out().outcome.reason == "the sacks were weighed"
    wait_for(lambda: "ada/bot" in [row["bot"] for row in plugged_in.json("standings", "gleaning")], "its rating")


def test_a_bug_in_a_game_voids_the_match_and_it_is_tried_a_bounded_number_of_times(plugged_in, stack):
    ladder = create_ladder(plugged_in, "buggy", "blighted")
    (bot,) = seat_bots(plugged_in, stack, ladder, 1, "blighted")
    first = bot.play_out()
    assert plugged_in.run("admin", "pause", ladder, token=plugged_in.admin_token).returncode == 0
    while any(match["status"] != "void" for match in plugged_in.json("matches", ladder)):
        play_out(bot)
    assert first.void_reason == "a bug in the game blighted"
    voided = len(plugged_in.json("matches", ladder, "--limit", 1000))
    assert voided % limits.ATTEMPTS == 0
    wait_for(lambda: plugged_in.metric("showring_voids_total", cause="game") == voided, "each to be counted")
    assert plugged_in.json("standings", ladder) == []


def test_a_house_bot_that_fails_voids_the_match_and_nobody_is_blamed(plugged_in):
    with Wire(plugged_in.address, plugged_in.sign_up("bob"), game="clumsy") as bot:
        reason = wait_for(lambda: bot.play_out().void_reason, "a match with greedy or search")
    assert re.fullmatch(r"house/(greedy|search) failed \(crash\)", reason)
    assert plugged_in.metric("showring_forfeits_total") == 0


def test_a_server_starts_and_plays_on_without_a_game_that_was_uninstalled_in_mid_match(site, tmp_path, stack):
    with Server(tmp_path, "--no-house", environment={"PYTHONPATH": str(site)}) as server:
        ladder = create_ladder(server, "late", "gleaning")
        bots = seat_bots(server, stack, ladder, 2, "gleaning")
        play_out(*bots)
        wait_for(lambda: len(server.json("standings", ladder)) == 2, "its rating")
        wait_for(lambda: server.json("matches", ladder)[0]["status"] == "running", "another match")
        server.kill()

    with Server(tmp_path, "--no-house") as server:
        play_out(*seat_bots(server, stack, "plant"))
        wait_for(lambda: server.json("standings", "plant"), "a rating on another ladder")
        cut_short, finished = server.json("matches", ladder)
        assert (cut_short["status"], finished["status"]) == ("void", "finished")
        assert 'unknown game "gleaning"' in cut_short["reason"]
        shown = server.run("standings", ladder)
        assert "late is unavailable" in shown.stderr
        for page in (server.get("/"), server.get("/ladders/late")):
            assert "unavailable" in page
        for page in (shown.stdout, server.get("/ladders/late"), server.get(f"/bots/gleaning/{bots[0].name}")):
            assert bots[0].name in page
        assert bots[0].name in server.get(f"/matches/{finished['id']}")
        assert server.audit()["problems"] == []
