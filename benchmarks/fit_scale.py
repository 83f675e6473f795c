"""The time and memory of one fit of 1,000 bots over 1,000,000 matches, from a cold start."""

import resource
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import chain
from statistics import fmean
from time import perf_counter, process_time

import numpy as np

from showring.rating.fit import Result, fit
from showring.rating.roster import Floats, Integers
from showring.rating.scale import CENTRE, POINTS_PER_LOGIT

MOST_SECONDS = 10
MOST_MEGABYTES = 1_000
_BATCH = 10_000


def simulate(truth: Floats, matches: int, seats: int, rng: np.random.Generator) -> Iterator[tuple[Integers, Integers]]:
    """Batches of random tables, which link every bot to every other and so make the most work."""
    for first in range(0, matches, _BATCH):
        tables = rng.integers(len(truth), size=(min(_BATCH, matches - first), seats), dtype=np.int32)
        forms = truth[tables] / POINTS_PER_LOGIT + rng.gumbel(size=tables.shape)
        yield tables, (1 + np.argsort(np.argsort(-forms))).astype(np.int16)


def _rows(table: Integers) -> Iterator[tuple[int, ...]]:
    return zip(*table.T.tolist(), strict=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=1_000)
    parser.add_argument("--matches", type=int, default=1_000_000)
    parser.add_argument("--seats", type=int, default=2)
    arguments = parser.parse_args()
    rng = np.random.default_rng(0)
    truth = rng.normal(CENTRE, 300, arguments.bots)
    batches = list(simulate(truth, arguments.matches, arguments.seats, rng))
    results = chain.from_iterable(map(Result, _rows(tables), _rows(ranks)) for tables, ranks in batches)

    clock, processor = perf_counter(), process_time()
    ratings = fit(results).ratings
    clock, processor = perf_counter() - clock, process_time() - processor

    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    truth += fmean(rated.rating for rated in ratings.values()) - truth.mean()
    coverage = fmean(abs(rated.rating - truth[bot]) <= rated.interval for bot, rated in ratings.items())
    print(f"{arguments.bots:,} bots, {arguments.matches:,} matches of {arguments.seats} seats")
    print(f"{clock:.1f} s, {processor:.1f} s of processor time, peak {megabytes:.0f} MB, coverage {coverage:.1%}")
    if processor > MOST_SECONDS or megabytes > MOST_MEGABYTES:
        sys.exit(f"That is over {MOST_SECONDS} s or {MOST_MEGABYTES:,} MB.")


if __name__ == "__main__":
    main()
