"""What a bot author writes against."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from time import monotonic
from typing import Any

import msgspec

from showring.games import Game, Outcome, State
from showring.games.history import Seen
from showring.match import NOTE_LENGTH, Clock


@dataclass(frozen=True, slots=True)
class MatchFacts:
    """What a bot is told of its match."""

    id: int
    game: Game
    seat: int
    #: By seat.
    players: list[str]
    clock: Clock


class Turn:
    """One decision: what the seat can see, what it may do, and how long it has."""

    def __init__(
        self,
        game: Game,
        seat: int,
        view_json: str | bytes,
        legal_actions: Sequence[str],
        seconds: float,
        random: Random,
        history: Sequence[Seen] = (),
    ) -> None:
        self.game = game
        self.seat = seat
        self.legal_actions = list(legal_actions)
        #: Use this for chance, and `showring play --seed` repeats a match exactly.
        self.random = random
        #: All that this seat has witnessed, oldest first.
        self.history = list(history)
        #: What `note` has been given.
        self.noted = ""
        self._view_json = view_json
        self._deadline = monotonic() + seconds

    @cached_property
    def view(self) -> Any:
        """What this seat knows, as JSON data. `showring rules GAME` describes it."""
        return msgspec.json.decode(self._view_json)

    @property
    def time_left(self) -> float:
        """Seconds until the clock runs out: what is left of this decision's time, plus the whole bank."""
        return max(0.0, self._deadline - monotonic())

    def note(self, text: object) -> None:
        """Keep a line beside this move in the replay, for the bot's owner alone."""
        lines = f"{self.noted}\n{text}" if self.noted else str(text)
        self.noted = lines[:NOTE_LENGTH].encode(errors="replace").decode()

    def sample_state(self) -> State:
        """A full state that fits the view, to try moves on. Each call guesses the secrets afresh."""
        return self.game.sample_state(self.view, seed=self.random.getrandbits(64))


def view_json_of(turn: Turn) -> str:
    """For a proxy, which passes the view on without reading it."""
    return turn._view_json if isinstance(turn._view_json, str) else turn._view_json.decode()


class Bot(ABC):
    """A player. One instance plays one seat of one match; after a restart it may begin mid-match."""

    def on_match_start(self, match: MatchFacts) -> None:  # noqa: B027
        """Called before the first `act`, on that turn's clock."""

    @abstractmethod
    def act(self, turn: Turn) -> str:
        """Choose one of `turn.legal_actions`."""

    def on_match_end(self, outcome: Outcome | None) -> None:  # noqa: B027
        """Called on no clock, even after a forfeit. The outcome of a void match is None."""
