"""`league`, with folders that have files of the same names. It needs SciPy, which tests/sdk does without."""

import json

import pytest
import typer

from showring import games
from showring.bots import Random
from showring.cli.duel import duel
from showring.cli.league import league
from showring.local.arena import play_match
from showring.local.duel import Deal, Duel, Tally
from showring.local.lineup import lined_up
from showring.match import Cause, Clock

BOT = """
import threading
from showring import Bot

class Mine(Bot):
    skill = 1

    def act(self, turn):
        import helper
        assert helper.NAME == open("weights.txt").read()
        if self.skill < 0:
            threading.Event().wait()
        choose = turn.game.rule_of_thumb if self.skill else lambda _, legal, random: random.choice(legal)
        return choose(turn.view, turn.legal_actions, turn.random)
"""


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("v1", "v2"):
        (tmp_path / name).mkdir()
        for file, text in {"bot.py": BOT, "weights.txt": name, "helper.py": f"NAME = {name!r}"}.items():
            (tmp_path / name / file).write_text(text)


def test_each_folder_has_its_own_files_and_parameters(capfd):
    league("plant", ["v1,skill=0", "v2"], matches=20, jobs=1, seed=1, move_seconds=60, as_json=True)
    rows = json.loads(capfd.readouterr().out)
    assert [(row["player"], row["matches"], row["forfeits"]) for row in rows] == [("v2", 20, 0), ("v1,skill=0", 20, 0)]


def test_a_folder_that_never_answers_loses_on_time():
    game, clock = games.load("plant"), Clock(10, 0)
    with lined_up(["v1,skill=-1"], game, clock) as makers:
        match = play_match(game, [Random, *makers.values()], 1, clock)
    assert match.forfeits == {1: (Cause.TIMEOUT, 0)}


def test_ctrl_c_in_a_duel_prints_the_result_so_far(monkeypatch, capsys):
    def run(_duel, _seed, _most, show, _jobs):
        show(Tally().after(Deal(1, 0, 0), 2))
        raise KeyboardInterrupt

    monkeypatch.setattr(Duel, "run", run)
    with pytest.raises(typer.Exit):
        duel("plant", "greedy", "random", seed=1)
    assert "after 2 matches from seed 1" in capsys.readouterr().out
