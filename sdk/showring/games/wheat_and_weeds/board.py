"""The board's geometry. A set of hexes is an int with a bit for each, so one operation applies a rule to them all."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import compress

from showring.games.hexes import HexGrid

Hexes = int

WIDTH, HEIGHT = 15, 12
GRID = HexGrid.rectangle(WIDTH, HEIGHT)
BY_NAME: dict[str, Hexes] = {name: 1 << spot for name, spot in GRID.by_name.items()}
EVERYWHERE: Hexes = (1 << len(GRID.hexes)) - 1
#: By seat, clockwise from the bottom left.
CORNER_NAMES = ("a1", "a12", "o12", "o1")
CORNERS = tuple(BY_NAME[name] for name in CORNER_NAMES)
#: Every three hexes that meet at a point, by their names in order.
TRIANGLES: dict[str, Hexes] = {
    f"{GRID.names[first]} {GRID.names[second]} {GRID.names[third]}": 1 << first | 1 << second | 1 << third
    for first in GRID.hexes
    for second in GRID.beside[first]
    for third in GRID.beside[second]
    if first < second < third and third in GRID.beside[first]
}

_BOTTOM_ROW = sum(1 << column * HEIGHT for column in range(WIDTH))
_BELOW_TOP, _ABOVE_BOTTOM = EVERYWHERE & ~(_BOTTOM_ROW << HEIGHT - 1), EVERYWHERE & ~_BOTTOM_ROW
_HIGH_COLUMNS = sum(1 << spot for spot in GRID.hexes if spot // HEIGHT % 2)
_LOW_COLUMNS = EVERYWHERE & ~_HIGH_COLUMNS
#: A move changes one or two seats' tiles, so most questions about the others were answered a moment ago.
_REMEMBERED = 256
_DIGITS_TO_BITS = bytes.maketrans(b"01", b"\0\1")


def beside(hexes: Hexes) -> Hexes:
    """Every hex that touches one of these."""
    up, down = (hexes & _BELOW_TOP) << 1, (hexes & _ABOVE_BOTTOM) >> 1
    level = hexes | up & _HIGH_COLUMNS | down & _LOW_COLUMNS
    return (up | down | level << HEIGHT | level >> HEIGHT) & EVERYWHERE


@lru_cache(maxsize=_REMEMBERED)
def touching(hexes: Hexes) -> tuple[Hexes, Hexes, Hexes, Hexes, Hexes]:
    """At index n, every hex that touches at least n of these. No rule counts past four."""
    up, down = (hexes & _BELOW_TOP) << 1, (hexes & _ABOVE_BOTTOM) >> 1
    slanted = up & _HIGH_COLUMNS | down & _LOW_COLUMNS
    one = two = three = four = 0
    for side in (up, down, hexes << HEIGHT, hexes >> HEIGHT, slanted << HEIGHT, slanted >> HEIGHT):
        one, two, three, four = one | side, two | one & side, three | two & side, four | three & side
    return EVERYWHERE, one & EVERYWHERE, two & EVERYWHERE, three, four


@lru_cache(maxsize=_REMEMBERED)
def joined(start: Hexes, hexes: Hexes) -> Hexes:
    """Those of the hexes that an unbroken chain of them joins to the start."""
    start &= hexes
    while (further := start | beside(start) & hexes) != start:
        start = further
    return start


def names(hexes: Hexes) -> list[str]:
    """The hexes' names, column by column."""
    return list(compress(GRID.names, f"{hexes:b}"[::-1].encode().translate(_DIGITS_TO_BITS))) if hexes else []


def named(hex_names: Iterable[str]) -> Hexes:
    return sum(map(BY_NAME.__getitem__, hex_names))
