"""What is in the box: the four crops and the action cards."""

from dataclasses import dataclass

SEATS = 4
TILES_PER_CROP = 70
WEED_TILES = 20
#: What a covered tile costs its owner, for each seat that the patch covers.
WEED_PENALTY = 3


@dataclass(frozen=True)
class Crop:
    """A crop's card. Each of `bonuses` is a number of tiles on the board that makes every tile worth one more."""

    seeds: int
    growth: int
    resistance: int
    score: int
    bonuses: tuple[int, int, int]

    def worth(self, tiles: int) -> int:
        """The points for each tile, with this many on the board."""
        return self.score + sum(tiles >= threshold for threshold in self.bonuses)


CROPS = {
    "wheat": Crop(seeds=3, growth=1, resistance=4, score=5, bonuses=(25, 30, 35)),
    "oats": Crop(seeds=3, growth=1, resistance=3, score=4, bonuses=(35, 45, 55)),
    "corn": Crop(seeds=2, growth=2, resistance=2, score=3, bonuses=(40, 50, 60)),
    "soy": Crop(seeds=1, growth=3, resistance=2, score=2, bonuses=(50, 60, TILES_PER_CROP)),
}

DECK = {"place-patch": 4, "remove-patch": 3, "dope-dealer": 3, "fertilizer": 6, "sabotage": 4}
