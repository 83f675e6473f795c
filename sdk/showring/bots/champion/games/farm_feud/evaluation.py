"""The chance of winning a position, without search."""

from collections.abc import Sequence
from math import tanh
from operator import mul

from showring.bots.champion.games.farm_feud.features import appraise
from showring.bots.champion.games.farm_feud.position import Position, Setting
from showring.bots.champion.games.farm_feud.weights import WEIGHTS

FITTED = [pair[side] for side in (0, 1) for pair in WEIGHTS.values()]


def movers_chance(setting: Setting, position: Position, weights: Sequence[float] = FITTED) -> float:
    """A draw counts as a half."""
    if not position.turns_left:
        lead = position.mover.land.bit_count() - position.waiter.land.bit_count()
        return float(lead > 0) if lead else 0.5
    shoots, stuck, features = appraise(setting, position)
    return shoots + (1 - shoots - stuck) * (1 + tanh(sum(map(mul, weights, features)) / 2)) / 2
