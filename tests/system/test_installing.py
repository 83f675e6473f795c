"""The two distributions, installed as users install them and run from outside the checkout."""

import io
import json
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import PathDistribution
from pathlib import Path
from urllib.request import urlopen

import pytest
from packaging.requirements import Requirement

from dashboard import sdk_wheel
from rig.processes import Process, find_program
from rig.showring import clean_environment
from rig.waiting import wait_for
from tests.system.wire import create_ladder, seat_bots

ROOT = Path(__file__).parents[2]
HEAVY = {"celery", "fastapi", "numpy", "psycopg", "redis", "scipy", "sqlalchemy", "sqlmodel"}


class Environment:
    def __init__(self, folder):
        self.folder, self.showring = folder, folder / "venv/bin/showring"
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)

    def pip(self, *arguments):
        python = self.folder / "venv/bin/python"
        command = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--python", python, *arguments]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def install(self, *arguments):
        self.pip("install", "--no-compile", "--constraint", ROOT / "constraints.txt", *arguments)

    def wheel_of(self, project):
        build = [sys.executable, "-m", "build", "--wheel", "--outdir", self.folder / "dist", project]
        subprocess.run(build, check=True, capture_output=True)
        return next(self.folder.glob("dist/*.whl"))

    def run(self, *arguments):
        subprocess.run([self.folder / "venv/bin/python", *arguments], cwd=self.folder, check=True)

    def json(self, *arguments):
        command, environment = [self.showring, *arguments, "--json"], clean_environment(self.folder)
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)


def contents(wheel):
    """All that an installer acts on."""
    with zipfile.ZipFile(wheel) as archive:
        about = PathDistribution(next(p for p in zipfile.Path(archive).iterdir() if p.name.endswith(".dist-info")))
        files = {each.filename: each.CRC for each in archive.infolist() if each.filename.startswith("showring/")}
        facts = [about.metadata[key] for key in ("Name", "Version", "Requires-Python")]
        return files, facts, set(map(Requirement, about.requires)), set(about.entry_points)


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="the oldest libraries have no wheels for this Python")
def test_the_sdk_alone_plays_duels_and_connects_with_its_oldest_libraries(tmp_path, bare_server, stack, unique):
    sdk = Environment(tmp_path)
    floors = tomllib.loads((ROOT / "sdk/pyproject.toml").read_text())["project"]["dependencies"]
    served = json.loads(bare_server.get("/api/server"))["sdk"]
    assert contents(io.BytesIO(urlopen(served).read())) == contents(sdk.wheel_of(ROOT / "sdk"))
    sdk.pip("install", "--no-compile", served, *(floor.replace(">=", "==") for floor in floors))
    assert {package["name"].lower() for package in json.loads(sdk.pip("list", "--format=json"))} & HEAVY == set()
    assert len(sdk.json("games")) == 13
    assert sdk.json("play", "plant", "greedy", "random")["matches"][0]["outcome"]["ranks"]
    assert sdk.json("duel", "plant", "greedy", "random", "--seed", "1")["verdict"] == "better"
    ladder = create_ladder(bare_server, unique("sdk"))
    sdk.json("signup", unique("ada"), "--server", bare_server.address)
    command = [sdk.showring, "connect", "greedy", "--game", "plant", "--name", "alone", "--ladder", ladder]
    stack.enter_context(Process(command, tmp_path / "bot.log", clean_environment(tmp_path)))
    (rival,) = seat_bots(bare_server, stack, ladder, 1)
    assert rival.play_out().outcome.reason == "no field could be placed"
    played = wait_for(lambda: [m for m in sdk.json("matches", ladder) if m["ranks"]], "a stored match")[0]
    assert sdk.json("watch", str(played["id"])) == played
    assert sdk.json("replay", str(played["id"]), "--verify")["outcome"]["ranks"] == played["ranks"]
    sdk.run("-c", "from showring.testing import check_game; check_game('plant', matches=1, positions=2)")


def test_the_wheel_and_a_git_install_each_run_the_demo(tmp_path):
    find_program("git", "git")
    whole = Environment(tmp_path)

    def rated_in_a_demo():
        shown = whole.json("demo", "--seconds", "6")
        return shown["matches"] > 0 and {row["bot"] for row in shown["standings"]} >= {"house/greedy", "house/random"}

    whole.install(whole.wheel_of(ROOT))
    wait_for(rated_in_a_demo, "a demo with rated matches", 90)
    whole.run("-c", "from dashboard import sdk_wheel; open('served.whl', 'wb').write(sdk_wheel.wheel())")
    assert contents(tmp_path / "served.whl") == contents(io.BytesIO(sdk_wheel.wheel()))
    whole.pip("uninstall", "--yes", "showring")
    whole.install(f"git+{ROOT.as_uri()}")
    wait_for(rated_in_a_demo, "a demo with rated matches", 90)


def test_the_server_asks_for_what_the_sdk_does():
    whole, sdk = (tomllib.loads((folder / "pyproject.toml").read_text())["project"] for folder in (ROOT, ROOT / "sdk"))
    assert set(sdk["dependencies"]) < set(whole["dependencies"])
    assert sdk["version"] == whole["version"]
