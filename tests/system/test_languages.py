"""A bot in each language, from `showring new` to a rating, dialling in and hosted."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import grpc
import pytest

from rig.processes import Missing, find_program
from rig.showring import run
from rig.waiting import wait_for
from showring.v1.hosting_pb2 import OwnBot
from tests.system.authors import FOUR_LINES, NPM_SETTINGS, PATIENCE_SECONDS, Author, script, zipped

#: Debian's package for each, and its compiler where a sandbox finds it.
TOOLCHAINS = {
    "cpp": ("g++", "/usr/bin/g++"),
    "rust": ("rustc", "/usr/bin/rustc"),
    "go": ("golang-go", "/usr/bin/go"),
    "java": ("default-jdk-headless", "/usr/bin/javac"),
    "node": ("nodejs", shutil.which("node") or "node"),
}


@pytest.fixture
def author(bare_server, stack):
    return Author(bare_server, stack)


def play_a_rated_match(author, name):
    with author.rival() as rival:
        turn = rival.expect("turn", PATIENCE_SECONDS)
        author.hosting.Retire(OwnBot(game="plant", name=name))
        rival.move(turn)
        ended = rival.play_out()
    assert ended.outcome.reason == "no field could be placed"
    bot = f"{author.name}/{name}"
    wait_for(lambda: any(r.bot == bot and r.matches for r in author.calls.standings(author.ladder)), f"{bot}'s rating")


def rate_both_ways(author, folder):
    with author.server.connect(folder, "plant", "laptop", author.token, "--ladder", author.ladder) as dialling:
        wait_for(lambda: "is on the" in dialling.log, "the bot to connect")
        play_a_rated_match(author, "laptop")
    done = author.run("submit", folder, "--ladder", author.ladder)
    assert "passed its trial" in done.stdout, done.stdout + done.stderr
    play_a_rated_match(author, "bot")
    return dialling.log


def test_four_lines_of_shell_are_rated(author, tmp_path):
    for name, text in FOUR_LINES.items():
        (tmp_path / name).write_text(text)
    assert len(FOUR_LINES["bot.sh"].splitlines()) == 4
    rate_both_ways(author, tmp_path)


@pytest.mark.parametrize("language", TOOLCHAINS)
def test_a_starter_beats_random_and_is_rated(author, language, tmp_path, monkeypatch):
    package, program = TOOLCHAINS[language]
    if not Path(program).exists():
        raise Missing(f"{program} is missing; install the package {package}")
    monkeypatch.setenv("PATH", f"/usr/bin:{os.environ['PATH']}")
    run("new", "plant", "hen", "--language", language, folder=tmp_path)
    done = run("play", "plant", "hen", "random", "--matches", 40, "--move-seconds", 60, "--json", folder=tmp_path)
    played = json.loads(done.stdout)["matches"]
    # They win nine in ten. Playing at random would pass once in 120 runs, and a sound starter fail once in 50,000.
    assert sum(match["outcome"]["ranks"][match["players"].index("hen")] == 1 for match in played) >= 28
    assert "Building" not in rate_both_ways(author, tmp_path / "hen")
    assert json.loads(author.server.get("/api/server"))["languages"][language][0].isdecimal()


def test_the_released_node_starter_still_plays(author, tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "releases/node-starter-0.1.0", tmp_path / "hen")
    subprocess.run([find_program("npm", "npm"), "install"], cwd=folder, env=os.environ | NPM_SETTINGS, check=True)
    assert "passed its trial" in author.run("submit", folder).stdout


def test_a_version_is_built_once_and_the_result_is_kept(author):
    files = script(f"cat stamp >&2\n{FOUR_LINES['bot.sh']}")
    files["showring.toml"] += '\nbuild = "cat /proc/sys/kernel/random/uuid | tee stamp"'
    assert author.submit(files).status == "active"
    with author.rival() as rival:
        author.finish(rival, rival.expect("turn", PATIENCE_SECONDS))
    wait_for(lambda: len(author.log().split()) == 3, "the stamp from the build, the trial and a later run")
    assert len(set(author.log().split())) == 1


def test_a_compilers_errors_are_the_verdict(author, tmp_path):
    (tmp_path / "showring.toml").write_text('build = "gcc -o bot bot.c"\nrun = "./bot"')
    (tmp_path / "bot.c").write_text("int main() {\n  return turnip;\n}\n")
    done = author.run("submit", tmp_path)
    assert (done.returncode, author.statuses()) == (1, ["failed"])
    assert "failed its trial: its build failed: bot.c:2:10: error: ‘turnip’ undeclared" in done.stderr  # noqa: RUF001
    assert "return turnip;" in done.stdout


def test_a_language_that_the_hosts_lack_is_refused_by_name(author):
    assert "haskell" not in json.loads(author.server.get("/api/server"))["languages"]
    with pytest.raises(grpc.RpcError, match=r"hosts have no ghc \(Haskell\); they have .*Python"):
        author.upload(zipped({"showring.toml": 'build = "cd src && ghc Main.hs"\nrun = "src/Main"'}))
