"""Any position of a finished match, without playing it from the start each time."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from showring.errors import ShowringError
from showring.games import State
from showring.games.layout import stopped
from showring.replay import Replay

#: One position in this many is kept, and the others are played out from it.
KEPT_EVERY = 16


class NoSuchPosition(ShowringError):
    """The match has fewer moves, or fewer seats."""


class Timeline:
    """Raises a `ShowringError` for a replay that this Showring's rules can't play through."""

    def __init__(self, replay: Replay) -> None:
        self.replay, self.game = replay, replay.load_game()
        #: The moves made before each position. Moves chosen at once lead to one position.
        self.stops: list[int] = []
        self._kept: list[State] = []
        for step, (made, state) in enumerate(replay.positions()):
            self.stops.append(made)
            if step % KEPT_EVERY == 0:
                self._kept.append(state.clone())
        self.is_cut_short = bool(replay.forfeits) and state.outcome is None

    def stop_at(self, move: int | None) -> int:
        """The moves made in the first position that shows this move. None stands for the end."""
        return self.stops[-1 if move is None else self._step_of(move)]

    def view(self, move: int, seat: int | None) -> Any:
        """What a seat, or with None the public, knew after this many moves."""
        if seat is not None and not 0 <= seat < self.game.seats:
            raise NoSuchPosition(f"this match has seats 0 to {self.game.seats - 1}, so there is no seat {seat}")
        return self._state(move).view(seat)

    def drawing(self, move: int, seat: int | None) -> str:
        return self.drawing_of(move, self.view(move, seat))

    def drawing_of(self, move: int, view: Any) -> str:
        """Where a forfeit ended the match, the last drawing says so, since the rules know nothing of forfeits."""
        drawing = self.game.svg(view)
        if move == self.stops[-1] and self.is_cut_short:
            last = self.replay.forfeits[-1]
            return stopped(drawing, f"Match over: seat {last.seat} {last.cause.in_words}")
        return drawing

    def scores(self, move: int) -> Sequence[float]:
        return self._state(move).scores()

    def _state(self, move: int) -> State:
        step = self._step_of(move)
        state = self._kept[step // KEPT_EVERY].clone()
        for earlier in range(step - step % KEPT_EVERY, step):
            moves = self.replay.moves[self.stops[earlier] : self.stops[earlier + 1]]
            state.apply({move.seat: move.action for move in moves})
        return state

    def _step_of(self, move: int) -> int:
        if not 0 <= move <= self.stops[-1]:
            raise NoSuchPosition(f"this match has {self.stops[-1]} moves, so there is no move {move}")
        return bisect_left(self.stops, move)
