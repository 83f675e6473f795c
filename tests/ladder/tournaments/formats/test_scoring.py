from fractions import Fraction
from itertools import permutations

import pytest

from ladder.tournaments.formats import stages
from ladder.tournaments.formats.model import Field, Fixture, Format, Pairing, Stage, TieBreak
from ladder.tournaments.formats.scoring import points_of, scores_of


def played(*results):
    """One round for each result: "a>b" is a win, and "a=b" a draw."""
    return [
        [Pairing((one, other), [Fixture((one, other), {one: 1, other: 1 + (sign == ">")})])]
        for one, sign, other in results
    ]


def ranks(stage, entrants, rounds):
    places = stages.standings([stage], Field(entrants, 2), [rounds], over=True)
    return {place.score.entrant: place.rank for place in places}


@pytest.mark.parametrize(
    ("fixture", "points"),
    [
        (Fixture((0, 1), {0: 2, 1: 1}), ["0", "1"]),
        (Fixture((0, 1), {0: 1, 1: 1}), ["1/2", "1/2"]),
        (Fixture((0, 1, 2, 3), {0: 1, 1: 2, 2: 2, 3: 4}), ["1", "1/2", "1/2", "0"]),
        (Fixture((0, None, 1, 2), {0: 2, 1: 3, 2: 4}), ["1", "1/2", "0"]),  # a house bot won, and doesn't count
        (Fixture((0, 1, 2), {0: 3, 1: 1}), ["1/2", "1", "0"]),  # the last is absent
        (Fixture((0, 1), {}), ["0", "0"]),
        (Fixture((0, 1, 2), {0: 1, 1: 1, 2: 3}, shared_score=2.5), ["5/2", "5/2", "0"]),  # the last forfeited
    ],
)
def test_a_match_is_worth_the_share_of_rivals_beaten(fixture, points):
    assert list(points_of(fixture).values()) == list(map(Fraction, points))


def test_the_tie_breaks_have_their_textbook_values():
    stage = Stage(Format.SWISS, tie_breaks=tuple(TieBreak))
    scores = scores_of(stage, Field("abcd", 2), played("a>b", "c=d", "c>a", "b>d"))
    assert {score.entrant: (score.points, *score.tie_breaks.values()) for score in scores} == {
        # points, head to head, Buchholz, Sonneborn-Berger
        "a": (1, 1, 2.5, 1),
        "b": (1, 0, 1.5, 0.5),
        "c": (1.5, 0, 1.5, 1.25),
        "d": (0.5, 0, 2.5, 0.75),
    }


def test_tie_breaks_apply_in_the_order_given():
    rounds = played("a>b", "b>c", "c>d", "c>e", "c>f", "d>a")
    for order, ahead, behind in (("head-to-head buchholz", "a", "b"), ("buchholz head-to-head", "b", "a")):
        found = ranks(Stage(Format.SWISS, tie_breaks=tuple(map(TieBreak, order.split()))), "abcdef", rounds)
        assert found[ahead] < found[behind]


@pytest.mark.parametrize("seeds", list(permutations("abc")))
def test_what_no_tie_break_separates_shares_a_rank(seeds):
    stage = Stage(Format.ROUND_ROBIN, tie_breaks=tuple(TieBreak))
    assert ranks(stage, seeds, played("a>b", "b>c", "c>a")) == {"a": 1, "b": 1, "c": 1}


def test_a_gauntlet_ranks_by_points_a_match():
    assert ranks(Stage(Format.GAUNTLET), "abcd", played("a>b", "a>c", "d>a")) == {"d": 1, "a": 2, "b": 3, "c": 3}


@pytest.mark.parametrize(("sides", "attended", "points"), [(2, True, 2), (4, True, 1), (2, False, 0), (2, None, 0)])
def test_a_swiss_bye_scores_for_an_entrant_that_turned_up(sides, attended, points):
    (score,) = scores_of(Stage(Format.SWISS, 2), Field([0], sides), [[Pairing((0,), attended=attended)]])
    assert (score.points, score.byes, score.matches) == (points, 1, 0)
