"""The rule of thumb: sow every bed that the seed stretches to, near your own water, and turn crops into more seed."""

from collections.abc import Sequence
from itertools import product
from random import Random

from showring.games.auctions import PASS
from showring.games.fierce_farmers.beds import CROPS, GRID, NEEDS, Bed
from showring.games.fierce_farmers.goods import GOLD, RESERVOIRS, unit_price
from showring.games.fierce_farmers.outlook import WORTH
from showring.games.fierce_farmers.view import FierceFarmersView, valley_of

#: The nutrients worth keeping in store, and the seeds beyond one for each bed held.
NUTRIENT_STORE = {"nitrogen": 5, "fertilizer": 3}
SPARE_SEEDS = 10
BID_SHARE = 0.65


def choose(view: FierceFarmersView, legal_actions: Sequence[str], random: Random) -> str:
    farmer = Farmer(view)
    if PASS in legal_actions:
        return farmer.bid(view["lots"][0]["goods"], view["lots"][0]["amount"], legal_actions, random)
    return max(legal_actions, key=lambda action: farmer.gain(action) + random.random() / 100)


class Farmer:
    def __init__(self, view: FierceFarmersView) -> None:
        self.valley, self.seat = valley_of(view), view["to_move"][0] if view["seat"] is None else view["seat"]
        sources = [(square, bed.owner) for square, bed in enumerate(self.valley.beds) if bed.reservoir]
        self.watered = {near for square, owner in sources if owner == self.seat for near in GRID.around[square]}
        self.floodable = {near for square, owner in sources if owner != self.seat for near in GRID.around[square]}

    def gain(self, action: str) -> float:
        beds, at = self.valley.beds, GRID.by_name
        match action.split():
            case ["place", name]:
                return sum(self._room_for_water(near) for near in GRID.around[at[name]])
            case ["reserve" | "protect", name]:
                return 2 + self._shelter(at[name])
            case ["sow", crop, name]:
                # Legumes grow anywhere, so their seed is kept for the beds where nothing else will.
                return 9 + self._shelter(at[name]) - sum(beds[at[name]].shortfall(crop)) - (crop == "legume") / 2
            case ["plague", name]:
                return 9 + sum(bed.owner == beds[at[name]].owner for bed in beds) - 5 * (at[name] in self.watered)
            case ["rain", card]:
                return self._expected_harvest(int(card))
            case ["irrigate", name, amount, *_]:
                return self._irrigation(beds[at[name]], int(amount))
            case ["sell", amount, _]:
                return 100 + int(amount)
            case ["buy", amount, goods]:
                return self._worth(goods, int(amount)) - int(amount) * unit_price(goods) - 0.05
        return 0

    def bid(self, goods: str, amount: int, legal_actions: Sequence[str], random: Random) -> str:
        if goods in CROPS:
            rivals = [stock for seat, stock in enumerate(self.valley.stock) if seat != self.seat]
            contested = any(stock.get(goods, 0) >= amount for stock in rivals)
            return legal_actions[max(amount - random.randrange(2), 1) if contested else -1]
        return legal_actions[min(self.offer(goods, amount), len(legal_actions) - 1)]

    def offer(self, goods: str, amount: int) -> int:
        """What it would bid for an offering, if it had the gold."""
        return round(BID_SHARE * self._worth(goods, amount))

    def _room_for_water(self, square: int) -> float:
        bed = self.valley.beds[square]
        return 0 if bed.reservoir or square in self.watered else 1 - (square in self.floodable) / 2

    def _shelter(self, square: int) -> int:
        return (square in self.watered) - (square in self.floodable)

    def _expected_harvest(self, card: int) -> float:
        """How many beds would bear, if the rivals chose their rain cards at random."""
        rains = [card + sum(others) for others in product((-1, 0, 1), repeat=len(self.valley.stock) - 1)]
        bearing = 0
        for square in set(self.valley.plots(self.seat)) - self.floodable:
            if crop := (bed := self.valley.beds[square]).crop:
                thirst = NEEDS[crop].water - bed.soil.water
                bearing += sum(rain <= thirst if square in self.watered else rain == thirst for rain in rains)
        return bearing / len(rains)

    def _irrigation(self, bed: Bed, amount: int) -> float:
        """Water our crops exactly, then drown any of a rival's that could still bear."""
        if not bed.crop:
            return -1
        thirst = NEEDS[bed.crop].water - bed.soil.water
        if bed.owner == self.seat:
            return 20 - amount if amount == thirst else -1
        return 10 - amount if amount == thirst + 1 else -1

    def _worth(self, goods: str, amount: int) -> float:
        if goods in NUTRIENT_STORE:
            amount = min(amount, NUTRIENT_STORE[goods] - self.valley.held(self.seat, goods))
        elif goods.endswith("seed"):
            seeds = sum(self.valley.held(self.seat, f"{crop}-seed") for crop in CROPS)
            amount = min(amount, len(self.valley.plots(self.seat)) + SPARE_SEEDS - seeds)
        elif goods not in RESERVOIRS and self.valley.held(self.seat, GOLD) > 15:
            return 1.2 * amount  # gold lying idle may as well go on plagues and pesticides
        return WORTH[goods] * max(amount, 0)
