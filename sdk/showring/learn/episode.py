"""A match in numbers, as both environments play it."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from showring.games import Game
from showring.games.encoding import LARGEST
from showring.learn.policy import encoding_of
from showring.learn.rewards import rewards_of
from showring.match import Cause, Clock, Match

RENDER_MODES = ["ansi", "human"]


def view_space(game: Game) -> spaces.Space[Any]:
    return spaces.Box(-LARGEST, LARGEST, (encoding_of(game).size,), np.float32)


def check_render_mode(mode: str | None) -> None:
    if mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode must be one of {RENDER_MODES}, not {mode!r}")


class Episode:
    def __init__(self, game: Game, random: np.random.Generator) -> None:
        self.match = Match(game, int(random.integers(1 << 62)), Clock())
        self._encoding = encoding_of(game)

    def features(self, seat: int) -> NDArray[np.float32]:
        return np.frombuffer(self._encoding.features(self.match.state.view(seat), seat), np.float32)

    def mask(self, seat: int) -> NDArray[np.int8]:
        mask = np.zeros(len(self._encoding.actions), np.int8)
        if seat in self.match.waiting:
            mask[[self._encoding.numbers[action] for action in self.match.state.legal_actions(seat)]] = 1
        return mask

    def choose(self, seat: int, number: Any) -> dict[str, str]:
        """Play an action. An illegal one forfeits the seat, unless the game has its own rule, and the info says why."""
        if not 0 <= number < len(self._encoding.actions):
            raise ValueError(f"there is no action {number}: they run from 0 to {len(self._encoding.actions) - 1}")
        is_forgiven = self.match.state.missed_action(seat) is not None
        refusal = self.match.answer(seat, self._encoding.actions[int(number)], 0)
        if refusal and not is_forgiven:
            self.match.forfeit(seat, Cause.ILLEGAL)
        return {"illegal": refusal} if refusal else {}

    def rewards(self) -> list[float]:
        match = self.match
        return rewards_of(match.game, match.outcome, match.forfeits) if match.outcome else [0.0] * match.game.seats

    def render(self, seat: int | None, mode: str | None) -> str | None:
        text = self.match.game.text(self.match.state.view(seat))
        if mode == "human":
            print(text)
        return text if mode == "ansi" else None
