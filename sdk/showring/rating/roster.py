"""What a fit has to find: a strength for each player, and then an advantage for each seat."""

from collections.abc import Hashable, Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from showring.errors import ShowringError, printable
from showring.rating.scale import CENTRE, POINTS_PER_LOGIT

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Matrix = sparse.csr_array

LARGEST_ANCHOR = 10_000


class Roster(dict[Hashable, int]):
    """Numbers the players as they turn up."""

    def __init__(self, predecessors: Mapping[Any, Any]) -> None:
        pairs = [(self[later], self[earlier]) for later, earlier in predecessors.items()]
        #: The numbers of the versions that have a predecessor, and of those predecessors.
        self.later, self.earlier = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
        #: The sizes of table whose seats have advantages.
        self.table_sizes: list[int] = []
        self.anchor({})

    def __missing__(self, player: Hashable) -> int:
        number = self[player] = len(self)
        return number

    def anchor(self, ratings: Mapping[Any, float]) -> None:
        for player, rating in ratings.items():
            name = printable(str(player))
            if player not in self:
                near = get_close_matches(name, map(str, self), n=1)
                hint = f'; did you mean "{printable(near[0])}"?' if near else ""
                raise ShowringError(f'the anchor "{name}" has no results{hint}')
            if not abs(rating) <= LARGEST_ANCHOR:
                raise ShowringError(f'the anchor "{name}" needs a rating within {LARGEST_ANCHOR:,} of zero')
        self.anchored = np.array([self[player] for player in ratings], dtype=np.intp)
        self.anchor_ratings = np.array(list(ratings.values()), dtype=float)

    def seats_at(self, table_size: int) -> range:
        """Where one table's seats stand among all the seats."""
        first = sum(self.table_sizes[: self.table_sizes.index(table_size)])
        return range(first, first + table_size)

    def strengths(self, start: Mapping[Any, float]) -> Floats:
        """Where to begin the search. The anchors are as far apart as they will stay."""
        centre = self.anchor_ratings.mean() if len(self.anchored) else CENTRE
        ratings = np.array([start.get(player, centre) for player in self], dtype=float)
        ratings[self.anchored] = self.anchor_ratings
        return np.append((ratings - centre) / POINTS_PER_LOGIT, np.zeros(sum(self.table_sizes)))

    def movers(self) -> Integers:
        """For each player, the unknown that it moves with. The anchors share one, and each other has its own."""
        numbers = np.arange(len(self))
        numbers[self.anchored] = self.anchored[:1]
        return np.unique(numbers, return_inverse=True)[1]

    def freedoms(self) -> Matrix:
        """From a step in the unknowns to the step in every strength and advantage."""
        movers = self.movers()
        columns = np.append(movers, movers.max() + 1 + np.arange(sum(self.table_sizes)))
        return Matrix((np.ones(len(columns)), (np.arange(len(columns)), columns)))
