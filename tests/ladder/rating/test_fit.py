import subprocess
import sys
from random import Random
from statistics import fmean

import choix
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.simulation import play, true_ratings
from ladder import Rating, Result, fit
from showring.rating import covariance, plackett_luce
from showring.rating.fit import NEWCOMER, successor_of
from showring.rating.posterior import NoFiniteRating
from showring.rating.scale import POINTS_PER_LOGIT


def season(truth, matches, seat_counts, random):
    tables = [tuple(random.sample(range(len(truth)), random.choice(seat_counts))) for _ in range(matches)]
    return [Result(table, play([truth[bot] for bot in table], random)) for table in tables]


def wins(winner, loser, times=1):
    return [Result((winner, loser), (1, 2))] * times


def points(fitted):
    return {player: rated.rating for player, rated in fitted.ratings.items()}


def intervals(fitted):
    return {player: rated.interval for player, rated in fitted.ratings.items()}


def covered(fitted, truth):
    shift = fmean(truth) - fmean(points(fitted).values())
    return [abs(rated.rating + shift - truth[bot]) <= rated.interval for bot, rated in fitted.ratings.items()]


@pytest.mark.parametrize("seat_counts", [[2], [4], [2, 3, 11]])
def test_without_a_prior_it_agrees_with_choix(seat_counts):
    random = Random(1)
    results = season(true_ratings(12, random, spread=150), 400, seat_counts, random)
    orders = [[bot for _, bot in sorted(zip(ranks, bots, strict=True))] for bots, ranks, _ in results]
    expected = dict(enumerate(1500 + POINTS_PER_LOGIT * choix.ilsr_rankings(12, orders)))
    assert points(fit(results, prior=False)) == pytest.approx(expected, abs=0.05)


def test_ten_to_one_is_400_points_with_the_textbook_interval():
    ratings = fit(wins("a", "b", 100) + wins("b", "a", 10), prior=False).ratings
    gap_interval = 1.96 * POINTS_PER_LOGIT * (1 / 100 + 1 / 10) ** 0.5
    assert (ratings["a"].rating, ratings["b"].rating) == pytest.approx((1700, 1300), abs=0.05)
    assert ratings["a"].interval + ratings["b"].interval == pytest.approx(gap_interval, rel=0.01)


def test_a_draw_is_half_a_win_each():
    drawn = fit(wins("a", "b", 5) + [Result(("a", "b"), (1, 1))] * 4)
    split = fit(wins("a", "b", 7) + wins("b", "a", 2))
    assert points(drawn) == pytest.approx(points(split))
    assert intervals(drawn) == pytest.approx(intervals(split))


@pytest.mark.parametrize(("tie", "orders"), [((1, 1, 3), [(1, 2, 3), (2, 1, 3)]), ((1, 2, 2), [(1, 2, 3), (1, 3, 2)])])
def test_a_tie_between_equals_is_as_good_as_each_order_half_the_time(tie, orders):
    rest = [Result(("a", "b", "c"), (1, 1, 1))]
    tied = fit(rest + [Result(("a", "b", "c"), tie)] * 2, prior=False)
    ordered = fit(rest + [Result(("a", "b", "c"), order) for order in orders], prior=False)
    assert points(tied) == pytest.approx(points(ordered), abs=0.05)


def test_an_unbeaten_player_has_a_finite_rating_that_grows_with_its_wins():
    few, many = (fit(wins("a", "b", times)).ratings["a"].rating for times in (3, 3000))
    assert 1500 < few < many < 2500


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (wins("ace", "a"), '"ace" never lost to anyone else'),
        (wins("a", "dud"), '"dud" never beat anyone else'),
        (wins("x", "y") + wins("y", "x") + wins("x", "a"), 'a set of 2 players with "x" in it never lost to'),
    ],
)
def test_without_a_prior_an_infinite_rating_is_refused_by_name(extra, message):
    with pytest.raises(NoFiniteRating, match=message):
        fit(wins("a", "b") + wins("b", "c") + wins("c", "a") + extra, prior=False)


def test_groups_that_never_met_are_kept_apart():
    results = wins("x", "y", 30) + wins("y", "x", 10) + wins("a", "b", 9) + wins("b", "c", 3) + wins("c", "a")
    plain = fit(results, prior=False)
    assert plain.groups == [["a", "b", "c"], ["x", "y"]]
    assert [fmean(points(plain)[player] for player in group) for group in plain.groups] == pytest.approx([1500, 1500])
    assert (
        fit(results).ratings["a"].interval > fit(results + wins("a", "x", 9) + wins("x", "a", 9)).ratings["a"].interval
    )


@pytest.mark.parametrize("spread", [100, 500])
def test_the_prior_finds_its_width_and_the_intervals_cover_the_truth(spread):
    random = Random(spread)
    truth = true_ratings(500, random, spread)
    fitted = fit(season(truth, 8_000, [2, 4], random))
    assert fitted.prior_width == pytest.approx(spread, rel=0.15)
    assert 0.92 <= fmean(covered(fitted, truth)) <= 0.98


def test_partners_are_told_apart():
    random = Random(2)
    truth = true_ratings(200, random)
    results = []
    for _ in range(8_000):
        table = tuple(random.sample(range(200), 4))
        ranks = play([fmean(truth[bot] for bot in table[side::2]) for side in (0, 1)], random)
        results.append(Result(table, ranks * 2, (0, 1, 0, 1)))
    fitted = fit(results)
    assert fmean(covered(fitted, truth)) >= 0.91
    assert fmean(intervals(fitted).values()) < 130


def test_a_partner_that_forfeited_is_a_side_of_its_own():
    rated = points(fit([Result(("mate", "rival", "quitter", "other rival"), (1, 2, 4, 2), (0, 1, 0, 1))]))
    assert rated["mate"] > rated["rival"] == pytest.approx(rated["other rival"])
    assert rated["rival"] > rated["quitter"]


def test_a_player_in_several_seats_has_played_one_match():
    ratings = fit([Result(("house", "guest", "house"), (2, 1, 3))]).ratings
    assert [(player, rated.matches) for player, rated in ratings.items()] == [("guest", 1), ("house", 1)]


def test_a_new_version_starts_from_its_predecessor_and_moves_on():
    results = wins("v1", "rival", 150) + wins("rival", "v1", 50)
    ratings = fit(results, predecessors={"v2": "v1"}).ratings
    expected = successor_of(ratings["v1"])
    assert vars(ratings["v2"]) == pytest.approx(vars(expected), abs=0.1)
    assert ratings["v2"].provisional
    assert not ratings["v1"].provisional

    later = points(fit(results + wins("rival", "v2", 40), predecessors={"v2": "v1"}))
    assert later["v2"] < later["rival"] < later["v1"]


def test_newcomers_do_not_blur_settled_ratings():
    results = wins("a", "b", 500) + wins("b", "a", 500)
    assert intervals(fit(results + wins("new", "a")))["b"] == pytest.approx(intervals(fit(results))["b"], abs=0.5)


def test_a_bot_that_always_wins_is_not_provisional_for_ever():
    assert NEWCOMER.provisional
    assert Rating(2400, 300, 99).provisional
    assert not Rating(2400, 300, 100).provisional


def test_a_field_too_large_for_the_exact_ways_gets_nearly_the_same_answer(monkeypatch):
    random = Random(3)
    results = season(true_ratings(300, random), 6_000, [2, 3], random)
    exact = fit(results)
    monkeypatch.setattr(covariance, "LARGEST_BLOCK", 100)
    monkeypatch.setattr(plackett_luce, "_MOST_TEAMS_DENSE", 100)
    banded = fit(results)
    assert points(banded) == pytest.approx(points(exact), abs=1)
    assert intervals(banded) == pytest.approx(intervals(exact), rel=0.05)


def test_no_results_give_no_ratings():
    assert fit([]).ratings == {}


@pytest.mark.parametrize("result", [Result(("a", "b"), (1,)), Result((), ())])
def test_a_malformed_result_is_refused(result):
    with pytest.raises(ValueError, match="a result needs"):
        fit([result])


def test_importing_the_package_does_not_load_scipy():
    check = "import sys, ladder, ladder.rating.pairing; sys.exit('scipy' in sys.modules or 'numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


SEATS = st.tuples(st.integers(0, 6), st.integers(1, 4), st.integers(0, 5))  # player, rank, side
MATCHES = st.lists(st.lists(SEATS, min_size=2, max_size=9), min_size=1, max_size=12)


def as_results(matches):
    return [Result(*zip(*seats, strict=True)) for seats in matches]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(MATCHES, st.randoms(use_true_random=False))
def test_the_order_of_matches_and_seats_and_the_start_change_nothing(matches, random):
    shuffled = [random.sample(seats, len(seats)) for seats in random.sample(matches, len(matches))]
    one = fit(as_results(matches))
    other = fit(iter(as_results(shuffled)), start={player: random.uniform(-1000, 4000) for player in range(7)})
    assert points(other) == pytest.approx(points(one), abs=3)
    assert intervals(other) == pytest.approx(intervals(one), abs=6)
    assert fmean(points(one).values()) == pytest.approx(1500, abs=0.1)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(MATCHES)
def test_a_win_is_better_than_a_loss(matches):
    won, lost = (points(fit(as_results(matches) + wins(*pair))) for pair in ((0, 1), (1, 0)))
    assert won[0] - won[1] > lost[0] - lost[1]
