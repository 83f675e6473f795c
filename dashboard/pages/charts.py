"""Where things go on the dashboard's charts. The templates draw them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from dashboard.api.bots import VersionResult
from dashboard.api.ladders import Standing

SCORES_AVERAGED = 10
_GRID_STEPS = (0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000)
_MOST_GRID_LINES = 5
#: The percentage of a chart's width that a version's label takes on a phone.
_LABEL_WIDTH = 12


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
class Chart:
    """Places are percentages, from the left and from the top."""

    title: str
    first: float
    last: float
    points: list[tuple[float, float]]
    #: By value, the height of its line.
    grid: dict[float, float]
    #: Where another version took over, and its number.
    changes: list[tuple[float, int]]

    @property
    def labels(self) -> list[tuple[float, int]]:
        """The changes that there is room to name. Of two that are too close, the later is named."""
        named: list[tuple[float, int]] = []
        for place, version in reversed(self.changes):
            if not named or named[-1][0] - place >= _LABEL_WIDTH:
                named.append((place, version))
        return named[::-1]


def results_chart(results: Sequence[VersionResult], *, cooperative: bool) -> Chart | None:
    """Nobody beats anybody in a cooperative game, so its chart is of scores. A forfeit scores nothing there."""
    if len(results) < 2:
        return None
    title, values = "Running Elo", [float(round(result.elo)) for result in results]
    if cooperative:
        scores = [result.score * (result.verdict != "forfeit") for result in results]
        title = f"Mean score over {SCORES_AVERAGED} matches"
        values = [fmean(scores[max(0, end - SCORES_AVERAGED) : end]) for end in range(1, len(scores) + 1)]
    low, high = min(values), max(values)
    step = next((s for s in _GRID_STEPS if high - low < s * _MOST_GRID_LINES), _GRID_STEPS[-1])
    lines = [step * line for line in range(math.floor(low / step), math.floor(high / step) + 2)]
    across, down = Scale(0, len(results) - 1), Scale(lines[-1], lines[0])
    return Chart(
        title=title,
        first=values[0],
        last=values[-1],
        points=[(across.percent(place), down.percent(value)) for place, value in enumerate(values)],
        grid={value: down.percent(value) for value in lines},
        changes=[
            (across.percent(place), later.version)
            for place, (earlier, later) in enumerate(pairwise(results), 1)
            if later.version != earlier.version
        ],
    )
