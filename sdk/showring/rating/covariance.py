"""How sure a fit is: what is needed of the inverse of the posterior's curvature."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import cholesky, lapack
from scipy.sparse.csgraph import connected_components

from showring.rating.roster import Floats, Integers, Matrix, Roster

#: The most players whose covariance is worked out together. The cost grows with the cube of this.
LARGEST_BLOCK = 1_000


@dataclass(frozen=True)
class Covariance:
    #: By player, as are the next two.
    groups: Integers
    own: Floats
    #: The variance of a strength less the field's mean. Results can't say where the whole field lies, so `own` has a
    #: part that never shrinks. The mean is weighted by matches, or each newcomer would blur everybody. Where a field
    #: has anchors, they take the place of its mean.
    against_field: Floats
    #: The whole covariance of the seats' advantages.
    seats: Floats

    @classmethod
    def of(cls, curvature: Matrix, roster: Roster, strengths: Floats, matches: Integers, one_field: bool) -> Self:
        """`curvature` is over the roster's unknowns."""
        movers = roster.movers()
        count = int(movers.max()) + 1
        players, with_seats = curvature[:count, :count], curvature[:count, count:].toarray()
        _, groups = connected_components(players, directed=False)
        fields = np.zeros_like(groups) if one_field else groups
        weights = np.bincount(movers, matches).astype(float)
        for anchor in movers[roster.anchored[:1]]:
            weights[fields == fields[anchor]] = 0
            weights[anchor] = 1
        weights /= np.maximum(1, np.bincount(fields, weights))[fields]

        own, with_field, pull = np.empty(count), np.empty(count), np.empty_like(with_seats)
        for block in _blocks(groups, np.bincount(movers, strengths[: len(roster)]) / np.bincount(movers)):
            root, _ = lapack.dtrtri(cholesky(players[block][:, block].toarray()))  # the inverse is root @ root.T
            own[block], with_field[block] = np.square(root).sum(axis=1), root @ (weights[block] @ root)
            pull[block] = root @ (root.T @ with_seats[block])
        against_field = own - 2 * with_field + np.bincount(fields, weights * with_field)[fields]

        # So far the seats were taken as known. Doubt about them spreads to each player as far as they pull on it.
        seats = np.linalg.inv(curvature[count:, count:].toarray() - with_seats.T @ pull)
        on_field = np.zeros((fields.max() + 1, len(seats)))
        np.add.at(on_field, fields, weights[:, None] * pull)
        beyond_field = pull - on_field[fields]
        own += (pull @ seats * pull).sum(axis=1)
        against_field += (beyond_field @ seats * beyond_field).sum(axis=1)
        return cls(groups[movers], own[movers], against_field[movers], seats)


def _blocks(groups: Integers, strengths: Floats) -> Iterator[Integers]:
    """Whole groups where they fit in a block, which is exact. A larger one is cut into bands of like strength."""
    order = np.lexsort((strengths, groups))
    group_starts = np.searchsorted(groups[order], groups[order])
    first = 0
    while first < len(order):
        last = first + LARGEST_BLOCK
        if last < len(order) and group_starts[last] > first:
            last = int(group_starts[last])
        yield order[first:last]
        first = last
