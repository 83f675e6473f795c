"""The rule of thumb: overgrow what can be overgrown, else spread towards open ground; take cards when hemmed in."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from showring.games.wheat_and_weeds.board import BY_NAME, TRIANGLES, Hexes, beside
from showring.games.wheat_and_weeds.land import RIVALS, Land
from showring.games.wheat_and_weeds.pieces import CROPS
from showring.games.wheat_and_weeds.rules import land_in
from showring.games.wheat_and_weeds.view import WheatAndWeedsView

#: What a rival's lost point is worth, against a point of one's own.
SPITE = 0.35
#: In tiles: what it is worth to touch an empty hex that is new to the field, a rival's tile, and two of one's own.
ELBOW_ROOM, CONTACT, STOUTNESS = 0.08, 0.03, 0.5
#: In points: the actions whose effect the board doesn't show.
HUNCHES = {"draw": 0.5, "pass": 0.0, "done": 0.0, "weed": 0.1}
#: Of the hundreds of places for the patch, this many of the most crowded get a closer look.
PATCHES_WEIGHED = 12


def choose(view: WheatAndWeedsView, legal_actions: Sequence[str], random: Random) -> str:
    if view["phase"] == "choose":
        return max(legal_actions, key=lambda action: CROPS[action.split()[1]].resistance)
    judge = _Judge(view)
    patches = [action for action in legal_actions if action.startswith("place-patch")]
    others = [action for action in legal_actions if not action.startswith("place-patch")]
    patches.sort(key=lambda action: (judge.crowding(action), random.random()))
    return max(others + patches[-PATCHES_WEIGHED:], key=lambda action: (judge.worth(action), random.random()))


class _Judge:
    def __init__(self, view: WheatAndWeedsView) -> None:
        (self.seat,) = view["to_move"]
        self.land = land_in(view)
        self.crop = self.land.crops[self.seat]
        self.weedproof = [farmer["weedproof"] for farmer in view["farmers"]]
        self.points = [farmer["points"] for farmer in view["farmers"]]
        self.rival_tiles = self.land.rival_tiles(self.seat)
        self.fresh_ground = self.land.empty & ~beside(self.land.tiles[self.seat])
        #: Whatever else a seat does, it gives up a turn's growth for it.
        self.turn_of_growth = self.crop.growth * self.crop.score

    def crowding(self, action: str) -> int:
        return (TRIANGLES[action.partition(" ")[2]] & self.rival_tiles).bit_count()

    def worth(self, action: str) -> float:
        verb, _, target = action.partition(" ")
        if verb in HUNCHES:
            return HUNCHES[verb]
        if verb == "fertilizer":
            return self.turn_of_growth + 2 * self.crop.score
        if verb == "dope-dealer":
            return self.land.points(self.seat, weedproof=True) - self.points[self.seat] - 1
        after = replace(self.land, tiles=list(self.land.tiles), supply=list(self.land.supply))
        if verb in ("seed", "grow"):
            return self._worth_of_a_tile(after, BY_NAME[target], is_seed=verb == "seed")
        if verb == "sabotage":
            after.remove(BY_NAME[target])
        elif verb == "place-patch":
            after.put_patch(self.seat, TRIANGLES[target])
        else:
            after.lift_weeds()
        return self._gain(after) - 1

    def _worth_of_a_tile(self, after: Land, spot: Hexes, *, is_seed: bool) -> float:
        overgrown = after.place(self.seat, spot, is_seed=is_seed)
        around = beside(spot)
        position = ELBOW_ROOM * (around & self.fresh_ground).bit_count()
        if is_seed:  # a seed needs room to grow into, not a fight
            position += ELBOW_ROOM * (beside(beside(around)) & self.fresh_ground).bit_count()
        else:
            position += CONTACT * (around & self.rival_tiles).bit_count()
            position += STOUTNESS * ((around & self.land.tiles[self.seat]).bit_count() > 1)
        gain = self._gain(after) if overgrown or self._is_cut_off() else self.crop.score
        return self.turn_of_growth + gain + (position - 1) * self.crop.score

    def _is_cut_off(self) -> bool:
        tiles = self.land.tiles[self.seat].bit_count()
        return self.points[self.seat] < tiles * self.crop.worth(tiles)

    def _gain(self, after: Land) -> float:
        def change(seat: int) -> int:
            untouched = after.tiles[seat] == self.land.tiles[seat] and not self.land.covered[seat]
            return 0 if untouched else after.points(seat, weedproof=self.weedproof[seat]) - self.points[seat]

        return change(self.seat) - SPITE * sum(map(change, RIVALS[self.seat]))
