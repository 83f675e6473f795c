"""A sequential probability ratio test of whether one bot is stronger than another."""

from dataclasses import dataclass
from enum import StrEnum
from math import log, sqrt

#: The test weighs "no stronger" against "this many Elo points stronger".
ELO_BOUND = 30
#: How often each verdict may be wrong: "better" with no gain, and "not-better" with a gain of ELO_BOUND.
ERROR_RATE = 0.05
#: The log-likelihood ratio that decides, either way.
THRESHOLD = log(1 / ERROR_RATE)

# The estimates start from this many wins and as many losses, so that a short run of equal scores proves little.
_IMAGINED = 2
_POINTS_PER_LOGIT = 400 / log(10)
_SCORE_AT_BOUND = 1 / (1 + 10 ** (-ELO_BOUND / 400))


class Verdict(StrEnum):
    BETTER = "better"
    NOT_BETTER = "not-better"
    UNDECIDED = "undecided"


@dataclass(frozen=True, slots=True)
class Sprt:
    """The test after some independent scores, each from 0 to 1, with a half for a draw.

    It is the generalised test, which takes the scores' variance from the scores themselves. So it needs no model of
    draws or table sizes, and it ends sooner when mirrored deals cancel the luck.
    """

    count: int = 0
    total: float = 0
    squares: float = 0

    def after(self, score: float) -> "Sprt":
        return Sprt(self.count + 1, self.total + score, self.squares + score**2)

    @property
    def log_ratio(self) -> float:
        midway = (0.5 + _SCORE_AT_BOUND) / 2
        return (_SCORE_AT_BOUND - 0.5) * (self.total - self.count * midway) / self._variance

    @property
    def verdict(self) -> Verdict:
        if abs(self.log_ratio) < THRESHOLD:
            return Verdict.UNDECIDED
        return Verdict.BETTER if self.log_ratio > 0 else Verdict.NOT_BETTER

    @property
    def elo(self) -> float:
        """The estimated gain."""
        return _POINTS_PER_LOGIT * log(self._mean / (1 - self._mean))

    @property
    def interval(self) -> float:
        """Half the width of the gain's 95% interval."""
        error = sqrt(self._variance / self._padded_count)
        return 1.96 * _POINTS_PER_LOGIT * error / (self._mean * (1 - self._mean))

    @property
    def _padded_count(self) -> int:
        return self.count + 2 * _IMAGINED

    @property
    def _mean(self) -> float:
        return (self.total + _IMAGINED) / self._padded_count

    @property
    def _variance(self) -> float:
        return (self.squares + _IMAGINED) / self._padded_count - self._mean**2
