"""How a match ended."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

#: How a reason begins when a house ruling, and not the designer's ending, stopped the match.
TURN_CAP_REACHED = "the turn cap was reached"


@dataclass(frozen=True, slots=True)
class Outcome:
    """Ranks and scores by seat. Rank 1 is best, and tied seats share the better rank: 1, 1, 3."""

    ranks: list[int]
    scores: list[float]
    reason: str

    @classmethod
    def ranked_by(cls, merits: Sequence[Any], scores: Sequence[float], reason: str) -> "Outcome":
        """Rank the seats by merit, highest first. A tuple of merits lists the tie-breaks in order."""
        ranks = [1 + sum(other > merit for other in merits) for merit in merits]
        return cls(ranks, list(scores), reason)
