"""Made-up bots whose true strengths are known."""

from collections.abc import Sequence
from math import log
from random import Random

from showring.rating.scale import CENTRE, POINTS_PER_LOGIT


def true_ratings(bots: int, random: Random, spread: float = 300) -> list[float]:
    return [random.gauss(CENTRE, spread) for _ in range(bots)]


def play(ratings: Sequence[float], random: Random) -> tuple[int, ...]:
    """Ranks by seat, drawn from the Plackett-Luce model: each seat's strength plus Gumbel noise, in order."""
    forms = [rating / POINTS_PER_LOGIT - log(random.expovariate(1)) for rating in ratings]
    best_first = sorted(forms, reverse=True)
    return tuple([best_first.index(form) + 1 for form in forms])
