"""How many matches a bot must play before the ladder is in order, by Elo, by OpenSkill and by Showring.

64 bots all play in every round. A row's figure is the first round after which, on average over the seeds, at most 5%
of the pairs of bots are in the wrong order. The run fails if Showring misses its targets.
"""

import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from math import inf
from random import Random
from statistics import fmean
from typing import Protocol

import numpy as np
from openskill.models import PlackettLuce

from benchmarks.simulation import play, true_ratings
from ladder.rating.pairing import Contender, choose_tables
from showring.rating.fit import NEWCOMER, Result, fit
from showring.rating.scale import CENTRE

BOTS = 64
WRONG_PAIRS = 0.05
MOST_ROUNDS = 400
#: By seats: the most matches that Showring may need, as a share of the best other row's.
TARGETS = {2: 0.7, 4: 0.99}
COVERAGE = (0.93, 0.97)

Table = tuple[int, ...]


class Method(Protocol):
    def tables(self, seats: int, random: Random) -> Sequence[Table]: ...

    def learn(self, played: list[tuple[Table, Table]]) -> list[float]:
        """Take a round's bots and ranks by seat, and return everybody's rating."""


class Peer:
    """A method that seats bots at random, or beside their near neighbours in rating."""

    def __init__(self, neighbours: bool) -> None:
        self.ratings = [CENTRE] * BOTS
        self._neighbours = neighbours

    def tables(self, seats: int, random: Random) -> Sequence[Table]:
        order = random.sample(range(BOTS), BOTS)
        if self._neighbours:
            ranked = sorted(order, key=self.ratings.__getitem__)
            order = sorted(order, key=lambda bot: ranked.index(bot) + random.gauss(0, seats))
        return [tuple(order[first : first + seats]) for first in range(0, BOTS, seats)]


class Elo(Peer):
    def __init__(self, k: float, neighbours: bool) -> None:
        super().__init__(neighbours)
        self._k = k

    def learn(self, played: list[tuple[Table, Table]]) -> list[float]:
        before = list(self.ratings)
        for table, ranks in played:
            for (one, rank), (other, other_rank) in combinations(zip(table, ranks, strict=True), 2):
                expected = 1 / (1 + 10 ** ((before[other] - before[one]) / 400))
                change = self._k / (len(table) - 1) * ((rank < other_rank) - expected)
                self.ratings[one] += change
                self.ratings[other] -= change
        return self.ratings


class OpenSkill(Peer):
    def __init__(self, neighbours: bool) -> None:
        super().__init__(neighbours)
        self._model = PlackettLuce()
        self._skills = [self._model.rating() for _ in range(BOTS)]

    def learn(self, played: list[tuple[Table, Table]]) -> list[float]:
        for table, ranks in played:
            after = self._model.rate([[self._skills[bot]] for bot in table], ranks=list(ranks))
            for bot, (skill,) in zip(table, after, strict=True):
                self._skills[bot], self.ratings[bot] = skill, skill.mu
        return self.ratings


class Showring:
    def __init__(self, seat_advantage: bool = True) -> None:
        self._seat_advantage = seat_advantage
        self._results: list[Result] = []
        self._seats_taken = Counter[tuple[int, int]]()
        self._ratings = dict.fromkeys(range(BOTS), NEWCOMER)

    def tables(self, seats: int, random: Random) -> Sequence[Table]:
        counts = {bot: tuple(self._seats_taken[seat, bot] for seat in range(seats)) for bot in self._ratings}
        contenders = [
            Contender(bot, bot, False, rated.rating, rated.interval, rated.matches, 1, 1, 0, counts[bot])
            for bot, rated in self._ratings.items()
        ]
        return choose_tables(contenders, range(seats), shared_owners=False, random=random)

    def learn(self, played: list[tuple[Table, Table]]) -> list[float]:
        self._results += [Result(table, ranks) for table, ranks in played]
        self._seats_taken.update(seated for table, _ in played for seated in enumerate(table))
        start = {bot: rated.rating for bot, rated in self._ratings.items()}
        self._ratings = fit(self._results, start=start, seat_advantage=self._seat_advantage).ratings
        return [self._ratings[bot].rating for bot in range(BOTS)]

    def coverage(self, truth: list[float]) -> float:
        """The share of intervals that hold the true rating. Both sets of ratings are taken about their means."""
        shift = fmean(truth) - fmean(rated.rating for rated in self._ratings.values())
        return fmean(abs(rated.rating + shift - truth[bot]) <= rated.interval for bot, rated in self._ratings.items())


PEERS: dict[str, Callable[[], Method]] = {
    "Elo K 32, random tables": partial(Elo, 32, neighbours=False),
    "Elo K 16, random tables": partial(Elo, 16, neighbours=False),
    "Elo K 8, random tables": partial(Elo, 8, neighbours=False),
    "Elo K 16, near neighbours": partial(Elo, 16, neighbours=True),
    "OpenSkill, random tables": partial(OpenSkill, neighbours=False),
    "OpenSkill, near neighbours": partial(OpenSkill, neighbours=True),
}


def wrong_after_a_round(method: Method, truth: list[float], seats: Sequence[float], random: Random) -> float:
    """Play one round, and return the share of pairs of bots that are then in the wrong order.

    `seats` has each seat's advantage, in points.
    """
    tables = method.tables(len(seats), random)
    ratings = method.learn(
        [(table, play([truth[bot] + seats[seat] for seat, bot in enumerate(table)], random)) for table in tables]
    )
    wrong = np.sign(np.subtract.outer(ratings, ratings)) != np.sign(np.subtract.outer(truth, truth))
    return float(wrong.sum() / (BOTS * (BOTS - 1)))


def rounds_needed(name: str, methods: Sequence[Method], fields: list[list[float]], seats: Sequence[float]) -> float:
    runs = [(methods[seed], truth, seats, Random(f"play {seed}")) for seed, truth in enumerate(fields)]
    for rounds in range(1, MOST_ROUNDS + 1):
        if fmean(wrong_after_a_round(*run) for run in runs) <= WRONG_PAIRS:
            print(f"  {name:28}{rounds}", flush=True)
            return rounds
    print(f"  {name:28}not within {MOST_ROUNDS}", flush=True)
    return inf


def meets_targets(seats: int, seeds: int) -> bool:
    print(f"{seats} seats, {seeds} seeds: matches a bot")
    fields = [true_ratings(BOTS, Random(seed)) for seed in range(seeds)]
    fair = [0] * seats
    best_peer = min(rounds_needed(name, [make() for _ in fields], fields, fair) for name, make in PEERS.items())
    ours = [Showring() for _ in fields]
    share = rounds_needed("Showring", ours, fields, fair) / best_peer
    coverage = fmean(map(Showring.coverage, ours, fields))
    print(f"  Showring needs {share:.2f} of the best other row, and its intervals cover {coverage:.1%}")
    return share <= TARGETS[seats] and COVERAGE[0] <= coverage <= COVERAGE[1]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=80)
    parser.add_argument("--seats", type=int, choices=TARGETS, nargs="+", default=list(TARGETS))
    arguments = parser.parse_args()
    met = [meets_targets(seats, arguments.seeds) for seats in arguments.seats]
    if not all(met):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
