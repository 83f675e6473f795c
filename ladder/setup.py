"""How a match is played: the game, its seats and options, and the clock."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Self

from ladder.errors import Invalid
from ladder.limits import LONGEST_CLOCK_MS
from showring.games import Game
from showring.games.catalogue import load_with
from showring.match import Clock


@dataclass(frozen=True, slots=True)
class Setup:
    slug: str
    seats: int
    options_json: str
    move_ms: int
    bank_ms: int

    @classmethod
    def of(cls, game: Game, clock: Clock) -> Self:
        if not (0 < clock.move_ms <= LONGEST_CLOCK_MS and 0 <= clock.bank_ms <= LONGEST_CLOCK_MS):
            raise Invalid("a clock needs from 1 ms to an hour for each decision, and at most an hour in the bank")
        return cls(game.slug, game.seats, json.dumps(game.options, sort_keys=True), clock.move_ms, clock.bank_ms)

    @property
    def game(self) -> Game:
        return _game_of(self)

    @property
    def clock(self) -> Clock:
        return Clock(self.move_ms, self.bank_ms)


@cache
def _game_of(setup: Setup) -> Game:
    return load_with(setup.slug, setup.seats, json.loads(setup.options_json))
