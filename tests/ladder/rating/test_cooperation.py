from random import Random
from statistics import fmean

import pytest

from ladder.rating.cooperation import POINTS_PER_SCORE, Teamwork, fit_cooperative


def season(effects, matches, random):
    tables = [tuple(random.choices(range(len(effects)), k=3)) for _ in range(matches)]
    return [Teamwork(table, random.gauss(2 + sum(effects[bot] for bot in table), 0.8), ()) for table in tables]


@pytest.mark.parametrize("matches", [1_000, 10_000])
def test_the_intervals_cover_the_true_effects(matches):
    random = Random(matches)
    effects = [random.gauss(0, 0.3) for _ in range(400)]
    ratings = fit_cooperative(season(effects, matches, random)).ratings
    truth = [1500 + POINTS_PER_SCORE * (effect - fmean(effects)) for effect in effects]
    assert 0.92 <= fmean(abs(rated.rating - truth[bot]) <= rated.interval for bot, rated in ratings.items()) <= 0.98


def test_a_bot_gets_no_credit_for_strong_partners():
    results = [Teamwork(("lucky", "star"), 3, ())] * 90 + [Teamwork(("lucky", "dud"), 1, ())] * 10
    results += [Teamwork(("unlucky", "star"), 3.5, ())] * 10 + [Teamwork(("unlucky", "dud"), 1.5, ())] * 90
    ratings = fit_cooperative(results).ratings
    assert ratings["unlucky"].rating - ratings["lucky"].rating == pytest.approx(POINTS_PER_SCORE / 2, abs=5)


@pytest.mark.parametrize("score", [0, 4])
def test_a_forfeit_costs_the_forfeiter_alone(score):
    results = season([0.5, 0, -0.5], 100, Random(1))
    before = fit_cooperative(results).ratings
    after = fit_cooperative(results + [Teamwork((0, 1, 2), score, (0,))] * 50).ratings
    assert list(before) == [0, 1, 2]
    assert list(after) == [1, 2, 0]
    assert [after[bot].rating for bot in (1, 2)] == pytest.approx([before[bot].rating for bot in (1, 2)])
    assert after[1].matches == before[1].matches + 50


def test_nothing_but_forfeits_still_gives_ratings():
    ratings = fit_cooperative([Teamwork(("mate", "quitter"), 0, (1,))]).ratings
    assert ratings["quitter"].rating < ratings["mate"].rating == 1500


def test_a_new_version_starts_from_its_predecessor():
    ratings = fit_cooperative(season([0.5, 0, -0.5], 100, Random(1)), predecessors={"next": 0}).ratings
    assert ratings["next"].rating == pytest.approx(ratings[0].rating, abs=0.1)
    assert ratings["next"].interval > 3 * ratings[0].interval
