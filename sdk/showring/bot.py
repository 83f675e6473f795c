"""What a bot author writes against."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from random import Random
from time import monotonic
from typing import Any

import msgspec

from showring.games import Game, State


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
    ) -> None:
        self.game = game
        self.seat = seat
        self.legal_actions = list(legal_actions)
        #: Use this for chance, and `showring play --seed` repeats a match exactly.
        self.random = random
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

    def sample_state(self) -> State:
        """A full state that fits the view, to try moves on. Each call guesses the secrets afresh."""
        return self.game.sample_state(self.view, seed=self.random.getrandbits(64))


class Bot(ABC):
    """A player. One instance plays one seat of one match; after a restart it may begin mid-match."""

    @abstractmethod
    def act(self, turn: Turn) -> str:
        """Choose one of `turn.legal_actions`."""
