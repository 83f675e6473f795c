"""Ratings from all results at once."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from showring.rating.scale import NEWCOMER, Advantage, Fit, Rating, successor_of

__all__ = ["NEWCOMER", "Advantage", "Fit", "Rating", "Result", "fit", "successor_of"]


class Result(NamedTuple):
    """One match, by seat. The lowest rank is best, and a player may hold several seats.

    Seats with the same side and the same rank are a team. A partner that forfeited has a worse rank than its
    team-mate, so each of them counts as a side of its own.
    """

    players: tuple[Hashable, ...]
    ranks: tuple[int, ...]
    sides: tuple[int, ...] | None = None


def fit(
    results: Iterable[Result],
    *,
    predecessors: Mapping[Any, Any] = {},
    start: Mapping[Any, float] = {},
    prior: bool = True,
    anchors: Mapping[Any, float] = {},
    seat_advantage: bool = False,
) -> Fit:
    """The Plackett-Luce ratings of everyone in `results` or `predecessors`.

    `predecessors` maps a version to the one before it, near which it is expected to lie. `start` holds earlier
    ratings, and only saves time. With `prior` off this is the plain maximum-likelihood fit, each group's mean being
    1500, and a ShowringError is raised if that leaves a rating infinite.

    `anchors` holds some players at given ratings. They set the scale, and intervals are then for the distance from
    them. `seat_advantage` fits what each seat is worth at each size of table, and takes that out of the ratings.
    """
    # SciPy is slow to load, and most importers of this package never fit.
    from showring.rating.plackett_luce import Orders, fit_orders

    orders = Orders(by_seat=seat_advantage)
    orders.extend(results)
    return fit_orders(orders, predecessors, start, prior, anchors)
