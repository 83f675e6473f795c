"""Running Elo, for tables of any size."""

from collections.abc import Mapping, Sequence
from itertools import combinations

START = 1500.0
DEFAULT_K = 16.0


def elo_changes(
    ratings: Mapping[int, float], players: Sequence[int], ranks: Sequence[int], sides: Sequence[int], k: float
) -> list[float]:
    """What each seat gains or loses. The changes sum to zero.

    Every pair of rival seats is compared, with K shared out over a seat's rivals and a tie as half a win. A bot that
    holds several seats isn't compared with itself.
    """
    rivals = [len(sides) - sides.count(side) for side in sides]
    changes = [0.0] * len(players)
    for one, other in combinations(range(len(players)), 2):
        if sides[one] == sides[other] or players[one] == players[other]:
            continue
        expected = 1 / (1 + 10 ** ((ratings[players[other]] - ratings[players[one]]) / 400))
        result = 0.5 if ranks[one] == ranks[other] else float(ranks[one] < ranks[other])
        # Where sides differ in size, both seats must use one share, or the sum would drift.
        moved = k / max(rivals[one], rivals[other]) * (result - expected)
        changes[one] += moved
        changes[other] -= moved
    return changes
