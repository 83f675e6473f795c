"""The two fields, and every region that can be picked in them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from showring.games.grids import Grid
from showring.games.rng import Rng

CROPS = {"L": "leek", "C": "carrot", "R": "radish"}
STONE, EMPTY = "#", "."
#: Each shape as it lies, top row first.
SHAPES = {
    "single": ("x",),
    "across": ("xx",),
    "down": ("x", "x"),
    "line": ("xxx",),
    "ell": ("x.", "xx"),
    "square": ("xx", "xx"),
    "tee": ("xxx", ".x."),
    "plus": (".x.", "xxx", ".x."),
    "cup": ("x.x", "xxx"),
}
SIZE = {shape: "".join(rows).count("x") for shape, rows in SHAPES.items()}

#: A letter for each square of both fields, the large one first.
Land = str


@dataclass(frozen=True, slots=True)
class Field:
    grid: Grid
    #: Where its squares begin in the land.
    first: int
    stones: int
    of_each_crop: int

    def part_of(self, land: Land) -> str:
        return land[self.first : self.first + len(self.grid.squares)]


FIELDS = {
    "large": Field(Grid(13, 9), first=0, stones=12, of_each_crop=35),
    "small": Field(Grid(7, 9), first=13 * 9, stones=6, of_each_crop=19),
}


@dataclass(frozen=True, slots=True)
class Region:
    shape: str
    field: str
    squares: tuple[int, ...]

    @property
    def size(self) -> int:
        return len(self.squares)


def sown(rng: Rng) -> Land:
    mixes = (STONE * field.stones + "".join(CROPS) * field.of_each_crop for field in FIELDS.values())
    return "".join(square for mix in mixes for square in rng.shuffled(mix))


@lru_cache(maxsize=256)
def both_have_every_crop(land: Land) -> bool:
    return all(crop in field.part_of(land) for field in FIELDS.values() for crop in CROPS)


def rows_of(land: Land) -> dict[str, list[str]]:
    return {name: [land[start : start + FIELDS[name].grid.width] for start in _ROW_STARTS[name]] for name in FIELDS}


def land_of(rows: Mapping[str, Sequence[str]]) -> Land:
    return "".join(row for name in FIELDS for row in rows[name])


def cells(shape: str) -> list[tuple[int, int]]:
    """A shape's squares, as steps across and up from the bottom left corner of the box around it."""
    rows = reversed(SHAPES[shape])
    return [(across, up) for up, row in enumerate(rows) for across, mark in enumerate(row) if mark == "x"]


@cache
def picks(shape: str, field: str) -> tuple[str, ...]:
    """The actions that put this shape in this field."""
    return tuple(action for action, region in REGIONS.items() if (region.shape, region.field) == (shape, field))


def squares_under(actions: Iterable[str]) -> list[int]:
    return [square for action in actions if action in REGIONS for square in REGIONS[action].squares]


def _regions(shape: str, name: str) -> Iterator[tuple[str, Region]]:
    field, steps = FIELDS[name], cells(shape)
    for corner in field.grid.squares:
        squares = [field.first + square for step in steps if (square := field.grid.step(corner, *step)) is not None]
        if len(squares) == len(steps):
            yield f"{shape} {name} {field.grid.names[corner]}", Region(shape, name, tuple(squares))


#: By the action that picks it.
REGIONS = {action: region for shape in SHAPES for name in FIELDS for action, region in _regions(shape, name)}
_ROW_STARTS = {
    name: range(field.first, field.first + len(field.grid.squares), field.grid.width) for name, field in FIELDS.items()
}
