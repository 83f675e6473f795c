"""Boards of hexes, and how they are drawn."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from string import ascii_lowercase
from typing import Self

from showring.games.svg import FAINT, LINE, Attribute, Canvas

#: The way to each neighbour, in columns across and half hexes up.
_STEPS = ((0, 2), (1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1))
_HALF_HEIGHT = math.sqrt(3) / 2

Point = tuple[float, float]


class HexGrid:
    """Flat-topped hexes in upright columns. It never changes.

    Hexes are numbered column by column from the bottom left. A hex's name is its column's letter and its place in
    that column, counted from the bottom.
    """

    def __init__(self, columns: Sequence[range]) -> None:
        """Each column lists its hexes' heights, in half hexes."""
        self.places = tuple((column, height) for column, heights in enumerate(columns) for height in heights)
        self.hexes = range(len(self.places))
        self.names = tuple(f"{ascii_lowercase[x]}{columns[x].index(y) + 1}" for x, y in self.places)
        self.by_name = {name: spot for spot, name in enumerate(self.names)}
        by_place = {place: spot for spot, place in enumerate(self.places)}
        #: For each hex, its neighbours in rising order.
        self.beside = tuple(
            tuple(sorted(by_place[x + across, y + up] for across, up in _STEPS if (x + across, y + up) in by_place))
            for x, y in self.places
        )
        self._width = len(columns)
        self._top = max(height for _, height in self.places)

    @classmethod
    def rectangle(cls, width: int, height: int) -> Self:
        """Columns of equal length. Every second one, from b, stands half a hex higher."""
        return cls([range(column % 2, 2 * height, 2) for column in range(width)])

    @classmethod
    def hexagon(cls, radius: int) -> Self:
        """A middle hex and this many rings around it."""
        return cls([range(abs(away), 4 * radius + 1 - abs(away), 2) for away in range(-radius, radius + 1)])

    def __copy__(self) -> Self:
        return self

    def distance(self, one: int, other: int) -> int:
        """The fewest steps between two hexes."""
        (x, y), (other_x, other_y) = self.places[one], self.places[other]
        across, up = abs(x - other_x), abs(y - other_y)
        return across + max(0, up - across) // 2

    def text(self, cell: Callable[[int], str]) -> str:
        """The board for a terminal, with its column letters. A line is half a hex high."""
        cells = {place: cell(spot) for spot, place in enumerate(self.places)}
        width = max(map(len, cells.values())) + 1
        lines = [[cells.get((x, y), "") for x in range(self._width)] for y in range(self._top, -1, -1)]
        lines.append(list(ascii_lowercase[: self._width]))
        return "\n".join("".join(word.ljust(width) for word in line).rstrip() for line in lines)

    def size(self, radius: float, margin: float = 0) -> tuple[float, float]:
        """The width and height of the board as it is drawn."""
        return radius * (0.5 + 1.5 * self._width) + 2 * margin, radius * _HALF_HEIGHT * (2 + self._top) + 2 * margin

    def draw(self, picture: Canvas, left: float, top: float, radius: float, fill: Callable[[int], str]) -> list[Point]:
        """Draw the board with each hex's name along its top edge, and return the centre of each hex."""
        centres = [
            (left + radius * (1 + 1.5 * x), top + radius * _HALF_HEIGHT * (1 + self._top - y)) for x, y in self.places
        ]
        for spot, (x, y) in enumerate(centres):
            draw_hex(picture, (x, y), radius, fill(spot), stroke=LINE)
            picture.label(x, y - radius * _HALF_HEIGHT + max(8, picture.smallest), self.names[spot], 9, FAINT)
            picture.round_spot(x, y, radius * _HALF_HEIGHT - 1, self.names[spot])
        return centres


def draw_hex(picture: Canvas, centre: Point, radius: float, fill: str, **more: Attribute) -> None:
    x, y = centre
    picture.add("path", "", d=f"M{x:.1f} {y:.1f}{_outline(radius)}", fill=fill, **more)


@cache
def _outline(radius: float) -> str:
    """The way round a hex from its centre, in the words of an SVG path."""
    across, up = f"{radius / 2:g}", f"{radius * _HALF_HEIGHT:.2f}"
    return f"m-{radius:g} 0l{across} -{up}h{radius:g}l{across} {up}l-{across} {up}h-{radius:g}z"
