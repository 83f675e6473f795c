"""Parched's tiles, and where the water goes.

The board is a 4x4 grid stood on its corner `a1`, so letters run to the north-east and numbers to the north-west.
A layout names a tile's channels as it lies: `ne-sw` joins two edges, and `ne-se+sw-nw` is two separate channels.
"""

from collections import deque
from collections.abc import Sequence
from functools import lru_cache

from showring.games.grids import Grid

#: The tiles in the box.
TILES = {"straight": 3, "bend": 4, "tee": 4, "double bend": 4, "cross": 1}
#: Each tile in each of its rotations.
LAYOUTS = {
    "straight": ("ne-sw", "se-nw"),
    "bend": ("ne-se", "se-sw", "sw-nw", "ne-nw"),
    "tee": ("ne-se-sw", "se-sw-nw", "ne-sw-nw", "ne-se-nw"),
    "double bend": ("ne-se+sw-nw", "ne-nw+se-sw"),
    "cross": ("ne-se-sw-nw",),
}
TILE_OF = {layout: tile for tile, layouts in LAYOUTS.items() for layout in layouts}
EDGES = {"ne": (1, 0), "se": (0, -1), "sw": (-1, 0), "nw": (0, 1)}

GRID = Grid(4, 4)
SOURCE, GAP = "a1", "d4"
#: By side: the hops, then the coffee.
FIELDS = ("c4", "d3")
SQUARES = tuple(name for name in GRID.names if name not in (SOURCE, GAP, *FIELDS))
PLACE = {name: place for place, name in enumerate(SQUARES)}

#: The layout on each of `SQUARES`.
Board = tuple[str, ...]
#: A square or a field, and the edge by which water comes in.
Inlet = tuple[str, str]

_OPPOSITE = {"ne": "sw", "se": "nw", "sw": "ne", "nw": "se"}
_CROSS = LAYOUTS["cross"][0]


def channels(layout: str) -> list[list[str]]:
    return [channel.split("-") for channel in layout.split("+")]


def with_tile(board: Board, square: str, layout: str) -> Board:
    return (*board[: PLACE[square]], layout, *board[PLACE[square] + 1 :])


def flow(board: Board, springs: Sequence[Inlet] = ()) -> dict[Inlet, int]:
    """Everywhere that the water comes in, with the fewest tiles that it crosses on the way."""
    crossed = dict.fromkeys(springs or _SPRINGS, 0)
    frontier = list(crossed)
    for inlet in frontier:
        if inlet[0] in PLACE:
            for onward in _ONWARD[inlet][board[PLACE[inlet[0]]]]:
                if onward not in crossed:
                    crossed[onward] = crossed[inlet] + 1
                    frontier.append(onward)
    return crossed


def routes(board: Board) -> dict[int, int]:
    """For each side whose field is watered, the tiles on its shortest route."""
    furthest_first = reversed(flow(board).items())
    return {FIELDS.index(square): tiles for (square, _), tiles in furthest_first if square in FIELDS}


@lru_cache(maxsize=4096)
def swaps_needed(board: Board) -> tuple[int, ...]:
    """By side, the fewest tiles that must change to water its field, if any tile could be had."""
    needed: dict[str, int] = {}
    reached: set[Inlet] = set()
    frontier = deque((inlet, 0) for inlet in _SPRINGS)
    while len(needed) < len(FIELDS):
        inlet, swaps = frontier.popleft()
        if inlet[0] in FIELDS:
            needed.setdefault(inlet[0], swaps)
        elif inlet not in reached:
            reached.add(inlet)
            frontier.extendleft([(onward, swaps) for onward in _ONWARD[inlet][board[PLACE[inlet[0]]]]])
            frontier.extend([(onward, swaps + 1) for onward in _ONWARD[inlet][_CROSS]])
    return tuple(needed[field] for field in FIELDS)


@lru_cache(maxsize=4096)
def winning_squares(board: Board, tile: str, side: int) -> tuple[str, ...]:
    """Where this tile could be placed to win for the side."""
    if swaps_needed(board)[side] != 1:
        return ()
    draining = {square for square, _ in flow(board, _DRAINS[side])}
    return tuple(
        square
        for square in dict.fromkeys(square for square, _ in flow(board) if square in draining and square in PLACE)
        if any(winner_of(with_tile(board, square, layout)) == side for layout in LAYOUTS[tile])
    )


def winner_of(board: Board) -> int | None:
    """The side with the shorter route. None if neither field is watered, or both by routes of one length."""
    watered = routes(board)
    shortest = [side for side, tiles in watered.items() if tiles == min(watered.values())]
    return shortest[0] if len(shortest) == 1 else None


def _beyond(square: str, edges: list[str]) -> list[Inlet]:
    """Where water goes that leaves a square by these edges."""
    steps = {edge: GRID.step(GRID.by_name[square], *EDGES[edge]) for edge in edges}
    inlets = [(GRID.names[near], _OPPOSITE[edge]) for edge, near in steps.items() if near is not None]
    return [inlet for inlet in inlets if inlet[0] != SOURCE]


def _outlets(layout: str, edge: str) -> list[str]:
    return [other for channel in channels(layout) if edge in channel for other in channel if other != edge]


_SPRINGS = _beyond(SOURCE, list(EDGES))
#: By side: where water would come in if it ran backwards, from the field.
_DRAINS = [_beyond(field, list(EDGES)) for field in FIELDS]
_ONWARD = {
    (square, edge): {layout: _beyond(square, _outlets(layout, edge)) for layout in TILE_OF}
    for square in SQUARES
    for edge in EDGES
}
