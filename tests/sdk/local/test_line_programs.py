"""What is particular to this machine. tests/protocol/test_lines.py has what a line program meets everywhere."""

import json
from contextlib import closing

import psutil
import pytest

from rig.processes import Process, is_alive
from rig.showring import SHOWRING, clean_environment, run
from rig.waiting import wait_for
from showring import games
from showring.bots.loading import BadBot
from showring.bundle import archives
from showring.local.building import build_if_changed, folder_label
from showring.local.processes import Launcher
from showring.local.program import LineProgram
from showring.transport import pipes

LOOP = 'echo ready\nwhile read -r word rest; do case $word in action) move=$rest;; go) echo "$move";; {};; esac; done'


def write(folder, script, build=""):
    (folder / "showring.toml").write_text('run = "sh bot.sh"\n' + (f"build = '{build}'" if build else ""))
    (folder / "bot.sh").write_text(script)


def test_each_seat_has_its_own_process_which_hears_the_last_result(tmp_path):
    write(tmp_path, LOOP.format('end) sleep 0.1; echo "ended $$" >&2'))
    done = run("play", "plant", ".", ".", ".", "--matches", 2, "--replays", "saved", "--seed", 1, folder=tmp_path)
    assert (len(done.stderr.splitlines()), len(set(done.stderr.splitlines()))) == (6, 3)
    played = json.loads((tmp_path / "saved/plant-1.json").read_text())["moves"][4]["action"]
    assert (
        f"now plays {played}." in run("replay", "saved/plant-1.json", "--bot", ".", "--at", 5, folder=tmp_path).stdout
    )


def test_a_duel_builds_once_for_all_its_workers(tmp_path):
    write(tmp_path, ". ./built.sh", build="cp source.sh built.sh")
    (tmp_path / "source.sh").write_text(LOOP.format("end) exit"))
    done = run("duel", "plant", "greedy", ".", "--seed", 1, "--max-matches", 8, "--json", folder=tmp_path)
    assert (json.loads(done.stdout)["forfeits"], done.stderr.count("Building")) == ({"new": 0, "old": 0}, 1)


def test_a_build_runs_when_the_source_has_changed_and_its_programs_are_not_uploaded(tmp_path):
    write(tmp_path, "one", build=r'echo >> count; printf "$$\0" > bot; grep -q -v broken bot.sh')

    def builds():
        build_if_changed(tmp_path)
        return len((tmp_path / "count").read_text())

    label = folder_label(tmp_path)
    assert [builds(), builds(), folder_label(tmp_path)] == [1, 1, label]
    assert archives.collect(tmp_path).keys() == {"showring.toml", "bot.sh", "count"}
    (tmp_path / "bot.sh").write_text("two")
    assert [builds(), builds(), folder_label(tmp_path) == label] == [2, 2, False]
    (tmp_path / "bot").unlink()
    assert builds() == 3
    (tmp_path / "bot.sh").write_text("broken")
    for _ in range(2):
        with pytest.raises(BadBot, match=r"failed: .* exited with status 1"):
            builds()


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("read line", "it must print that line before it reads anything, end it with a newline and flush"),
        ("printf ready; read line", 'it printed "ready", and must end it with a newline'),
    ],
)
def test_a_program_that_never_says_ready_is_reminded_and_then_refused(tmp_path, monkeypatch, capsys, script, words):
    monkeypatch.setattr(pipes, "REMINDER_SECONDS", 0)
    monkeypatch.setitem(pipes.LineAdapter.__init__.__kwdefaults__, "start_seconds", 1)
    with (
        closing(Launcher(tmp_path, ["sh", "-c", script])) as launcher,
        closing(LineProgram(launcher, games.load("plant"), None)) as program,
        pytest.raises(BadBot, match=f"did not print `ready` within 1 s; {words}"),
    ):
        program.start()
    assert capsys.readouterr().err.count("has not printed `ready` yet") == 1


def test_a_script_that_cannot_be_started_is_one_line(tmp_path):
    write(tmp_path, "echo ready")
    (tmp_path / "showring.toml").write_text('run = "./bot.sh"')
    done = run("play", "plant", ".", "random", folder=tmp_path)
    assert (done.returncode, done.stderr.count("\n"), "chmod +x" in done.stderr) == (1, 1, True)


def test_a_stuck_program_and_its_children_end_with_a_command_that_is_killed(tmp_path):
    write(tmp_path, "echo ready; read line; sleep 600 & echo stuck >&2; wait")
    command = [SHOWRING, "play", "plant", tmp_path, "random", "--bank-seconds", 3600]
    with Process(command, tmp_path / "play.log", clean_environment(tmp_path)) as playing:
        wait_for(lambda: "sleep" in map(psutil.Process.name, playing.family()), "the bot's first turn")
        family = playing.family()
        family[0].kill()
        wait_for(lambda: not any(map(is_alive, family)), "the bot to end")
