"""A match that OpenSpiel referees."""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Self, TypedDict

from showring.games.outcome import TURN_CAP_REACHED
from showring.games.rng import Rng
from showring.games.state import State

if TYPE_CHECKING:
    from showring.games.openspiel.game import OpenSpielGame

#: Counting rolls of the dice too. A match that gets this far is drawn.
MOST_MOVES = 2_000
_DRAWS = 1 << 32


class OpenSpielView(TypedDict):
    """`history` holds OpenSpiel's number for every action so far, the dice's among them."""

    seat: int | None
    to_move: list[int]
    board: list[str]
    position: str
    history: list[int]
    scores: list[float]


class OpenSpielState(State):
    actions_are_open = True

    def __init__(self, game: OpenSpielGame, inner: Any, rng: Rng) -> None:
        self.game, self.inner, self.rng = game, inner, rng
        self._go_on()

    def clone(self) -> Self:
        twin = copy(self)
        twin.inner, twin.rng, twin._listed = self.inner.clone(), copy(self.rng), None
        return twin

    def view(self, seat: int | None) -> OpenSpielView:
        position = str(self.inner)
        return {
            "seat": seat,
            "to_move": list(self.to_move),
            "board": self.game.rows(position),
            "position": position,
            "history": self.inner.history(),
            "scores": self.scores(),
        }

    def scores(self) -> list[float]:
        return self.game.by_seat(self.inner.returns())

    def prospects(self) -> list[float]:
        return self.game.chances(self.inner, self.rng) if self.outcome is None else self.game.shares(self.scores())

    def _actions(self, seat: int) -> Sequence[str]:
        numbers = self.inner.legal_actions()
        names = self.game.action_names(self.inner, numbers)
        if len(set(names)) == len(names):
            return names
        times = Counter(names)  # OpenSpiel's names may differ only in case
        return [f"{name} #{number}" if times[name] > 1 else name for name, number in zip(names, numbers, strict=True)]

    def _play(self, actions: Mapping[int, str]) -> None:
        ((seat, action),) = actions.items()
        self.inner.apply_action(self.inner.legal_actions()[self._legal(seat).index(action)])
        self._go_on()

    def _go_on(self) -> None:
        while self.inner.is_chance_node():
            self._roll()
        if self.inner.is_terminal():
            scores = self.scores()
            self._finish(scores, "the game was won" if len(set(scores)) > 1 else "the game was drawn")
        elif self.inner.move_number() >= MOST_MOVES:
            self._finish([0] * self.game.seats, TURN_CAP_REACHED)
        else:
            self.to_move = (self.game.seat_of(self.inner.current_player()),)

    def _roll(self) -> None:
        outcomes, chances = zip(*self.inner.chance_outcomes(), strict=True)
        draw = self.rng.below(_DRAWS) / _DRAWS
        self.inner.apply_action(outcomes[bisect(list(accumulate(chances[:-1])), draw)])
