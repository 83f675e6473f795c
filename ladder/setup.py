"""How a match is played: the game, its seats and options, and the clock."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Self

from ladder.errors import Invalid
from ladder.limits import LONGEST_CLOCK_MS
from showring.errors import ShowringError
from showring.games import Game
from showring.games.catalogue import load_with
from showring.match import Clock
from showring.protocol.messages import options_of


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
        return self.game_under(None)

    @property
    def problem(self) -> str | None:
        """Why it can't be played, if its game has been uninstalled or has changed."""
        try:
            self.game_under(None)
        except ShowringError as error:
            return f"its game is no longer installed as it was: {error}"
        return None

    @property
    def is_cooperative(self) -> bool:
        """False if its game can't be loaded."""
        return not self.problem and self.game.cooperative

    @property
    def side_of_seat(self) -> tuple[int, ...]:
        """Which of a table's entrants plays each seat: a whole team each, or in a cooperative game one seat each."""
        game = self.game
        if game.cooperative:
            return tuple(range(game.seats))
        teams = sorted(set(game.sides))
        return tuple(teams.index(side) for side in game.sides)

    @property
    def clock(self) -> Clock:
        return Clock(self.move_ms, self.bank_ms)

    def checked(self) -> Self:
        """For one that a user gave: with its defaults filled in, or else an error."""
        return self.of(load_with(self.slug, self.seats or None, options_of(self.options_json)), self.clock)

    def game_under(self, rules_version: int | None) -> Game:
        return _game_of(self, rules_version)


@cache
def _game_of(setup: Setup, rules_version: int | None) -> Game:
    return load_with(setup.slug, setup.seats, json.loads(setup.options_json), rules_version)
