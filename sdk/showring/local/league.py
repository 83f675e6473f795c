"""A pool of bots, each meeting each in turn over mirrored deals."""

from collections.abc import Generator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from showring.errors import ShowringError
from showring.games import Game
from showring.local import pool
from showring.local.arena import play_match
from showring.local.lineup import build_bot
from showring.match import Clock
from showring.rating.fit import Result


class Played(NamedTuple):
    result: Result
    forfeiters: set[str]


@dataclass(frozen=True)
class League:
    """Bots named as on a command line, since each worker process loads them for itself."""

    game: Game
    bots: tuple[str, ...]
    clock: Clock
    first_seed: int

    def __post_init__(self) -> None:
        if self.game.cooperative:
            raise ShowringError(f"nobody beats anybody in {self.game.slug}; compare two bots with `showring duel`")
        if len(set(self.bots)) < max(2, len(self.bots)):
            raise ShowringError("a league needs two or more bots, each named once")

    @property
    def sides(self) -> list[int]:
        return sorted(set(self.game.sides))

    def run(self, matches: int, jobs: int | None) -> Generator[list[Played], None, None]:
        """Whole deals, until there have been that many matches."""
        for spec in self.bots:  # here, or the workers would all build at once
            build_bot(spec)
        deals = -(-matches // len(self.sides))
        return pool.played(self.play_deal, range(self.first_seed, self.first_seed + deals), jobs, "league")

    def table_of(self, deal: int) -> list[str]:
        """Each bot leads a table in turn, and takes the others in turn as its first rival. The rest are drawn."""
        lap, leader = divmod(deal, len(self.bots))
        others = [*self.bots[leader + 1 :], *self.bots[:leader]]
        table = [self.bots[leader], others.pop(lap % len(others)), *Random(deal).sample(others, len(others))]
        return [table[place % len(table)] for place in range(len(self.sides))]

    def play_deal(self, seed: int) -> list[Played]:
        """One match for each side, with the bots moving on one after each."""
        table, sides, played = self.table_of(seed - self.first_seed), self.sides, []
        for shift in range(len(sides)):
            seated = [table[(sides.index(side) + shift) % len(sides)] for side in self.game.sides]
            match = play_match(self.game, pool.makers_of(seated, self.game, self.clock), seed, self.clock, "", seated)
            assert match.outcome
            result = Result(tuple(seated), tuple(match.outcome.ranks), self.game.sides)
            played.append(Played(result, {seated[seat] for seat in match.forfeits}))
        return played
