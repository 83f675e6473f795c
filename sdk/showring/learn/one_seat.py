"""The Gymnasium environment."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from showring.bot import Bot
from showring.games import Game
from showring.games.game import BadSetup
from showring.learn.episode import RENDER_MODES, Episode, check_render_mode, view_space
from showring.learn.policy import encoding_of
from showring.local.arena import Arena
from showring.local.lineup import lined_up
from showring.match import Cause

Rival = str | Callable[[], Bot]
Features = NDArray[np.float32]

_MOST_DEALS = 20


class OneSeat(gymnasium.Env[Features, np.int64]):
    """A step is one of the learner's decisions, and all that the bots do before its next."""

    def __init__(self, game: Game, rivals: Sequence[Rival], seat: int | None, render_mode: str | None) -> None:
        check_render_mode(render_mode)
        if seat not in (None, *range(game.seats)):
            raise BadSetup(f"there is no seat {seat}: they run from 0 to {game.seats - 1}")
        if not rivals:
            raise BadSetup("name at least one bot to play against")
        self.game, self.encoding, self.render_mode = game, encoding_of(game), render_mode
        self.metadata = {"render_modes": RENDER_MODES, "render_fps": 1}
        self.observation_space = view_space(game)
        self.action_space = gymnasium.spaces.Discrete(len(self.encoding.actions))
        self._arena: Arena | None = None
        self._fixed_seat, self._programs = seat, ExitStack()
        named = self._programs.enter_context(lined_up([r for r in rivals if isinstance(r, str)], game, None))
        self._rivals = [named[rival] if isinstance(rival, str) else rival for rival in rivals]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Features, dict[str, Any]]:
        super().reset(seed=seed)
        self._resign()
        random, seats = self.np_random, self.game.seats
        for _ in range(_MOST_DEALS):
            self.seat = int(random.integers(seats)) if self._fixed_seat is None else self._fixed_seat
            self._episode = Episode(self.game, random)
            rivals = [self._rivals[number] for number in random.integers(len(self._rivals), size=seats)]
            self._arena = Arena(self._episode.match, rivals)
            self._arena.play(until=self.seat)
            if not self._episode.match.outcome:
                return self._episode.features(self.seat), self._info()
        raise BadSetup(f"the matches end before the learner's first turn: {self._episode.match.outcome}")

    def step(self, action: np.int64 | int) -> tuple[Features, float, bool, bool, dict[str, Any]]:
        if self._arena is None or self._episode.match.outcome:
            raise gymnasium.error.ResetNeeded("no match is in play; call reset")
        refusal = self._episode.choose(self.seat, action)
        self._arena.play(until=self.seat)
        if self.render_mode == "human":
            self.render()
        reward, is_over = self._episode.rewards()[self.seat], self._episode.match.outcome is not None
        return self._episode.features(self.seat), reward, is_over, False, self._info() | refusal

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now. sb3-contrib looks for this method."""
        return self._episode.mask(self.seat).astype(bool)

    def render(self) -> Any:
        return self._episode.render(self.seat, self.render_mode)

    def close(self) -> None:
        self._resign()
        self._programs.close()

    def _resign(self) -> None:
        """A program plays one match at a time, so one that is left midway must still end."""
        if self._arena and not (match := self._episode.match).outcome:
            for seat in range(self.game.seats):
                if not match.outcome and seat not in match.forfeits:
                    match.forfeit(seat, Cause.AWAY)
            self._arena.play()

    def _info(self) -> dict[str, Any]:
        return {"seat": self.seat, "action_mask": self._episode.mask(self.seat)}
