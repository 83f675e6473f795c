"""Ratings for a cooperative game: what a bot adds to its table's score.

A table's score is taken to be the usual score, plus one effect for each seat's bot, plus noise. Varied partners let
a regression tell the effects apart.
"""

from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from math import hypot, log, sqrt
from typing import Any, NamedTuple

import numpy as np

from showring.rating.posterior import estimate
from showring.rating.roster import Floats, Integers, Matrix, Roster
from showring.rating.scale import INTERVAL_DEVIATIONS, POINTS_PER_LOGIT, Fit, Rating

#: A bot rated this much above another adds one more to the score, for each seat that it holds.
POINTS_PER_SCORE = 400.0

_SCORE_UNIT = POINTS_PER_SCORE / POINTS_PER_LOGIT
_ASSUMED_MATCHES = 3  # a noise of one unit of score is assumed, with the weight of this many matches


class Teamwork(NamedTuple):
    """One cooperative match: its players by seat, the table's score, and the seats that forfeited."""

    players: tuple[Hashable, ...]
    score: float
    forfeited: tuple[int, ...] = ()


class Scores:
    """Cooperative results, packed. More can be added, and fitting them again then costs no pass in Python."""

    def __init__(self) -> None:
        self.players = Roster({})
        #: By player's number: its matches in which anybody forfeited, and those in which it did.
        self.spoilt, self.forfeited = Counter[int](), Counter[int]()
        #: Of the other matches: the seats' players end to end, where each match's end, and the scores.
        self.seats, self.ends, self.scores = array("i"), array("i", [0]), array("d")

    def extend(self, results: Iterable[Teamwork]) -> None:
        for players, score, forfeited in results:
            numbers = [self.players[player] for player in players]
            if forfeited:
                self.spoilt.update(set(numbers))
                self.forfeited.update({numbers[seat] for seat in forfeited})
            else:
                self.seats.extend(numbers)
                self.ends.append(len(self.seats))
                self.scores.append(score)


def fit_cooperative(results: Iterable[Teamwork], *, predecessors: Mapping[Any, Any] = {}) -> Fit:
    """Each player's effect on the score, with 1500 for the average seat.

    A match with a forfeit says nothing of those who played on, so its score is left out. The forfeiter is charged
    as if it had thrown away the best score that any table has reached.
    """
    scores = Scores()
    scores.extend(results)
    return fit_scores(scores, predecessors)


def fit_scores(scores: Scores, predecessors: Mapping[Any, Any]) -> Fit:
    roster = Roster(predecessors)
    evidence = _Likelihood(scores, roster)
    fitted = estimate(evidence, roster, {}, with_prior=True)
    cost, charged = POINTS_PER_SCORE * evidence.best, []
    for player, rating in fitted.ratings.items():
        number = scores.players.get(player, -1)
        charged.append((player, _charged(rating, scores.spoilt[number], scores.forfeited[number], cost)))
    return replace(fitted, ratings=dict(sorted(charged, key=lambda item: -item[1].rating)))


def _charged(rating: Rating, spoilt: int, forfeited: int, cost: float) -> Rating:
    chances = rating.matches + forfeited + 1  # one more than it has had, so that a lone forfeit isn't a habit
    rate = forfeited / chances
    doubt = INTERVAL_DEVIATIONS * cost * sqrt(rate * (1 - rate) / chances)
    return Rating(rating.rating - cost * rate, hypot(rating.interval, doubt), rating.matches + spoilt)


class _Likelihood:
    """The normal likelihood of the scores, with the variance of the noise profiled out."""

    def __init__(self, results: Scores, roster: Roster) -> None:
        numbers = np.array([roster[player] for player in results.players], dtype=np.intp)
        seats, ends, scores = numbers[np.array(results.seats)], np.array(results.ends), np.array(results.scores)
        self.best = float(scores.max(initial=1))
        self._seats = Matrix((np.ones(len(seats)), seats, ends), shape=(len(scores), len(roster)))
        self._seats.sum_duplicates()
        self._together = Matrix(self._seats.T @ self._seats)
        self._above_usual = (scores - scores.sum() / max(1, len(scores))) * _SCORE_UNIT
        self.matches: Integers = np.bincount(self._seats.indices, minlength=len(roster))
        # Fitting the effects uses up about one match for each player, though never all the matches.
        self._freedom = len(scores) ** 2 / max(1, len(scores) + int(np.count_nonzero(self.matches))) + _ASSUMED_MATCHES

    def log_likelihood(self, strengths: Floats) -> float:
        return -self._freedom / 2 * log(self._errors(strengths)[1])

    def derivatives(self, strengths: Floats) -> tuple[Floats, Matrix]:
        errors, noise = self._errors(strengths)
        return self._seats.T @ errors / noise, Matrix(self._together / noise)

    def _errors(self, strengths: Floats) -> tuple[Floats, float]:
        """How far each score is from the expected one, and the variance of the noise that this implies."""
        errors = self._above_usual - self._seats @ strengths
        return errors, float(errors @ errors + _ASSUMED_MATCHES * _SCORE_UNIT**2) / self._freedom
