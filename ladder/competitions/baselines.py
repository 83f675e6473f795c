"""A team's matches against a baseline: the team has one side, and the baseline all the others."""

from collections.abc import Sequence
from typing import TypeVar

from ladder.setup import Setup
from ladder.tournaments.formats.model import Fixture
from ladder.tournaments.formats.scoring import points_of
from showring.games import Outcome

T = TypeVar("T")


def table(setup: Setup, played: int, team: T, baseline: T) -> list[T]:
    """By seat. The team moves on one side with each match."""
    sides = setup.side_of_seat
    return [team if side == played % len(set(sides)) else baseline for side in sides]


def score(setup: Setup, team_seats: Sequence[int], outcome: Outcome) -> float:
    """What the match would be worth to the team in a tournament."""
    sides = setup.side_of_seat
    ranks = {side: max(rank for rank, at in zip(outcome.ranks, sides, strict=True) if at == side) for side in sides}
    shared_score = outcome.scores[0] if setup.is_cooperative else None
    return float(points_of(Fixture(tuple(ranks), ranks, shared_score))[sides[team_seats[0]]])
