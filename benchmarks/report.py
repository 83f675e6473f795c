"""Results as Markdown, ready for the docs."""

import statistics
from collections.abc import Iterable, Sequence

from scipy import stats


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(headers)} |\n|{'---|' * len(headers)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def spread(values: Sequence[float], form: str = ",.0f") -> str:
    """The median, then the lowest and the highest."""
    return f"{statistics.median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def ratios(values: Sequence[float], baselines: Sequence[float]) -> str:
    """Each round against the baseline of the same round."""
    return spread([value / baseline for value, baseline in zip(values, baselines, strict=True)], ".2f")


def mean_and_margin(values: Sequence[float]) -> tuple[float, float]:
    """The mean, and half the width of its 95% t interval."""
    return statistics.fmean(values), float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))
