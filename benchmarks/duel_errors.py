"""How often a duel's verdict is wrong, over simulated duels at the two bounds of its test."""

import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable
from functools import partial
from math import sqrt
from random import Random
from statistics import fmean

from showring.cli.duel import MAX_MATCHES
from showring.local.sprt import ELO_BOUND, ERROR_RATE, Sprt, Verdict

#: The new bot's score for one deal, given its true gain in Elo.
Dealer = Callable[[float, Random], float]


def table_of(seats: int, gain: float, random: Random) -> float:
    """The new bot meets old ones once from each seat, and mirroring cancels no luck."""
    odds, beaten = 10 ** (gain / 400), 0
    for _ in range(seats):
        rivals = seats - 1
        while random.random() * (odds + rivals) > odds:  # a rival takes the next place
            rivals -= 1
        beaten += rivals
    return beaten / (seats * (seats - 1))


def all_or_nothing(gain: float, random: Random) -> float:
    return float(random.random() < _expected(gain))


def mostly_level(gain: float, random: Random) -> float:
    """The deal decides nine times in ten, so its mirror cancels it. The scores are as skewed as they come."""
    return float(random.random() < 10 * _expected(gain) - 4.5) if random.random() < 0.1 else 0.5


def _expected(gain: float) -> float:
    return 1 / (1 + 10 ** (-gain / 400))


#: By name, the dealer and its matches a deal.
GAMES: dict[str, tuple[Dealer, int]] = {
    "2 seats": (partial(table_of, 2), 2),
    "4 seats": (partial(table_of, 4), 4),
    "cooperative": (all_or_nothing, 2),
    "9 deals in 10 level": (mostly_level, 2),
}


def simulate(game: str, gain: float, duels: int) -> tuple[Counter[Verdict], float]:
    """The verdicts of many duels, and their mean length in matches."""
    dealer, matches_a_deal = GAMES[game]
    random = Random(f"{game} {gain}")
    tests = []
    for _ in range(duels):
        test = Sprt()
        while test.verdict == Verdict.UNDECIDED and test.count < MAX_MATCHES // matches_a_deal:
            test = test.after(dealer(gain, random))
        tests.append(test)
    return Counter(test.verdict for test in tests), matches_a_deal * fmean(test.count for test in tests)


def most_errors(duels: int) -> float:
    """The stated number of wrong verdicts, and three standard deviations for chance."""
    return duels * ERROR_RATE + 3 * sqrt(duels * ERROR_RATE * (1 - ERROR_RATE))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=2_000)
    duels = parser.parse_args().duels
    errors = []
    print(f"{'':22}{'gain':>5}{'wrong':>8}{'undecided':>11}{'matches':>9}")
    for game in GAMES:
        for gain, wrong in (0, Verdict.BETTER), (ELO_BOUND, Verdict.NOT_BETTER):
            verdicts, matches = simulate(game, gain, duels)
            errors.append(verdicts[wrong])
            print(
                f"{game:22}{gain:5}{errors[-1] / duels:8.1%}{verdicts[Verdict.UNDECIDED] / duels:11.1%}{matches:9.0f}",
                flush=True,
            )
    if max(errors) > most_errors(duels):
        sys.exit(f"A verdict is wrong more than {ERROR_RATE:.0%} of the time.")


if __name__ == "__main__":
    main()
