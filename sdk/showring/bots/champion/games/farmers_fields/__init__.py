"""Farmer's Fields: learn from each harvest how the rivals pick, and plan the two picks that should bear most."""

from collections.abc import Iterable, Mapping
from math import exp
from operator import mul

from showring.bot import Turn
from showring.bots.champion.games.farmers_fields.crowd import SIZES, BySize, Crowd, expected_gains
from showring.bots.champion.games.farmers_fields.glance import Glance
from showring.bots.champion.strategy import Strategy
from showring.games.farmers_fields.fields import (
    CROPS,
    FIELDS,
    REGIONS,
    STONE,
    Land,
    both_have_every_crop,
    land_of,
    squares_under,
)
from showring.games.farmers_fields.view import FieldsView

#: The kinds of table that it tells apart, by the regions that a rival compares, from careless to thorough.
TRIES = (6, 25, 100)
PASSES = 6
#: With this effort or less it only glances at the fields.
GLANCING = 0.05
SOWN = sum(field.of_each_crop for field in FIELDS.values())


class FarmersFieldsChampion(Strategy):
    #: What its second crop is worth beside its first, and what its third costs.
    second_crop = 0.12
    third_crop = 0.079
    #: What a fair share of a crop that still grows weighs, beside one in the barn, when the favourite is chosen.
    future = 0.47
    #: Rivals are taken to favour a crop in proportion to how much of it they have taken, plus this.
    even_tastes = 2.9
    #: What one square's fate weighs as evidence. It is under 1, since a region's squares go together.
    credulity = 0.37
    #: Each worth is raised at random by up to this share, or champions would all collide. This is not tuned: self-play
    #: drives it up without end, which doesn't help a champion that is the only one at its table.
    whim = 0.6

    def __init__(self) -> None:
        self._round = 0
        self._crowds: list[Crowd] = []
        #: For each kind of table, the log likelihood of the harvests so far.
        self._evidence = [0.0] * len(TRIES)

    def choose(self, turn: Turn) -> str:
        view = turn.view
        if not view["phase"].endswith("pick"):
            return turn.game.rule_of_thumb(view, turn.legal_actions, turn.random)
        if self.effort <= GLANCING:
            glance = Glance()
            glance.effort = self.effort
            return glance.choose(turn)
        land = land_of(view["fields"])
        taken = {letter: SOWN - land.count(letter) - view["own"]["total"][crop] for letter, crop in CROPS.items()}
        tastes = {crop: count + self.even_tastes for crop, count in taken.items()}
        fans = {crop: (view["seats"] - 1) * taste / sum(tastes.values()) for crop, taste in tastes.items()}
        if self._round != view["round"]:
            self._learn(view, land)
            self._round, self._crowds = view["round"], [Crowd(land, fans, tries) for tries in TRIES]
            for _ in self.budget(turn, PASSES):
                for crowd in self._crowds:
                    crowd.refine()
        return self._best_pick(turn, land, fans, self._chances())

    def beliefs(self) -> list[float]:
        """The chance of each kind of table in `TRIES`."""
        odds = [exp(self.credulity * (evidence - max(self._evidence))) for evidence in self._evidence]
        return [each / sum(odds) for each in odds]

    def _learn(self, view: FieldsView, land: Land) -> None:
        if self._round == view["round"] - 1 and view["own"]:
            own = squares_under(view["own"]["last_picks"])
            for index, crowd in enumerate(self._crowds):
                squares = (square for square, letter in enumerate(crowd.land) if letter in CROPS and square not in own)
                self._evidence[index] += crowd.log_likelihood(land, squares)

    def _chances(self) -> BySize:
        beliefs = self.beliefs()
        return {
            size: [
                sum(map(mul, beliefs, chances))
                for chances in zip(*(crowd.chances[size] for crowd in self._crowds), strict=True)
            ]
            for size in SIZES
        }

    def _best_pick(self, turn: Turn, land: Land, fans: Mapping[str, float], chances: BySize) -> str:
        own = turn.view["own"]
        held, picked = (
            {letter: float(own["total"][crop]) for letter, crop in CROPS.items()},
            squares_under(own["picks"]),
        )
        for square in picked:
            if land[square] in held:
                held[land[square]] += chances[len(picked)][square]
        now, later = _clear(turn.legal_actions[:-1], land), _clear(_second_picks(turn, land), land)
        best = float("-inf"), turn.legal_actions[0]
        for favourite in CROPS:
            third, second = sorted(CROPS.keys() - {favourite}, key=lambda crop: (held[crop], crop))
            worth = {favourite: 1, second: self.second_crop, third: -self.third_crop}
            worths = [0 if square in picked else worth.get(letter, 0) for square, letter in enumerate(land)]
            gains = expected_gains(worths, chances)
            base = sum(worth[crop] * held[crop] for crop in CROPS)
            base += self.future * land.count(favourite) / (1 + fans[favourite])
            seconds = [(_gain(action, gains), REGIONS[action].size) for action in later]
            after = {size: max((gain for gain, other in seconds if other != size), default=0) for size in SIZES}
            for action in now:
                gain = _gain(action, gains) * (1 + self.whim * turn.random.random())
                best = max(best, (base + gain + after[REGIONS[action].size], action))
        return best[1]


def _second_picks(turn: Turn, land: Land) -> list[str]:
    """What it could pick next this round, were it not for the size of this pick."""
    if turn.view["own"]["picks"]:
        return []
    shapes = {REGIONS[action].shape for action in turn.legal_actions[:-1]}
    fields = list(FIELDS)[1:] if both_have_every_crop(land) else FIELDS
    return [action for action, region in REGIONS.items() if region.shape in shapes and region.field in fields]


def _clear(actions: Iterable[str], land: Land) -> list[str]:
    return [action for action in actions if STONE not in map(land.__getitem__, REGIONS[action].squares)]


def _gain(action: str, gains: BySize) -> float:
    squares = REGIONS[action].squares
    return sum(map(gains[len(squares)].__getitem__, squares))
