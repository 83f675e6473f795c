"""The formats whose every table is known at the start. Entrants are counted from 0."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from math import ceil, comb, gcd

import numpy as np
from numpy.typing import NDArray

Table = tuple[int, ...]

#: A round robin of three or more sides seats every combination of entrants if that takes no more tables than this.
MOST_COMBINATIONS = 130
#: Otherwise, no two entrants meet more than this many times oftener than any other two.
MOST_UNEVEN = 2
_RESTARTS = 12


def round_robin(entrants: int, sides: int) -> list[list[Table]]:
    """Everyone meets everyone, and plays at the same number of tables."""
    if entrants <= sides:
        return [[tuple(range(entrants))]]
    if sides == 2:
        return _circle(entrants)
    if comb(entrants, sides) <= MOST_COMBINATIONS:
        return _in_rounds(combinations(range(entrants), sides))
    patterns = _patterns(entrants, sides)
    return _in_rounds(
        tuple((place + by) % entrants for place in pattern) for pattern in patterns for by in range(entrants)
    )


def gauntlet(entrants: int, sides: int) -> list[list[Table]]:
    """Entrant 0 is at every table, and each of the others at equally many."""
    rivals = entrants - 1
    at_once = min(rivals, sides - 1)
    starts = range(0, at_once * rivals // gcd(rivals, at_once), at_once)
    return [[(0, *(1 + (start + step) % rivals for step in range(at_once)))] for start in starts]


def _circle(entrants: int) -> list[list[Table]]:
    """One entrant stays put while the others go round. In an odd field, its partner of the round rests."""
    moving = entrants - 1 + entrants % 2
    return [
        [
            *(((turn + step) % moving, (turn - step) % moving) for step in range(1, moving // 2 + 1)),
            *([] if entrants % 2 else [(turn, moving)]),
        ]
        for turn in range(moving)
    ]


def _in_rounds(tables: Iterable[Table]) -> list[list[Table]]:
    """Each table goes in the first round in which all its entrants are free."""
    rounds: list[tuple[set[int], list[Table]]] = []
    for table in tables:
        if (found := next((each for each in rounds if each[0].isdisjoint(table)), None)) is None:
            rounds.append(found := (set(), []))
        found[0].update(table)
        found[1].append(table)
    return [seated for _, seated in rounds]


@lru_cache(maxsize=64)
def _patterns(entrants: int, sides: int) -> list[list[int]]:
    """Few tables that, each moved all the way round a circle of the entrants, make everyone meet, and evenly.

    Two entrants then meet as often as their distance on the circle occurs within the patterns.
    """
    random, count = np.random.default_rng(0), ceil((entrants - 1) / (sides * (sides - 1)))
    while True:
        starts = ([random.permutation(entrants)[:sides] for _ in range(count)] for _ in range(_RESTARTS))
        tried = [_evened(np.array(start), entrants) for start in starts]
        if fair := [(patterns, met) for patterns, met in tried if met.all() and np.ptp(met) <= MOST_UNEVEN]:
            best = min(fair, key=lambda each: (np.ptp(each[1]), each[1] @ each[1]))[0]
            return [[int(place) for place in pattern] for pattern in best]
        count += ceil(count / 10)


def _evened(patterns: NDArray[np.intp], entrants: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Move one place at a time while that evens out the distances. Also return how often each distance occurs."""
    circle = np.arange(entrants)
    meetings = np.bincount(((patterns[:, :, None] - patterns[:, None, :]) % entrants).ravel(), minlength=entrants)
    improved = True
    while improved:
        improved = False
        for row, column in np.ndindex(patterns.shape):
            others, old = np.delete(patterns[row], column), patterns[row, column]
            gaps = circle[:, None] - others
            cells = circle[:, None] * entrants + np.hstack([gaps, -gaps]) % entrants
            added = np.bincount(cells.ravel(), minlength=entrants**2).reshape(entrants, entrants)
            after = meetings - added[old] + added
            # A pair that never meets counts for more than one that meets too often.
            costs = (after**2 + 2 * (after == 0)).sum(axis=1)
            costs[others] = costs[old]
            if costs[new := costs.argmin()] < costs[old]:
                patterns[row, column], meetings, improved = new, after[new], True
    return patterns, meetings[1:]
