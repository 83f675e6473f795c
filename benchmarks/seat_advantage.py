"""What fitting the seats' advantages saves where they differ, and costs where they don't.

The method is that of `benchmarks.ratings`. The run fails if the fit misses its targets.
"""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from math import log
from random import Random
from statistics import fmean

from benchmarks.ratings import BOTS, COVERAGE, Showring, rounds_needed
from benchmarks.simulation import true_ratings
from showring.rating.scale import POINTS_PER_LOGIT

#: By case: each seat's share of wins among equals, and the most matches that may be needed, beside a fit with no seats.
CASES = {
    "seats as uneven as Yugoslavia's": ((13, 41, 38, 8), 0.99),
    "four even seats": ((1, 1, 1, 1), 1.05),
    "two even seats": ((1, 1), 1.05),
}


def meets_targets(shares: Sequence[int], target: float, seeds: int) -> bool:
    seats = [POINTS_PER_LOGIT * log(share) for share in shares]
    fields = [true_ratings(BOTS, Random(seed)) for seed in range(seeds)]
    found = []
    for name, seat_advantage in (("without seats", False), ("with seats", True)):
        ladders = [Showring(seat_advantage) for _ in fields]
        found.append(rounds_needed(name, ladders, fields, seats))
        coverage = fmean(map(Showring.coverage, ladders, fields))
        print(f"    its intervals cover {coverage:.1%}")
    return found[1] <= target * found[0] and COVERAGE[0] <= coverage <= COVERAGE[1]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=80)
    seeds, met = parser.parse_args().seeds, []
    for name, (shares, target) in CASES.items():
        print(f"{name}, {seeds} seeds: matches a bot")
        met.append(meets_targets(shares, target, seeds))
    if not all(met):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
