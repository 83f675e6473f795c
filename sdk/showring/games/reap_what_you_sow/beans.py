"""Beans, the hands and cups that hold them, and what a harvest scores."""

from bisect import bisect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate

from showring.games.grids import Grid
from showring.games.rng import Rng

GRID = Grid(5, 5)
#: Seat 0 grows the first, and so on.
CROPS = ("blueberry", "tomato", "collard", "corn", "eggplant")
SEATS = range(len(CROPS))
LARVA, MULTICOLOURED = "larva", "multicoloured"
BEANS = {**dict.fromkeys(CROPS, 50), LARVA: 5}
#: The rotation: each crop may be followed by the next two in the ring.
SUCCESSORS = {crop: (CROPS[(seat + 1) % 5], CROPS[(seat + 2) % 5]) for seat, crop in enumerate(CROPS)}
SMALLEST_HARVEST = 5
BONUS = 25

#: How many there are of each kind. A kind with none is left out.
Beans = dict[str, int]


@dataclass(frozen=True, slots=True)
class Plot:
    """`crop` is the cup's. With no cup, the plot is infested, or waits for a successor to `follows`."""

    crop: str | None
    #: Each bean and the seat that planted it: None for one that the last harvest left, in full view.
    beans: tuple[tuple[int | None, str], ...] = ()
    follows: str | None = None

    @property
    def contents(self) -> Beans:
        return tally(kind for _, kind in self.beans)


@dataclass(slots=True)
class Grower:
    points: int = 0
    hand: Beans = field(default_factory=dict)
    #: What it alone saw leave the bag, since the bag was filled.
    drawn: Beans = field(default_factory=dict)
    #: What the table saw it take: since it last planted, and before that, less any that may have been harvested.
    shown: Beans = field(default_factory=dict)
    shown_earlier: Beans = field(default_factory=dict)

    def take(self, kind: str, *, openly: bool) -> None:
        add(self.hand, kind)
        add(self.shown if openly else self.drawn, kind)


def harvest_points(crop: str, beans: Mapping[str, int]) -> int:
    pure = beans.get(crop, 0)
    others = sum(beans.values()) - pure
    if LARVA in beans or pure + others < SMALLEST_HARVEST:
        return 0
    if not others:
        return 10
    if pure >= 2 * others:
        return 4
    return 2 if pure > others else 1


def tally(kinds: Iterable[str]) -> Beans:
    beans: Beans = {}
    for kind in kinds:
        beans[kind] = beans.get(kind, 0) + 1
    return beans


def add(beans: Beans, kind: str, count: int = 1) -> None:
    """Add beans, or with a negative count take away as many as there are."""
    beans[kind] = beans.get(kind, 0) + count
    if beans[kind] <= 0:
        del beans[kind]


def in_order(beans: Mapping[str, int]) -> Beans:
    """A copy whose order doesn't tell which kind came first."""
    return {kind: beans[kind] for kind in BEANS if kind in beans}


def describe(beans: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {kind}" for kind, count in beans.items()) or "nothing"


def draw_from(bag: Beans, rng: Rng) -> str:
    kind = list(bag)[bisect(list(accumulate(bag.values())), rng.below(sum(bag.values())))]
    add(bag, kind, -1)
    return kind
