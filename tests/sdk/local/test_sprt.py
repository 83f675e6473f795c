from functools import reduce

import pytest

from benchmarks.duel_errors import most_errors, simulate
from showring.local.sprt import ELO_BOUND, Sprt, Verdict


def after(scores):
    return reduce(Sprt.after, scores, Sprt())


@pytest.mark.parametrize(("game", "duels"), [("2 seats", 100), ("cooperative", 200), ("9 deals in 10 level", 1000)])
@pytest.mark.parametrize(("gain", "wrong"), [(0, Verdict.BETTER), (ELO_BOUND, Verdict.NOT_BETTER)])
def test_simulated_duels_keep_to_the_error_rates(game, duels, gain, wrong):
    verdicts, _ = simulate(game, gain, duels)
    assert verdicts[wrong] <= most_errors(duels)
    assert verdicts[Verdict.UNDECIDED] <= duels / 20


@pytest.mark.parametrize(
    ("score", "verdict"), [(1, Verdict.BETTER), (0.5, Verdict.NOT_BETTER), (0, Verdict.NOT_BETTER)]
)
def test_equal_scores_decide_only_after_a_run_of_them(score, verdict):
    assert after([score] * 8).verdict == Verdict.UNDECIDED
    assert after([score] * 60).verdict == verdict


def test_three_wins_in_four_are_191_points():
    test = after([1, 1, 1, 0] * 2500)
    assert (test.elo, test.interval) == pytest.approx((190.8, 7.9), abs=0.2)
