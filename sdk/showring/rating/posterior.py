"""From any evidence about strengths to ratings: the prior, the peak of the posterior, and its width.

Strengths are in logits about 0. A player's first version is drawn from a normal distribution whose width is estimated
along with the strengths, and each later version from one about its predecessor. Seats' advantages, if there are any,
follow the players' strengths in every array, and have a normal distribution and a width of their own.
"""

from collections.abc import Hashable, Mapping
from math import sqrt
from typing import Any, Protocol

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg

from showring.errors import ShowringError
from showring.rating.covariance import Covariance
from showring.rating.roster import Floats, Integers, Matrix, Roster
from showring.rating.scale import (
    CENTRE,
    INTERVAL_DEVIATIONS,
    POINTS_PER_LOGIT,
    USUAL_SEAT_SPREAD,
    USUAL_SPREAD,
    VERSION_STEP,
    Advantage,
    Fit,
    Rating,
)

_USUAL_SPREAD_WEIGHT = 3  # the usual width counts for as much as this many well-measured players
_USUAL_SEAT_SPREAD_WEIGHT = 1
_WIDEST = 1_000 / POINTS_PER_LOGIT
_FLAT = 1e4  # a width that pulls on nothing, yet keeps the equations solvable
_UNMEASURED = 10_000  # an interval in points that only the flat prior can have left
_TOLERANCE = 1 / POINTS_PER_LOGIT  # after a Newton step this short, the error left is far smaller
_SAFE_STEP = 0.5  # the curvature changes too little over this distance for a step to overshoot
_LONGEST_STEP = 4.0
_MOST_STEPS = 100


class NoFiniteRating(ShowringError):
    """Without a prior, the results push a rating to infinity."""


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
    strengths, freedoms, prior = roster.strengths(start), roster.freedoms(), _Prior(roster, with_prior)
    for _ in range(_MOST_STEPS):
        gradient, information = evidence.derivatives(strengths)
        precision = prior.precision()
        curvature = Matrix(freedoms.T @ (information + precision) @ freedoms)
        step = freedoms @ _newton_step(curvature, freedoms.T @ (gradient - precision @ strengths))
        strengths = _climb(evidence, precision, strengths, step)
        covariance = Covariance.of(curvature, roster, strengths, evidence.matches, with_prior)
        width_change = prior.adapt(strengths, covariance) if with_prior else 0
        if max(np.abs(step).max(), width_change) < _TOLERANCE:
            break
    ratings = _ratings(strengths[: len(roster)], roster, covariance.groups, with_prior)
    intervals = _intervals(covariance.against_field)
    players = list(roster)
    best_first = np.argsort(-ratings, kind="stable").tolist()
    groups: dict[int, list[Hashable]] = {}
    for number in best_first:
        groups.setdefault(covariance.groups[number], []).append(players[number])
    return Fit(
        {players[n]: Rating(float(ratings[n]), float(intervals[n]), int(evidence.matches[n])) for n in best_first},
        prior.players.width * POINTS_PER_LOGIT if with_prior else None,
        sorted(groups.values(), key=len, reverse=True),
        {size: _advantages(strengths[len(roster) :], covariance, roster.seats_at(size)) for size in roster.table_sizes},
    )


def _ratings(strengths: Floats, roster: Roster, groups: Integers, one_field: bool) -> Floats:
    """Strengths in points, placed by the anchors where there are some."""
    fields = np.zeros_like(groups) if one_field else groups
    if not one_field:
        strengths = strengths - (np.bincount(groups, strengths) / np.bincount(groups))[groups]
    ratings = CENTRE + POINTS_PER_LOGIT * strengths
    if len(roster.anchored):
        first = roster.anchored[0]
        ratings[fields == fields[first]] += roster.anchor_ratings[0] - ratings[first]
        ratings[roster.anchored] = roster.anchor_ratings
    return ratings


def _intervals(variances: Floats) -> Floats:
    return INTERVAL_DEVIATIONS * POINTS_PER_LOGIT * np.sqrt(np.maximum(0, variances))


def _advantages(strengths: Floats, covariance: Covariance, table: range) -> list[Advantage]:
    less_mean = np.eye(len(strengths))[table]
    less_mean -= less_mean.mean(axis=0)
    intervals = _intervals(np.diag(less_mean @ covariance.seats @ less_mean.T))
    if intervals.max() > _UNMEASURED:
        raise NoFiniteRating(
            "a seat always won, always lost or always had the same players,"
            " so only a fit with the prior can say what the seats are worth"
        )
    points = POINTS_PER_LOGIT * less_mean @ strengths
    return [Advantage(*each) for each in zip(points.tolist(), intervals.tolist(), strict=True)]


class _Spread:
    """The width of a normal prior about 0. `weight` is how many well-measured cases the usual width counts for."""

    def __init__(self, usual_points: float, weight: float, in_use: bool) -> None:
        self._usual, self._weight = usual_points / POINTS_PER_LOGIT, weight
        self.width = self._usual if in_use else _FLAT

    def adapt(self, strengths: Floats, variances: Floats) -> float:
        """Move the width towards the one that makes the results most probable, and return how far it went.

        This is MacKay's update: a strength counts to the extent that results, rather than the prior, have placed it.
        """
        measured = np.sum(1 - variances / self.width**2) + self._weight
        squares = np.sum(strengths**2) + self._weight * self._usual**2
        before, self.width = self.width, min(_WIDEST, sqrt(squares / measured))
        return abs(self.width - before)


class _Prior:
    def __init__(self, roster: Roster, in_use: bool) -> None:
        self.players = _Spread(USUAL_SPREAD, _USUAL_SPREAD_WEIGHT, in_use)
        self.seats = _Spread(USUAL_SEAT_SPREAD, _USUAL_SEAT_SPREAD_WEIGHT, in_use)
        self._firsts = np.setdiff1d(np.arange(len(roster)), roster.later)
        self._seats = len(roster) + np.arange(sum(roster.table_sizes))
        each = sparse.eye_array(len(roster) + len(self._seats), format="csr")
        changes = each[roster.later] - each[roster.earlier]
        self._between_versions = Matrix(changes.T @ changes) * (POINTS_PER_LOGIT / VERSION_STEP) ** 2

    def precision(self) -> Matrix:
        own = np.zeros(self._between_versions.shape[0])
        own[self._firsts], own[self._seats] = self.players.width**-2, self.seats.width**-2
        return Matrix(self._between_versions + sparse.diags_array(own, format="csr"))

    def adapt(self, strengths: Floats, covariance: Covariance) -> float:
        return max(
            self.players.adapt(strengths[self._firsts], covariance.own[self._firsts]),
            self.seats.adapt(strengths[self._seats], np.diag(covariance.seats)),
        )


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
