"""Farm Feud's rule of thumb.

Keep room to walk, water the land so that it pays for ever, and spend on rifles, with one always in reserve. A farmer
who is losing on land as the turn cap nears goes looking for a duel.
"""

import math
from collections.abc import Sequence
from functools import cache
from random import Random

from showring.games.farm_feud.frontier import CROPS, PRICE, Ditch
from showring.games.farm_feud.rules import TURN_CAP, frontier_of
from showring.games.farm_feud.view import FarmFeudView
from showring.games.farm_feud.walks import CENTRE, GRID, Squares, room, walk_ends

#: What things are worth, in squares of land.
VICTORY, COIN, WINDMILL = 100.0, 0.5, 4.0
#: Until its land is watered, a farmer saves up rather than take fewer squares than this from the rival.
THRIFT = 4
#: The fewest squares that a ditch must water to be worth digging.
GOOD_DITCH = 4
LONGEST = 5
LAST_STAND = TURN_CAP - 40


def choose(view: FarmFeudView, legal_actions: Sequence[str], random: Random) -> str:
    if view["stage"] == "plant":
        return "plant tomato"
    planner = _Planner(view)
    for chore in planner.chores():
        if chore in legal_actions:
            return chore
    if moves := [action for action in legal_actions if action.startswith("move")]:
        return max(moves, key=lambda move: planner.move_worth(move) + random.random() / 10)
    escapes = [action for action in legal_actions if action in ("done", "buy rifle") or action.startswith("shoot")]
    return (escapes or legal_actions)[0]


class _Planner:
    def __init__(self, view: FarmFeudView) -> None:
        (self.seat,) = view["to_move"]
        self.hand, self.frontier = view["hand"], frontier_of(view)
        self.farmer, self.rival = self.frontier.farmers[self.seat], self.frontier.farmers[1 - self.seat]
        self.open_to_us, self.open_to_rival = self.frontier.open_to(self.seat), self.frontier.open_to(1 - self.seat)
        self.purchases = self.farmer.coins // PRICE + self.farmer.items["rifle"]
        has_water = Ditch(self.seat, water=True) in self.frontier.ditches.values()
        self.can_raid = has_water and self.purchases > 1
        owners = [land.owner for land in self.frontier.land.values()]
        self.desperate = view["turn"] > LAST_STAND and owners.count(self.seat) <= owners.count(1 - self.seat)
        self.has_ditch = any(ditch.owner == self.seat for ditch in self.frontier.ditches.values())
        rival_armed = self.rival.coins >= PRICE - 1 or self.rival.items["rifle"] > 0
        self.rival_reach = self.frontier.reach(1 - self.seat, LONGEST) if rival_armed and not self.desperate else ()
        self.ground_lost = cache(lambda square: _cut(self.rival.at, self.open_to_rival, square))

    def chores(self) -> list[str]:
        """What would be worth doing where the farmer stands, best first, whether or not it is legal."""
        beside, chores = GRID.beside[self.farmer.at], ["flood"]
        if self._shot(target := max(beside, key=self._shot)):
            chores += [f"shoot {GRID.names[target]}", "buy rifle"]
        if self._ditch(site := max(beside, key=self._ditch)):
            chores += [f"dig {GRID.names[site]}", "buy shovel"]
        return [*chores, "buy windmill"] if self._windmill(self.farmer.at) else chores

    def move_worth(self, move: str) -> float:
        _, card, name = move.split()
        square = GRID.by_name[name]
        worth = self._work(square) - VICTORY * self._peril(int(card), square)
        if self.desperate:
            worth -= math.dist(GRID.place(square), GRID.place(self.rival.at))
        if self.purchases:
            beside = GRID.beside[square]
            worth += max(self._windmill(square), *map(self._shot, beside), *map(self._ditch, beside))
        return worth

    def _work(self, square: int) -> float:
        land = self.frontier.land.get(square)
        if land is None:
            return 0 if square == CENTRE else 1 + self.ground_lost(square) / 2
        if land.crop and not land.is_finished:
            ripe, coins = CROPS[land.crop]
            return COIN * coins * (land.cubes + 1) / ripe
        return COIN / 2 if land.is_bare or (land.crop and self.frontier.is_watered(square)) else 0

    def _shot(self, square: int) -> float:
        if square == self.rival.at:
            return 3 * VICTORY
        if not self.frontier.is_target(self.seat, square):
            return 0
        harm = WINDMILL if self.frontier.land[square].building else self.ground_lost(square)
        return max(harm, 0.5) if self.can_raid or harm >= THRIFT else 0

    def _windmill(self, square: int) -> float:
        land = self.frontier.land.get(square)
        if self.farmer.items["windmill"] or not land or not (land.barren or land.is_finished):
            return 0
        return 0 if any(self.frontier.is_target(self.seat, near) for near in GRID.beside[square]) else WINDMILL

    def _ditch(self, square: int) -> float:
        if self.has_ditch or not self.farmer.items["windmill"] or self.frontier.why_not_dug(square):
            return 0
        owners = [self.frontier.land[near].owner for near in GRID.around[square] if near in self.frontier.land]
        watered = owners.count(self.seat) - owners.count(1 - self.seat)
        return watered if watered >= GOOD_DITCH and _cut(self.farmer.at, self.open_to_us, square) <= 1 else 0

    def _peril(self, card: int, square: int) -> float:
        """A guess at the chance of being shot here, or stuck here next turn."""
        in_range = sum(any(near in ends for near in GRID.beside[square]) for ends in self.rival_reach)
        reach = walk_ends(square, self.open_to_us, mounted=False, longest=LONGEST)
        kept = list(self.hand)
        kept.remove(card)
        useless = sum(not ends for ends in reach) / LONGEST
        stuck = useless / 20 if any(reach[other] for other in kept) else useless
        return min(1, in_range / 3 + stuck) + sum(kept) / 2000  # long cards are the hard ones to play


def _cut(start: int, open_squares: Squares, closed: int) -> int:
    """How many squares a farmer could no longer get to if one were closed."""
    return room(start, open_squares).bit_count() - room(start, open_squares & ~(1 << closed)).bit_count()
