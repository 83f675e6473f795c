"""The gardening beds, and what each crop takes from them and leaves behind."""

from dataclasses import dataclass
from typing import NamedTuple

from showring.games.grids import Grid

GRID = Grid(6, 6)


class Soil(NamedTuple):
    nitrogen: int
    fertilizer: int
    water: int


#: Nutrients are a minimum, and water is exact.
NEEDS = {"root": Soil(2, 2, 2), "legume": Soil(0, 1, 2), "leaf": Soil(3, 1, 3)}
#: Each crop leaves just what the next one needs, but for one water.
LEAVINGS = {"root": Soil(0, 1, 1), "legume": Soil(3, 1, 2), "leaf": Soil(2, 2, 1)}
CROPS = tuple(NEEDS)
YIELD = 3
STARTING_LEVELS = (1, 2, 3)
RESTING_LEVEL = 2
MOST_WATER = 4


@dataclass(frozen=True, slots=True)
class Bed:
    """With a `reservoir` of that capacity on it, the bed's water is what the reservoir has left to give this year."""

    soil: Soil
    owner: int | None = None
    crop: str | None = None
    protected: bool = False
    reservoir: int = 0

    def shortfall(self, crop: str) -> tuple[int, int]:
        """The nitrogen and the fertilizer that must be added before this crop can be sown."""
        needs = NEEDS[crop]
        return max(needs.nitrogen - self.soil.nitrogen, 0), max(needs.fertilizer - self.soil.fertilizer, 0)

    def sown(self, seat: int, crop: str) -> "Bed":
        nitrogen, fertilizer = self.shortfall(crop)
        return Bed(Soil(self.soil.nitrogen + nitrogen, self.soil.fertilizer + fertilizer, self.soil.water), seat, crop)

    def with_water(self, water: int) -> "Bed":
        soil = Soil(self.soil.nitrogen, self.soil.fertilizer, water)
        return Bed(soil, self.owner, self.crop, self.protected, self.reservoir)

    def after_rain(self, rain: int) -> "Bed":
        return self.with_water(self.reservoir or min(max(self.soil.water + rain, 0), MOST_WATER))

    @property
    def thrives(self) -> bool:
        """Sowing saw to the nutrients, so only the water can be wrong."""
        return self.crop is not None and self.soil.water == NEEDS[self.crop].water

    def after_harvest(self) -> "Bed":
        if self.reservoir:
            return self.with_water(0)
        if self.crop:
            return Bed(LEAVINGS[self.crop], self.owner)
        rested = [level + (level < RESTING_LEVEL) - (level > RESTING_LEVEL) for level in self.soil]
        return Bed(Soil(*rested), self.owner)
