"""Alpha-beta search, deepened a move at a time, for two seats that take turns."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from typing import Generic, Protocol, TypeVar

Position = TypeVar("Position")
Move = TypeVar("Move", bound=Hashable)

DEEPEST = 20


class Rules(Protocol[Position, Move]):
    """A light model of a game. A position never changes, and is seen from the side of the seat to move."""

    def moves(self, position: Position) -> list[Move]:
        """Empty once the game is over."""

    def after(self, position: Position, move: Move) -> Position: ...

    def worth(self, position: Position) -> float:
        """What the seat to move gains by it, and its rival loses."""


class _Spent(Exception):
    """The budget has run out."""


class AlphaBeta(Generic[Position, Move]):
    def __init__(self, rules: Rules[Position, Move], budget: Iterator[int]) -> None:
        """Each position that is tried takes one from the budget."""
        self._rules, self._budget = rules, budget
        #: By the depth left: how often each move has refuted another. The likeliest to do so again is tried first.
        self._refutations: list[dict[Move, int]] = [defaultdict(int) for _ in range(DEEPEST)]

    def best_move(self, position: Position, moves: Sequence[Move]) -> Move:
        """Of equal moves, the first."""
        rules, best = self._rules, moves[0]
        worths = {move: -rules.worth(rules.after(position, move)) for move in moves}
        with suppress(_Spent):
            for depth in range(1, DEEPEST):
                # The best so far goes first, so a search that is cut short can only improve on it.
                ranked = sorted(moves, key=worths.__getitem__, reverse=True)
                best, floor = ranked[0], -math.inf
                for move in ranked:
                    worths[move] = -self._search(rules.after(position, move), depth, -math.inf, -floor)
                    if worths[move] > floor:
                        best, floor = move, worths[move]
                worths[best] = math.inf
        return best

    def _search(self, position: Position, depth: int, floor: float, ceiling: float) -> float:
        if not next(self._budget, 0):
            raise _Spent
        rules, refutations = self._rules, self._refutations[depth]
        if not depth or not (moves := rules.moves(position)):
            return rules.worth(position)
        best = -math.inf
        for move in sorted(moves, key=refutations.__getitem__, reverse=True):
            worth = -self._search(rules.after(position, move), depth - 1, -ceiling, -max(floor, best))
            if worth > best:
                best, best_move = worth, move
                if best >= ceiling:
                    break
        refutations[best_move] += best > floor
        return best
