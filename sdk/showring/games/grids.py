"""Boards of squares."""

from collections.abc import Callable, Iterable, Sequence
from string import ascii_lowercase

SIDEWAYS = ((0, 1), (1, 0), (0, -1), (-1, 0))
DIAGONALS = ((1, 1), (1, -1), (-1, -1), (-1, 1))


class Grid:
    """A rectangle of squares, numbered row by row from `a1` at the bottom left. It never changes."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.squares = range(width * height)
        self.names = tuple(f"{ascii_lowercase[square % width]}{square // width + 1}" for square in self.squares)
        self.by_name = {name: square for square, name in enumerate(self.names)}
        #: For each square, those that share a side with it, and those that share a side or a corner.
        self.beside = self._neighbours(SIDEWAYS)
        self.around = self._neighbours(SIDEWAYS + DIAGONALS)

    def __copy__(self) -> "Grid":
        return self

    def place(self, square: int) -> tuple[int, int]:
        """The column and the row, both from 0."""
        return square % self.width, square // self.width

    def step(self, square: int, across: int, up: int) -> int | None:
        """The square this far away, or None off the board."""
        column, row = self.place(square)
        column, row = column + across, row + up
        return row * self.width + column if 0 <= column < self.width and 0 <= row < self.height else None

    def text(self, cell: Callable[[int], str]) -> str:
        """The board for a terminal, with its column letters and row numbers."""
        cells = [cell(square) for square in self.squares]
        width = max(map(len, cells))
        rows = [(str(row + 1), cells[row * self.width : (row + 1) * self.width]) for row in range(self.height)]
        lines = [*reversed(rows), ("", list(ascii_lowercase[: self.width]))]
        return "\n".join(f"{label:>2}  {' '.join(c.ljust(width) for c in row)}".rstrip() for label, row in lines)

    def _neighbours(self, steps: Sequence[tuple[int, int]]) -> tuple[tuple[int, ...], ...]:
        return tuple(
            tuple(near for step in steps if (near := self.step(square, *step)) is not None) for square in self.squares
        )


def reachable(starts: Iterable[int], neighbours: Sequence[Sequence[int]], is_open: Callable[[int], bool]) -> set[int]:
    """The starts, and every place that open neighbours lead to from them."""
    reached = set(starts)
    frontier = list(reached)
    while frontier:
        for near in neighbours[frontier.pop()]:
            if near not in reached and is_open(near):
                reached.add(near)
                frontier.append(near)
    return reached
