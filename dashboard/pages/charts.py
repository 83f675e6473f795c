"""Where things go on the dashboard's charts. The templates draw them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from dashboard.api.bots import VersionResult
from dashboard.api.ladders import Standing

_GRID_STEPS = (10, 20, 50, 100, 200, 500, 1_000)
_MOST_GRID_LINES = 5


@dataclass(frozen=True, slots=True)
class Scale:
    low: float
    high: float

    def percent(self, value: float) -> float:
        return round(100 * (value - self.low) / ((self.high - self.low) or 1), 2)


def interval_scale(standings: Sequence[Standing]) -> Scale:
    """Wide enough for everyone's interval."""
    ends = [row.rating + side * row.interval for row in standings for side in (-1, 1)]
    return Scale(min(ends, default=0), max(ends, default=0))


@dataclass(frozen=True, slots=True)
class EloChart:
    """Places are percentages, from the left and from the top."""

    points: list[tuple[float, float]]
    #: By Elo, the height of its line.
    grid: dict[int, float]
    #: Where another version took over, and its number.
    changes: list[tuple[float, int]]


def elo_chart(results: Sequence[VersionResult]) -> EloChart | None:
    if len(results) < 2:
        return None
    elos = [result.elo for result in results]
    step = next((s for s in _GRID_STEPS if max(elos) - min(elos) < s * _MOST_GRID_LINES), _GRID_STEPS[-1])
    lines = range(math.floor(min(elos) / step) * step, math.floor(max(elos) / step + 1) * step + 1, step)
    across, down = Scale(0, len(results) - 1), Scale(lines[-1], lines[0])
    return EloChart(
        points=[(across.percent(place), down.percent(elo)) for place, elo in enumerate(elos)],
        grid={elo: down.percent(elo) for elo in lines},
        changes=[
            (across.percent(place), later.version)
            for place, (earlier, later) in enumerate(pairwise(results), 1)
            if later.version != earlier.version
        ],
    )
