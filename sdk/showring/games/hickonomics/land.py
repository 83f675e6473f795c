"""A seat's land: what may grow where, and what it yields."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from showring.games.grids import Grid
from showring.games.hickonomics.components import CROPS, FERTILIZER, FREE, GRAPES, RAIN, STUMP, VARMITS

GRID = Grid(3, 4)
ROT = 2

ROW = tuple(tuple(other for other in GRID.squares if other // 3 == plot // 3) for plot in GRID.squares)
BELOW_AND_ABOVE = tuple(tuple(sorted(set(GRID.beside[plot]) - set(ROW[plot]))) for plot in GRID.squares)
#: The plots that a card reaches from each plot.
REACH = {FERTILIZER: ROW, RAIN: GRID.beside, FREE: GRID.beside, VARMITS: BELOW_AND_ABOVE, STUMP: BELOW_AND_ABOVE}


@dataclass(frozen=True, slots=True)
class Planting:
    card: str
    by: int
    turn: int
    #: A crop that is lost, or a pest that has fed. It stays in sight until the land is cleared.
    spent: bool = False


Land = dict[int, Planting]


def own_crop(land: Land, owner: int, plot: int) -> str | None:
    """The crop that the owner has planted in this plot's row."""
    for near in ROW[plot]:
        if near in land and land[near].by == owner and land[near].card in CROPS:
            return land[near].card
    return None


def spend(land: Land, plot: int) -> None:
    land[plot] = replace(land[plot], spent=True)


def wither_strays(land: Land, owner: int) -> None:
    """A row bears one crop: its owner's, or else the first that a neighbour planted."""
    for plot, planting in land.items():
        if planting.by != owner and planting.card in CROPS:
            crops = [land[near] for near in ROW[plot] if near in land and land[near].card in CROPS]
            if planting.card != min(crops, key=lambda crop: (crop.by != owner, crop.turn)).card:
                spend(land, plot)


def hungry_pests(land: Land) -> list[int]:
    return sorted(plot for plot, planting in land.items() if planting.card in (FREE, VARMITS) and not planting.spent)


def prey(land: Land, pest: int) -> list[int]:
    reach = REACH[land[pest].card][pest]
    return sorted(plot for plot in reach if plot in land and land[plot].card in CROPS and not land[plot].spent)


def yields(land: Land, owner: int, season: str) -> Iterator[tuple[int, int]]:
    """For each card that counts at the harvest, who gets it and its points."""
    for plot, planting in land.items():
        if planting.card == GRAPES:
            points = -ROT
        elif planting.card in CROPS and not planting.spent:
            bumpers = len(_reaching(land, plot, FERTILIZER)) + len(_reaching(land, plot, RAIN))
            points = CROPS[planting.card][season] + bumpers
        else:
            continue
        stumps = _reaching(land, plot, STUMP)
        yield (stumps[0].by if stumps else owner), points


def _reaching(land: Land, plot: int, card: str) -> list[Planting]:
    return [land[near] for near in REACH[card][plot] if near in land and land[near].card == card]
