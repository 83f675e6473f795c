"""The traits of an estate at the start of a round, from which its earnings to the end of the game are estimated."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from showring.games.yugoslavia.land import GRID, GROWS_ON, INCOME

#: A set of tiles, as an int with a bit for each.
Tiles = int
#: Soils or crops, in alphabetical order so that equal holdings share their place in a cache.
Kinds = tuple[str, ...]
Traits = Mapping[str, float]

#: The trait for the income of the crops that lie face down.
RESTING = "resting income"

EVERYWHERE: Tiles = (1 << len(GRID.squares)) - 1
_LEFT_EDGE: Tiles = sum(1 << row * GRID.width for row in range(GRID.height))
_RIGHT_EDGE: Tiles = _LEFT_EDGE << GRID.width - 1
#: The most that a crop can bring on each soil.
_YIELD = {soil: max(INCOME[crop] for crop in INCOME if soil in GROWS_ON[crop]) for soil in GROWS_ON["wheat"]}
_CHAIN = 3
#: A round sells two tiles, and strands a few more.
_ROUNDS_A_TILE = 0.42
_REMEMBERED = 4096


class Market(NamedTuple):
    """The unclaimed tiles, those of them that can still be sold, and about how many rounds that will take."""

    free: Tiles
    for_sale: Tiles
    rounds: float


@lru_cache(maxsize=_REMEMBERED)
def market_of(free: Tiles) -> Market:
    patches = [patch for patch in areas_of(free) if patch.bit_count() >= _CHAIN]
    return Market(free, sum(patches), sum(1 + _ROUNDS_A_TILE * max(patch.bit_count() - 4, 0) for patch in patches))


def land_traits(land: Tiles, market: Market) -> Traits:
    """How an estate lies: its areas, its room to grow, and the tiles that would join it up."""
    areas, frontier = areas_of(land), _beside(land) & market.for_sale
    touched = bridges = 0
    for area in areas:
        sides = _beside(area) & frontier
        bridges |= touched & sides
        touched |= sides
    joins = len(areas) - len(areas_of(land | bridges))
    return {
        "landless": not land,
        "areas": len(areas),
        "joins by one tile": joins,
        "joins by two tiles": len(areas) - len(areas_of(land | frontier)) - joins,
        "spare bridges": min(max(bridges.bit_count() - joins, 0), 2),
        "frontier": sqrt(frontier.bit_count()),
        "frontier of its own": sqrt((frontier & ~_beside(EVERYWHERE & ~market.free & ~land)).bit_count()),
    }


@lru_cache(maxsize=_REMEMBERED)
def crop_traits(soils: Kinds, crops: Kinds) -> Traits:
    """How an estate's tiles and counters pair off. The best of those left over are the likeliest to be used."""
    idle_soils, idle_crops, income, room = list(soils), [], 0, 0
    for crop in sorted(crops, key=INCOME.__getitem__, reverse=True):
        if soil := next((soil for soil in GROWS_ON[crop] if soil in idle_soils), None):
            idle_soils.remove(soil)
            income += INCOME[crop]
            room += _YIELD[soil] - INCOME[crop]
        else:
            idle_crops.append(crop)
    idle_soils.sort(key=_YIELD.__getitem__, reverse=True)
    traits = {"income": income, "room for better crops": room}
    for kind, idlers in (("tiles", idle_soils), ("counters", idle_crops)):
        traits |= {f"{place} idle {idler}": 1 for place, idler in zip(("first", "second"), idlers, strict=False)}
        traits[f"further idle {kind}"] = len(idlers[2:])
    return traits


@lru_cache(maxsize=_REMEMBERED)
def areas_of(tiles: Tiles) -> tuple[Tiles, ...]:
    if not tiles:
        return ()
    area = tiles & -tiles
    while (wider := area | _beside(area) & tiles) != area:
        area = wider
    return area, *areas_of(tiles ^ area)


def set_of(tiles: Iterable[int]) -> Tiles:
    return sum(1 << tile for tile in tiles)


def kinds(*names: str) -> Kinds:
    return tuple(sorted(names))


def _beside(tiles: Tiles) -> Tiles:
    sideways = (tiles & ~_RIGHT_EDGE) << 1 | (tiles & ~_LEFT_EDGE) >> 1
    return (sideways | tiles << GRID.width | tiles >> GRID.width) & EVERYWHERE
