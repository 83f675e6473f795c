"""Farm Feud's board, and the ways across it."""

from functools import lru_cache

from showring.games.grids import Grid

GRID = Grid(7, 7)
CENTRE = GRID.by_name["d4"]

#: A set of squares, as an int with a bit for each.
Squares = int
EVERYWHERE: Squares = (1 << len(GRID.squares)) - 1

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


def room(start: int, open_squares: Squares) -> Squares:
    """Every square that a farmer on foot could get to in the end."""
    reached, frontier = 1 << start, [start]
    while frontier:
        for near, bit in _STEPS[False][frontier.pop()]:
            if open_squares & bit and not reached & bit:
                reached |= bit
                frontier.append(near)
    return reached
