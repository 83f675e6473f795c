"""Farm Feud's board, and the ways across it."""

from collections.abc import Iterator
from functools import lru_cache

from showring.games.grids import Grid

GRID = Grid(7, 7)
CENTRE = GRID.by_name["d4"]

#: A set of squares, as an int with a bit for each.
Squares = int
EVERYWHERE: Squares = (1 << len(GRID.squares)) - 1

_WIDTH = GRID.width
_LEFT_EDGE = sum(1 << square for square in GRID.squares if not square % _WIDTH)
_NOT_LEFT, _NOT_RIGHT = EVERYWHERE & ~_LEFT_EDGE, EVERYWHERE & ~(_LEFT_EDGE << _WIDTH - 1)
#: For each of a horse's steps, its shift and where it may land. Opposite steps are equally far from the two ends.
_STRIDES = [
    (up * _WIDTH + across, landings)
    for up in (-1, 0, 1)
    for across, landings in ((-1, _NOT_RIGHT), (0, EVERYWHERE), (1, _NOT_LEFT))
    if up or across
]
_STEPS = {
    mounted: [[(near, 1 << near) for near in nears] for nears in neighbours]
    for mounted, neighbours in ((False, GRID.beside), (True, GRID.around))
}


@lru_cache(maxsize=4096)
def walk_ends(start: int, open_squares: Squares, mounted: bool, longest: int) -> tuple[tuple[int, ...], ...]:
    """For each distance from 0 to `longest`, where a walk can end that enters no square twice."""
    steps = _STEPS[mounted]
    walks = {(start, open_squares & ~(1 << start))}
    ends: list[tuple[int, ...]] = [(start,)]
    for _ in range(longest - 1):
        walks = {(near, free ^ bit) for at, free in walks for near, bit in steps[at] if free & bit}
        ends.append(tuple(sorted({at for at, _ in walks})))
    # The last step is by far the widest, and needn't remember its way.
    last = {near for at, free in walks for near, bit in steps[at] if free & bit}
    return (*ends, tuple(sorted(last)))


@lru_cache(maxsize=4096)
def quick_reach(start: int, open_squares: Squares) -> tuple[Squares, ...]:
    """For the cards 1 to 5, where a walk on foot ends that never turns back. This lets a few loops pass."""
    open_squares &= ~(1 << start)
    north = south = east = west = 1 << start
    reach = []
    for _ in range(5):
        upright, level = north | south, east | west
        north, south = (north | level) << _WIDTH & open_squares, (south | level) >> _WIDTH & open_squares
        east, west = (east | upright) << 1 & _NOT_LEFT & open_squares, (west | upright) >> 1 & _NOT_RIGHT & open_squares
        reach.append(north | south | east | west)
    return tuple(reach)


def beside(squares: Squares) -> Squares:
    """Every square that shares a side with one of these."""
    return (squares << _WIDTH | squares >> _WIDTH) & EVERYWHERE | squares << 1 & _NOT_LEFT | squares >> 1 & _NOT_RIGHT


@lru_cache(maxsize=4096)
def room(start: int, open_squares: Squares) -> Squares:
    """Every square that a farmer on foot could get to in the end."""
    reached = 1 << start
    while (further := reached | beside(reached) & open_squares) != reached:
        reached = further
    return reached


@lru_cache(maxsize=4096)
def quick_ride(start: int, open_squares: Squares) -> tuple[Squares, ...]:
    """As `quick_reach`, on a horse."""
    open_squares &= ~(1 << start)
    # By direction, the squares that a ride has just entered, and those that it has entered from two directions.
    entered, once, twice = [0] * len(_STRIDES), 1 << start, 0
    reach = []
    for _ in range(5):
        leaving = [twice | once & ~squares for squares in reversed(entered)]
        entered, once, twice = [], 0, 0
        for squares, (stride, landings) in zip(leaving, _STRIDES, strict=True):
            squares = (squares << stride if stride > 0 else squares >> -stride) & landings & open_squares
            entered.append(squares)
            twice |= once & squares
            once |= squares
        reach.append(once)
    return tuple(reach)


@lru_cache(maxsize=4096)
def riding_room(start: int, open_squares: Squares) -> Squares:
    """As `room`, on a horse."""
    reached, before = 1 << start, 0
    while reached != before:
        before, row = reached, reached | reached << 1 & _NOT_LEFT | reached >> 1 & _NOT_RIGHT
        reached |= (row | row << _WIDTH | row >> _WIDTH) & open_squares
    return reached


def each(squares: Squares) -> Iterator[int]:
    while squares:
        yield (squares & -squares).bit_length() - 1
        squares &= squares - 1
