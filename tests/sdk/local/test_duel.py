import json
import multiprocessing
from random import Random

import pytest

from showring import games
from showring.cli.duel import duel
from showring.errors import ShowringError
from showring.games import Rng
from showring.local.duel import Deal, Duel
from showring.local.sprt import Verdict
from showring.match import Clock

PATIENT = Clock(60_000, 0)


@pytest.fixture
def bot_that(tmp_path):
    def write(does):
        path = tmp_path / "bot.py"
        path.write_text(
            f"import os, threading, showring\nclass Mine(showring.Bot):\n    def act(self, turn):\n        {does}\n"
        )
        return str(path)

    return write


def plant_duel(new, old, seats=2):
    return Duel(games.load("plant", seats), new, old, PATIENT)


def test_the_stronger_bot_is_found_and_the_workers_leave():
    progress = []
    others = set(multiprocessing.active_children())
    tally = plant_duel("greedy", "random").run(1, 400, progress.append)
    assert tally.test.verdict == Verdict.BETTER
    assert tally.test.elo > tally.test.interval
    assert [step.matches for step in progress] == list(range(2, tally.matches + 1, 2))
    assert set(multiprocessing.active_children()) <= others


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_mirrored_deals_cancel_all_luck_between_twins(seats):
    twins = plant_duel("random", "random", seats)
    assert [twins.play_deal(seed).score for seed in range(5)] == pytest.approx([0.5] * 5)


def test_the_new_bot_takes_each_team_in_turn(monkeypatch):
    contest = plant_duel("greedy", "random", 4)
    monkeypatch.setattr(type(contest.game), "sides", (0, 1, 0, 1))
    assert contest.seatings == [[True, False, True, False], [False, True, False, True]]


def test_in_a_cooperative_game_the_tables_scores_are_compared(bot_that):
    def deals(new, old):
        return [Duel(games.load("dung-and-dragons"), new, old, PATIENT).play_deal(seed) for seed in range(3)]

    assert sum(deal.score for deal in deals("greedy", "random")) > 1.5
    assert deals("random", "random") == [Deal(0.5, 0, 0)] * 3
    assert deals(bot_that("1 / 0"), "random") == [Deal(0, 1, 0)] * 3


def test_json_holds_the_result_alone_whatever_the_bot_prints(bot_that, capfd):
    duel("plant", bot_that("print('thinking'); 1 / 0"), "random", max_matches=7, seats=3, seed=5, as_json=True)
    printed = capfd.readouterr()
    result = json.loads(printed.out)
    assert (result["verdict"], result["matches"], result["forfeits"]) == ("undecided", 6, {"new": 6, "old": 0})
    assert result["elo"] < 0 < result["interval"]
    assert "thinking" in printed.err


def test_the_report_states_the_bounds(capfd):
    duel("plant", "random", "greedy", seed=1)
    report = capfd.readouterr().out
    assert "random is not better than greedy" in report
    assert "between 0 and +30 Elo" in report


def test_an_interrupted_duel_does_not_wait_for_a_stuck_bot(bot_that):
    def interrupt(_):
        raise KeyboardInterrupt

    # Seat 0's first draw differs by deal, so this bot forfeits the first deal and hangs in all others.
    first_draw = Random(Rng(1, "bot 0").below(1 << 32)).random()
    stuck = bot_that(f"turn.seat or turn.random.random() == {first_draw} or threading.Event().wait()")
    with pytest.raises(KeyboardInterrupt):
        plant_duel(stuck, "random").run(1, 40, interrupt)


@pytest.mark.parametrize(
    ("does", "old", "max_matches", "message"),
    [
        ("os._exit(3)", "random", 10, "a process that was playing the duel died"),
        ("pass", "gredy", 10, 'did you mean "greedy"'),
        ("pass", "random", 1, "one mirrored deal takes 2 matches"),
    ],
)
def test_a_duel_that_cannot_be_played_says_why(bot_that, does, old, max_matches, message):
    with pytest.raises(ShowringError, match=message):
        plant_duel(bot_that(does), old).run(1, max_matches)
