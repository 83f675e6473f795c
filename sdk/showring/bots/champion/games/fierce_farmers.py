"""Fierce Farmers: sow only what will bear or pass a rival, and price goods by the beds that they could add.

Beds count only in the year that ends the game, and each takes a seed a year. So seed is saved for the years it can win.
"""

from collections.abc import Sequence
from functools import lru_cache

from showring.bot import Turn
from showring.bots.champion.strategy import Strategy, best_action
from showring.games.auctions import PASS
from showring.games.fierce_farmers.beds import CROPS, GRID, NEEDS, YIELD
from showring.games.fierce_farmers.goods import GOLD, RESERVOIRS, unit_price
from showring.games.fierce_farmers.greedy import Farmer
from showring.games.fierce_farmers.rules import SAFE_YEARS
from showring.games.fierce_farmers.view import FierceFarmersView

#: Seed for each crop, then nitrogen and fertilizer.
SUPPLIES = (*(f"{crop}-seed" for crop in CROPS), "nitrogen", "fertilizer")
#: A bed's worth to a seat, and the nitrogen and fertilizer that it lacks for each crop.
Need = tuple[float, tuple[tuple[int, int], ...]]


class FierceFarmersChampion(Strategy):
    # In gold.
    #: A bed that is sown next year, and the share of that for a free bed, which a rival may take first.
    bed = 6.6
    free_bed = 0.35
    #: What is left over for later years: a seed, a first nutrient, and each further nutrient against the last.
    spare_seed = 0.75
    spare_nutrient = 0.68
    nutrient_glut = 0.33
    reservoir = 11.0
    plague = 0.97
    #: Gold is worth half as much to a seat that has this much.
    riches = 36.0
    #: The share of a lot's worth that it would bid. It never bids more than the worth, or far past a likely rival.
    bid_share = 1.2
    #: For a sowing: beside its own reservoir, and out of reach of a rival's; and for a crop that its water suits.
    watered = 0.21
    dry_land = 0.39
    suited = 0.2
    #: The seeds that it would spend to pass one rival, and to pass all, in a year that may be the last.
    passing = 11.0
    leading = 3.4
    #: It sows for the harvest until it holds this much of a crop.
    barn = 8.9

    def choose(self, turn: Turn) -> str:
        view: FierceFarmersView = turn.view
        if view["unplaced"] or view["phase"] not in ("sow", "claim", "business", "auction"):
            return turn.game.rule_of_thumb(view, turn.legal_actions, turn.random)
        farm = _Farm(self, view, turn.seat)
        if view["phase"] == "auction":
            return farm.bid(turn)
        if view["phase"] == "business":
            return best_action(turn, farm.trade)
        if farm.wants_more_beds():
            return best_action(turn, farm.sowing)
        return max(
            filter(farm.is_worth_its_harvest, turn.legal_actions), key=lambda action: farm.sowing(*action.split())
        )


class _Farm:
    def __init__(self, weights: FierceFarmersChampion, view: FierceFarmersView, seat: int) -> None:
        self.weights, self.view, self.seat, self.farmer = weights, view, seat, Farmer(view)
        self.valley = valley = self.farmer.valley
        self.supplies = tuple(valley.held(seat, goods) for goods in SUPPLIES)
        self.gold = 1 / (1 + valley.held(seat, GOLD) / weights.riches)
        own = [square for square in valley.plots(seat) if not valley.beds[square].crop]
        self.needs = {square: self._need(square, 1) for square in own if view["phase"] != "claim"}
        free = sorted((self._need(square, weights.free_bed), square) for square in valley.plots(None))
        # Rivals take their share of the free beds, the easy ones included.
        self.needs |= {square: need for need, square in free[:: 1 if view["phase"] == "claim" else 2]}

    def _need(self, square: int, worth: float) -> Need:
        return worth, tuple(map(self.valley.beds[square].shortfall, CROPS))

    def wants_more_beds(self) -> bool:
        if self.view["year"] <= SAFE_YEARS:
            return False
        (held, most), *rivals = map(self._beds_in_reach, sorted(range(len(self.valley.stock)), key=self.seat.__ne__))

        def worth(beds: int) -> float:
            passed = [min(max(beds - rival + 1.5, 0), 2.5) / 2.5 for _, rival in rivals]  # their count is a guess
            return self.weights.passing * sum(passed) + self.weights.leading * min(passed) - beds

        return max(range(held, most + 1), key=worth) > held

    def _beds_in_reach(self, seat: int) -> tuple[int, int]:
        """The beds that a seat holds for this year, and those that it would with all that it can sow."""
        valley = self.valley
        held = sum(bed.owner == seat and bool(bed.crop or bed.reservoir) for bed in valley.beds)
        unsown = [square for square in valley.plots(seat) + valley.plots(None) if not valley.beds[square].crop]
        needs = tuple(sorted(self._need(square, 1) for square in unsown))
        return held, held + round(_sown(needs, tuple(valley.held(seat, goods) for goods in SUPPLIES))[0])

    def is_worth_its_harvest(self, action: str) -> bool:
        if action == "done":
            return True
        _, crop, name = action.split()
        square, beds = GRID.by_name[name], self.valley.beds
        growing = sum(bed.crop == crop and bed.owner == self.seat for bed in beds)
        is_wanted = self.valley.held(self.seat, crop) + YIELD * growing < self.weights.barn
        return is_wanted and square in self.farmer.watered and beds[square].soil.water <= NEEDS[crop].water

    def sowing(self, verb: str, crop: str = "", name: str = "") -> float:
        if verb == "done":
            return -100
        weights, square = self.weights, GRID.by_name[name]
        bed, left = self.valley.beds[square], list(self.supplies)
        for place, used in zip((CROPS.index(crop), 3, 4), (1, *bed.shortfall(crop)), strict=True):
            left[place] -= used
        thirst, is_watered = NEEDS[crop].water - bed.soil.water, square in self.farmer.watered
        harvest = weights.watered * is_watered + weights.suited * (thirst > 0 if is_watered else thirst == 0)
        harvest += weights.dry_land * (square not in self.farmer.floodable)
        return harvest + self._worth(tuple(left), without=square)

    def trade(self, verb: str, amount: str = "", goods: str = "") -> float:
        if verb != "buy":
            return 100 + int(amount) if verb == "sell" else 0
        price = int(amount) * unit_price(goods)
        gain = self._gain(goods, int(amount)) - self.gold * price
        return gain / price + gain / 100 if gain > 0 else -1

    def bid(self, turn: Turn) -> str:
        goods, amount = self.view["lots"][0]["goods"], self.view["lots"][0]["amount"]
        rivals = [seat for seat in self.view["to_move"] if seat != self.seat]
        if goods in CROPS:
            return f"bid {amount - 2}" if rivals else turn.legal_actions[-1]
        worth = self._gain(goods, amount) / self.gold
        purse = max((self.valley.held(seat, GOLD) for seat in rivals), default=0)
        likely = max((self._likely_bid(seat, goods, amount) for seat in rivals), default=0)
        bid = min(max(round(self.weights.bid_share * worth), likely + 1), purse + 1, likely + 2, int(worth))
        return turn.legal_actions[min(bid, len(turn.legal_actions) - 1)] if bid > 0 else PASS

    def _likely_bid(self, rival: int, goods: str, amount: int) -> int:
        view = self.view.copy()
        view["seat"] = rival
        return min(Farmer(view).offer(goods, amount), self.valley.held(rival, GOLD))

    def _gain(self, goods: str, amount: int) -> float:
        if goods in RESERVOIRS:
            return self.weights.reservoir
        if goods not in SUPPLIES:
            return self.weights.plague * amount * (1 if goods.endswith("plague") else 0.2)
        more = tuple(held + amount * (kind == goods) for kind, held in zip(SUPPLIES, self.supplies, strict=True))
        return self._worth(more) - self._worth(self.supplies)

    def _worth(self, supplies: tuple[int, ...], without: int | None = None) -> float:
        weights = self.weights
        needs = tuple(sorted(need for square, need in self.needs.items() if square != without))
        beds, (*seeds, nitrogen, fertilizer) = _sown(needs, supplies)
        spare = weights.spare_seed * sum(seeds)
        spare += weights.spare_nutrient * sum(_dwindling(n, weights.nutrient_glut) for n in (nitrogen, fertilizer))
        return weights.bed * beds + spare


def _dwindling(count: int, ratio: float) -> float:
    return sum(min(ratio, 1) ** place for place in range(count))


@lru_cache(maxsize=4096)
def _sown(needs: tuple[Need, ...], supplies: tuple[int, ...]) -> tuple[float, Sequence[int]]:
    """The beds that these supplies would cover, and what is left. Legumes grow anywhere, so they go last."""
    left, beds, worth = list(supplies), set(), 0.0
    sowings = [
        (sum(short) + (crop == CROPS.index("legume")) / 2 - 4 * bed_worth, bed, crop, *short)
        for bed, (bed_worth, shortfalls) in enumerate(needs)
        for crop, short in enumerate(shortfalls)
        if supplies[crop]
    ]
    for _, bed, crop, nitrogen, fertilizer in sorted(sowings):
        if bed not in beds and left[crop] and left[3] >= nitrogen and left[4] >= fertilizer:
            left[crop], left[3], left[4] = left[crop] - 1, left[3] - nitrogen, left[4] - fertilizer
            beds.add(bed)
            worth += needs[bed][0]
    return worth, left
