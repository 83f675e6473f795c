"""From any evidence about strengths to ratings: the prior, the peak of the posterior, and its width.

Strengths are in logits about 0. A player's first version is drawn from a normal distribution whose width is estimated
along with the strengths, and each later version from one about its predecessor.
"""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from math import sqrt
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import cholesky, lapack
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg

from ladder.rating.scale import CENTRE, INTERVAL_DEVIATIONS, POINTS_PER_LOGIT, USUAL_SPREAD, VERSION_STEP, Fit, Rating

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Matrix = sparse.csr_array

#: The most players whose covariance is worked out together. The cost grows with the cube of this.
LARGEST_BLOCK = 1_000

_USUAL_WIDTH = USUAL_SPREAD / POINTS_PER_LOGIT
_USUAL_WIDTH_WEIGHT = 3  # the usual width counts for as much as this many well-measured players
_WIDEST = 1_000 / POINTS_PER_LOGIT
_FLAT = 1e4  # a width that pulls on nothing, yet keeps the equations solvable
_TOLERANCE = 1 / POINTS_PER_LOGIT  # after a Newton step this short, the error left is far smaller
_SAFE_STEP = 0.5  # the curvature changes too little over this distance for a step to overshoot
_LONGEST_STEP = 4.0
_MOST_STEPS = 100


class Roster(dict[Hashable, int]):
    """Numbers the players as they turn up."""

    def __init__(self, predecessors: Mapping[Any, Any]) -> None:
        pairs = [(self[later], self[earlier]) for later, earlier in predecessors.items()]
        #: The numbers of the versions that have a predecessor, and of those predecessors.
        self.later, self.earlier = np.array(pairs, dtype=np.intp).reshape(-1, 2).T

    def __missing__(self, player: Hashable) -> int:
        number = self[player] = len(self)
        return number


class Evidence(Protocol):
    """What results say about the strengths."""

    #: How many matches each player has played.
    matches: Integers

    def log_likelihood(self, strengths: Floats) -> float: ...

    def derivatives(self, strengths: Floats) -> tuple[Floats, Matrix]:
        """The gradient of the log-likelihood, and the information: minus its Hessian."""


def estimate(evidence: Evidence, roster: Roster, start: Mapping[Any, float], with_prior: bool) -> Fit:
    """Climb to the most probable strengths by Newton's method, and take intervals from the curvature there."""
    if not roster:
        return Fit({}, USUAL_SPREAD if with_prior else None, [])
    strengths = (np.array([start.get(player, CENTRE) for player in roster]) - CENTRE) / POINTS_PER_LOGIT
    prior = _Prior(roster, _USUAL_WIDTH if with_prior else _FLAT)
    for _ in range(_MOST_STEPS):
        gradient, information = evidence.derivatives(strengths)
        precision = prior.precision()
        curvature = information + precision
        step = _newton_step(curvature, gradient - precision @ strengths)
        strengths = _climb(evidence, precision, strengths, step)
        covariance = _Covariance.of(curvature, strengths, evidence.matches, with_prior)
        width_change = prior.adapt(strengths, covariance.own) if with_prior else 0
        if max(np.abs(step).max(), width_change) < _TOLERANCE:
            break
    if not with_prior:
        strengths -= (np.bincount(covariance.groups, strengths) / np.bincount(covariance.groups))[covariance.groups]
    ratings = CENTRE + POINTS_PER_LOGIT * strengths
    intervals = INTERVAL_DEVIATIONS * POINTS_PER_LOGIT * np.sqrt(covariance.against_field)
    players = list(roster)
    best_first = np.argsort(-ratings, kind="stable").tolist()
    groups: dict[int, list[Hashable]] = {}
    for number in best_first:
        groups.setdefault(covariance.groups[number], []).append(players[number])
    return Fit(
        {players[n]: Rating(float(ratings[n]), float(intervals[n]), int(evidence.matches[n])) for n in best_first},
        prior.width * POINTS_PER_LOGIT if with_prior else None,
        sorted(groups.values(), key=len, reverse=True),
    )


class _Prior:
    def __init__(self, roster: Roster, width: float) -> None:
        self.width = width
        self._is_first = np.ones(len(roster), dtype=bool)
        self._is_first[roster.later] = False
        each = sparse.eye_array(len(roster), format="csr")
        changes = each[roster.later] - each[roster.earlier]
        self._between_versions = Matrix(changes.T @ changes) * (POINTS_PER_LOGIT / VERSION_STEP) ** 2
        self._on_firsts = sparse.diags_array(self._is_first.astype(float), format="csr")

    def precision(self) -> Matrix:
        return Matrix(self._between_versions + self._on_firsts / self.width**2)

    def adapt(self, strengths: Floats, variances: Floats) -> float:
        """Move the width towards the one that makes the results most probable, and return how far it went.

        This is MacKay's update: a player counts to the extent that results, rather than the prior, have placed it.
        """
        measured = np.sum(1 - variances[self._is_first] / self.width**2) + _USUAL_WIDTH_WEIGHT
        squares = np.sum(strengths[self._is_first] ** 2) + _USUAL_WIDTH_WEIGHT * _USUAL_WIDTH**2
        before, self.width = self.width, min(_WIDEST, sqrt(squares / measured))
        return abs(self.width - before)


def _newton_step(curvature: Matrix, gradient: Floats) -> Floats:
    step, _ = cg(curvature, gradient, rtol=1e-4, atol=1e-9, M=sparse.diags_array(1 / curvature.diagonal()))
    return np.asarray(step * _LONGEST_STEP / max(_LONGEST_STEP, np.abs(step).max()))


def _climb(evidence: Evidence, precision: Matrix, strengths: Floats, step: Floats) -> Floats:
    """Take as much of the step as leads uphill."""

    def height(point: Floats) -> float:
        return evidence.log_likelihood(point) - float(point @ (precision @ point)) / 2

    while np.abs(step).max() > _SAFE_STEP and height(strengths + step) < height(strengths):
        step = step / 2
    return strengths + step


@dataclass(frozen=True)
class _Covariance:
    """What is needed of the inverse of the posterior's curvature."""

    groups: Integers
    own: Floats
    #: The variance of a strength less the field's mean. Results can't say where the whole field lies, so `own` has a
    #: part that never shrinks. The mean is weighted by matches, or each newcomer would blur everybody.
    against_field: Floats

    @classmethod
    def of(cls, curvature: Matrix, strengths: Floats, matches: Integers, one_field: bool) -> "_Covariance":
        _, groups = connected_components(curvature, directed=False)
        fields = np.zeros_like(groups) if one_field else groups
        weights = matches / np.maximum(1, np.bincount(fields, matches))[fields]
        own, with_field = np.empty_like(strengths), np.empty_like(strengths)
        for block in _blocks(groups, strengths):
            root, _ = lapack.dtrtri(cholesky(curvature[block][:, block].toarray()))  # the inverse is root @ root.T
            own[block], with_field[block] = np.square(root).sum(axis=1), root @ (weights[block] @ root)
        of_field = np.bincount(fields, weights * with_field)[fields]
        return cls(groups, own, np.maximum(0, own - 2 * with_field + of_field))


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
