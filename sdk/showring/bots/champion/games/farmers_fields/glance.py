"""Farmer's Fields at the least effort: the best of a few regions, drawn by lot. `search` plays so."""

from collections import defaultdict
from collections.abc import Sequence
from math import exp

from showring.bot import Turn
from showring.bots.champion.games.farmers_fields.crowd import SIZES, chances_among
from showring.bots.champion.strategy import Strategy, within
from showring.games.farmers_fields.fields import CROPS, EMPTY, FIELDS, REGIONS, STONE, Land, Region, land_of
from showring.games.farmers_fields.fields import squares_under as under


class Glance(Strategy):
    """For picks only."""

    #: What its second crop is worth beside its first, and what its third costs.
    second_crop = 0.15
    third_crop = 0.1
    #: A rival is taken to pick a region in proportion to this power of its worth, less a share for each square.
    rivals_focus = 5.0
    rivals_caution = 0.12
    #: Multiplies the rivals that are expected on a square.
    crowd = 1.0
    #: What a crop in the barn weighs when the favourite is chosen.
    loyalty = 1.0
    #: Each worth is raised at random by up to this share, or champions would all collide.
    whim = 0.15

    def choose(self, turn: Turn) -> str:
        view = turn.view
        land, picked = land_of(view["fields"]), under(view["own"]["picks"])
        regions = {action: REGIONS[action] for action in turn.legal_actions[:-1]}
        regions = {action: r for action, r in regions.items() if STONE not in map(land.__getitem__, r.squares)}
        drawn = within(self.budget(turn, 600), turn.random.sample(list(regions), len(regions)))
        regions = {action: regions[action] for action in drawn}
        chances = self._chances(land, {region.field for region in regions.values()}, view["seats"] - 1)
        held = {letter: float(view["own"]["total"][crop]) for letter, crop in CROPS.items()}
        for square in picked:
            if land[square] in held:
                held[land[square]] += 0.6
        best = 0.0, turn.legal_actions[0]
        for favourite in (crop for crop in CROPS if held[crop] >= max(held.values()) - 2):
            third, second = sorted(CROPS.keys() - {favourite}, key=lambda crop: (held[crop], crop))
            worth = {favourite: 1, second: self.second_crop, third: -self.third_crop}
            gains = [0 if square in picked else worth.get(letter, 0) for square, letter in enumerate(land)]
            for action, region in regions.items():
                chance = chances[region.size]
                gain = sum([gains[square] * chance[square] for square in region.squares])
                best = max(
                    best, (self.loyalty * held[favourite] + gain * (1 + self.whim * turn.random.random()), action)
                )
        return best[1]

    def _chances(self, land: Land, fields: set[str], rivals: int) -> dict[int, list[float]]:
        """By a region's size and a square, the chance that no rival takes its crop first or contests it."""
        sought = {size: [0.0] * len(land) for size in SIZES}
        for field in sorted(fields):
            self._add_rivals(sought, land, _REGIONS_IN[field], self.crowd * rivals)
        return chances_among(sought)[0]

    def _add_rivals(self, sought: dict[int, list[float]], land: Land, regions: Sequence[Region], rivals: float) -> None:
        by_letters = defaultdict(list)
        for region in regions:
            by_letters["".join(sorted([land[square] for square in region.squares]))].append(region)
        pulls: dict[str, float] = defaultdict(float)
        for crop in CROPS:
            appeal = {letters: self._appeal(letters, crop) for letters in by_letters}
            total = sum(appeal[letters] * len(alike) for letters, alike in by_letters.items())
            for letters in by_letters if total else ():
                pulls[letters] += rivals / len(CROPS) * appeal[letters] / total
        for letters, pull in pulls.items():
            for region in by_letters[letters] if pull > 0.001 else ():
                for square in region.squares:
                    sought[len(letters)][square] += pull

    def _appeal(self, letters: str, crop: str) -> float:
        if STONE in letters:
            return 0
        worth = 0.8 * letters.count(crop) + 0.2 * (len(letters) - letters.count(EMPTY))
        return float((worth * exp(-2 * self.rivals_caution * len(letters))) ** self.rivals_focus)


_REGIONS_IN = {field: [r for r in REGIONS.values() if r.field == field and r.size > 1] for field in FIELDS}
