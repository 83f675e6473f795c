"""What one seat's estate will earn, in this round and those to come, less its fees."""

from functools import cache
from itertools import product
from math import prod

from showring.bots.champion.games.yugoslavia.traits import (
    RESTING,
    Market,
    Tiles,
    Traits,
    areas_of,
    crop_traits,
    kinds,
    land_traits,
    set_of,
)
from showring.bots.champion.games.yugoslavia.weights import WEIGHTS
from showring.games.yugoslavia.rules import YugoslaviaState

#: Each soil that a tile may have, with its chance.
Odds = tuple[tuple[str, float], ...]


class Estate:
    """As it stands before this round's planting."""

    def __init__(self, state: YugoslaviaState, seat: int) -> None:
        land = state.land(seat)
        self._land, self._soils, self._crops = set_of(land), list(land.values()), state.all_counters(seat)
        self._bare_soils = [soil for tile, soil in land.items() if tile not in state.fallow]
        self._held_crops = state.counters[seat]
        self._of_land, self._of_crops = cache(self._land_worth), cache(self._crop_worth)
        self._of_likely_crops = cache(self._likely_crop_worth)

    def worth(self, market: Market, won: Tiles = 0, odds: tuple[Odds, ...] = (), crop: str | None = None) -> float:
        """With these tiles, of these soils, and this counter added. The market is what this round will leave."""
        return self._of_land(market, won) + self._of_likely_crops(market.rounds, odds, crop)

    def _land_worth(self, market: Market, won: Tiles) -> float:
        land = self._land | won
        return _later(land_traits(land, market), market.rounds) - len(areas_of(land))

    def _likely_crop_worth(self, rounds: float, odds: tuple[Odds, ...], crop: str | None) -> float:
        return sum(
            prod(chance for _, chance in guess) * self._of_crops(rounds, kinds(*(soil for soil, _ in guess)), crop)
            for guess in product(*odds)
        )

    def _crop_worth(self, rounds: float, soils: tuple[str, ...], crop: str | None) -> float:
        crops = [crop] if crop else []
        harvest = crop_traits(kinds(*self._bare_soils, *soils), kinds(*self._held_crops, *crops))["income"]
        traits = crop_traits(kinds(*self._soils, *soils), kinds(*self._crops, *crops))
        return harvest + _later({**traits, RESTING: harvest}, rounds)


def _later(traits: Traits, rounds: float) -> float:
    if not rounds:
        return 0
    return sum(amount * (WEIGHTS[name][0] + WEIGHTS[name][1] * rounds) for name, amount in traits.items())
