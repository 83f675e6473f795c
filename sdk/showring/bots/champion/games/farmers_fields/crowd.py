"""Where the rivals will reach this round, if each picks one of the regions that look best given the others' picks."""

from collections.abc import Iterable, Mapping, Sequence
from math import exp, log
from operator import itemgetter

from showring.games.farmers_fields.fields import (
    CROPS,
    EMPTY,
    FIELDS,
    REGIONS,
    SIZE,
    STONE,
    Land,
    Region,
    both_have_every_crop,
)

SIZES = sorted(set(SIZE.values()))
#: What a rival is taken to think another crop is worth beside its favourite.
SIDE_CROP = 0.1
#: The chance that is left for each square of a region, before anything is known of the crowd.
FIRST_GUESS = 0.9
#: Regions that a rival is less likely to pick than this are left out.
NEGLIGIBLE = 0.0005

#: By a region's size, a number for each square.
BySize = dict[int, list[float]]

_RIVALS_REGIONS = [(region, itemgetter(*region.squares)) for region in REGIONS.values() if region.size > 1]


class Crowd:
    """Rivals who each take the best of `tries` regions drawn by lot. Each `refine` is a round of fictitious play."""

    def __init__(self, land: Land, fans: Mapping[str, float], tries: int) -> None:
        """`fans` has the number of rivals whose favourite each crop is."""
        self.land, self.fans, self.tries = land, fans, tries
        clear = [(region, under) for region, under in _RIVALS_REGIONS if STONE not in under(land)]
        by_field = [[each for each in clear if each[0].field == field] for field in FIELDS]
        #: The regions that one pick or both are made from, and how many.
        self._pools = [(pool, 1) for pool in by_field] if both_have_every_crop(land) else [(clear, 2)]
        self._passes = 0
        self._sought: BySize = {size: [0.0] * len(land) for size in SIZES}
        #: The chance that no rival takes a square's crop first or contests it.
        self.chances: BySize = {size: [FIRST_GUESS**size] * len(land) for size in SIZES}
        self._still_there = [1.0] * len(land)

    def refine(self) -> None:
        for crop, fans in self.fans.items():
            worth = {**dict.fromkeys(CROPS, SIDE_CROP), crop: 1.0, EMPTY: 0.0, STONE: 0.0}
            gains = expected_gains([worth[letter] for letter in self.land], self.chances)
            for pool, picks in self._pools:
                ranked = sorted(pool, key=lambda each: -sum(each[1](gains[len(each[0].squares)])))
                self._add([region for region, _ in ranked], picks * fans)
        self._passes += 1
        rivals = {size: [count / self._passes for count in sought] for size, sought in self._sought.items()}
        self.chances, self._still_there = chances_among(rivals)

    def log_likelihood(self, after: Land, squares: Iterable[int]) -> float:
        """Of what the harvest left on these squares. No square's fate is taken as nearly sure."""
        stays = [(0.05 + 0.9 * self._still_there[square], after[square] != EMPTY) for square in squares]
        return sum(log(chance if stayed else 1 - chance) for chance, stayed in stays)

    def _add(self, ranked: Sequence[Region], picks: float) -> None:
        for rank, region in enumerate(ranked):
            chance = (1 - rank / len(ranked)) ** self.tries - (1 - (rank + 1) / len(ranked)) ** self.tries
            if chance < NEGLIGIBLE:
                return
            sought = self._sought[region.size]
            for square in region.squares:
                sought[square] += picks * chance


def chances_among(rivals: BySize) -> tuple[BySize, list[float]]:
    """Given the rivals expected on each square: the chances of getting its crop, and that it outlasts them."""
    chances, still_there = {}, [1.0] * len(rivals[SIZES[0]])
    for size, expected in rivals.items():
        chances[size] = [there * exp(-n) for there, n in zip(still_there, expected, strict=True)]
        still_there = [there * (1 - n * exp(-n)) for there, n in zip(still_there, expected, strict=True)]
    return chances, still_there


def expected_gains(worths: Sequence[float], chances: BySize) -> BySize:
    return {size: [worth * chance for worth, chance in zip(worths, chances[size], strict=True)] for size in SIZES}
