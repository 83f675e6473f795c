from random import Random
from statistics import fmean

import pytest

from benchmarks.simulation import play, true_ratings
from ladder import Result, fit
from showring.errors import ShowringError
from showring.rating import covariance
from showring.rating.posterior import NoFiniteRating
from showring.rating.scale import POINTS_PER_LOGIT


def games(first, second, won, lost):
    return [Result((first, second), (1, 2))] * won + [Result((first, second), (2, 1))] * lost


def season(truth, matches, advantages, random):
    tables = [tuple(random.sample(range(len(truth)), len(advantages))) for _ in range(matches)]
    return [
        Result(bots, play([truth[b] + a for b, a in zip(bots, advantages, strict=True)], random)) for bots in tables
    ]


def points(fitted):
    return {player: rated.rating for player, rated in fitted.ratings.items()}


def test_seats_are_left_alone_unless_asked_for():
    assert fit(games("a", "b", 9, 1) + games("b", "a", 9, 1)).seat_advantages == {}


def test_the_first_movers_edge_has_the_textbook_value_and_interval():
    """As first mover a has odds of 10, and b of 1. So a is 200 points better, and moving first is worth 200."""
    fitted = fit(games("a", "b", 100, 10) + games("b", "a", 30, 30), prior=False, seat_advantage=True)
    first, second = fitted.seat_advantages[2]
    interval = 1.96 * POINTS_PER_LOGIT * (1 / 100 + 1 / 10 + 2 / 30) ** 0.5 / 4
    assert points(fitted) == pytest.approx({"a": 1600, "b": 1400}, abs=0.1)
    assert (first.points, second.points) == pytest.approx((100, -100), abs=0.1)
    assert (first.interval, fitted.ratings["a"].interval) == pytest.approx((interval, interval), rel=0.01)


def test_each_size_of_table_has_its_own_advantages_and_the_intervals_hold():
    random, true = Random(1), {2: [-40, 40], 4: [-120, 170, 150, -200]}
    truth = true_ratings(200, random)
    results = [result for seats in true.values() for result in season(truth, 2_000, seats, random)]
    fitted = fit(results, seat_advantage=True)
    for size, seats in true.items():
        assert [seat.points for seat in fitted.seat_advantages[size]] == pytest.approx(seats, abs=20)
    held = [abs(rated.rating + fmean(truth) - 1500 - truth[b]) <= rated.interval for b, rated in fitted.ratings.items()]
    assert 0.92 <= fmean(held) <= 0.98


def test_the_prior_keeps_an_advantage_small_where_there_is_none():
    def largest(prior):
        fits = (fit(season([0] * 4, 12, [0] * 4, Random(n)), prior=prior, seat_advantage=True) for n in range(10))
        return fmean(max(abs(seat.points) for seat in each.seat_advantages[4]) for each in fits)

    assert largest(prior=True) < largest(prior=False) / 2


def test_partners_share_their_seats_advantages():
    table = [(("a", "b", "c", "d"), 1, 30), (("a", "b", "c", "d"), 2, 10), (("b", "a", "d", "c"), 1, 30)]
    results = [Result(bots, (rank, 3 - rank) * 2, (0, 1, 0, 1)) for bots, rank, n in table for _ in range(n)]
    seats = [seat.points for seat in fit(results, seat_advantage=True).seat_advantages[4]]
    assert seats == pytest.approx([seats[0], -seats[0]] * 2, abs=0.1)
    assert seats[0] > 100


def test_seats_do_not_link_groups_that_never_met():
    results = [game for pair in ("ab", "ba", "xy", "yx") for game in games(*pair, 2, 1)]
    assert len(fit(results, seat_advantage=True).groups) == 2


@pytest.mark.parametrize("results", [games("a", "b", 5, 3), games("a", "b", 5, 0) + games("b", "a", 5, 0)])
def test_without_a_prior_a_seat_that_cannot_be_measured_is_refused(results):
    with pytest.raises(NoFiniteRating, match="what the seats are worth"):
        fit(results, prior=False, seat_advantage=True)


def test_a_field_cut_into_bands_gets_nearly_the_same_advantages(monkeypatch):
    random = Random(3)
    results = season(true_ratings(150, random), 3_000, [60, 0, -60], random)
    exact = fit(results, seat_advantage=True).seat_advantages[3]
    monkeypatch.setattr(covariance, "LARGEST_BLOCK", 50)
    for banded, seat in zip(fit(results, seat_advantage=True).seat_advantages[3], exact, strict=True):
        assert vars(banded) == pytest.approx(vars(seat), abs=1)


@pytest.mark.parametrize("prior", [True, False])
def test_one_anchor_moves_the_scale_and_nothing_else(prior):
    results = games("a", "b", 20, 10) + games("b", "c", 15, 5)
    free, held = fit(results, prior=prior), fit(results, prior=prior, anchors={"b": 3000})
    shift = 3000 - points(free)["b"]
    assert points(held) == pytest.approx({player: rating + shift for player, rating in points(free).items()})
    assert held.ratings["b"].interval == pytest.approx(0, abs=0.01)


def test_an_interval_is_for_the_distance_from_the_anchor():
    rated = fit(games("a", "b", 100, 10), prior=False, anchors={"b": 0}).ratings["a"]
    assert (rated.rating, rated.interval) == pytest.approx((400, 1.96 * POINTS_PER_LOGIT * 0.11**0.5), rel=0.01)


def test_several_anchors_all_hold_and_bound_a_player_between_them():
    results = games("x", "low", 3, 0) + games("x", "high", 0, 3) + games("p", "q", 1, 1)
    fitted = fit(results, prior=False, anchors={"low": 2000, "high": 2600})
    assert points(fitted) == pytest.approx({"high": 2600, "x": 2300, "low": 2000, "p": 1500, "q": 1500}, abs=0.1)


def test_anchors_put_groups_that_never_met_on_one_scale():
    fitted = fit(games("a", "b", 10, 1) + games("x", "y", 1, 10), prior=False, anchors={"b": 1000, "y": 1100})
    assert fitted.groups == [["a", "y", "b", "x"]]
    assert points(fitted)["x"] == pytest.approx(700, abs=0.1)


@pytest.mark.parametrize(
    ("anchors", "message"),
    [({"alder": 1}, 'did you mean "Alder"'), ({"Alder": float("nan")}, "within 10,000"), ({"Alder": 1e9}, "within")],
)
def test_a_bad_anchor_is_refused(anchors, message):
    with pytest.raises(ShowringError, match=message):
        fit(games("Alder", "Birch", 1, 1), anchors=anchors)
