"""You Reap What You (and others) Sow: price every bean and cup, and spend each turn on what gains most.

One weed in an empty cup ends its hopes of a pure harvest, so a planting turn spreads all that the hand can spare.
"""

from collections import Counter
from collections.abc import Iterator
from math import exp, sqrt

from showring.bot import Turn
from showring.bots.champion.strategy import Strategy, best_action
from showring.games.reap_what_you_sow.beans import BONUS, CROPS, LARVA, SMALLEST_HARVEST, SUCCESSORS, harvest_points
from showring.games.reap_what_you_sow.greedy import likely_beans, points_added
from showring.games.reap_what_you_sow.rules import BAG, CUPS
from showring.games.reap_what_you_sow.view import ReapWhatYouSowView

#: The beans that leave the bag in a circle of the table.
BEANS_A_CIRCLE = 7

#: A gain in points, the action, and the cup and the beans that it uses.
Planting = tuple[float, str, str, int]


class ReapWhatYouSowChampion(Strategy):
    # In points.
    own_bean = 1.7
    weed = 0.24
    larva = 0.63
    #: For ruining one of a rival's clean cups, if it were its last.
    fouling = 0.82
    #: What a rival's points weigh, and the bonus.
    spite = 0.76
    bonus = 5.5
    #: What a sown cup's points weigh, and what each larva in a rival's hand leaves of that.
    survival = 2.7
    larva_risk = 0.33
    #: The cups that come in a circle to a seat that waits, and how far the race for them may swing.
    inflow = 0.073
    swing = 0.016
    #: The chance that a bean in the cup of the crop before is what brings the plot.
    steering = 0.2
    #: The loss from fouling such a cup, and the share of a cup's worth that counts against sowing it.
    heirloom = 4.7
    cup_in_sowing = 0.51

    def choose(self, turn: Turn) -> str:
        farm = _Farm(self, turn.view, turn.seat)
        if turn.view["phase"] == "choose":
            return best_action(turn, lambda _, crop: -farm.threat(CROPS.index(crop)))
        plantings = farm.plantings()
        planting = "plant {3} {1} {2}".format(*plantings[0]) if plantings else "done"
        if turn.view["phase"] == "plant":
            return planting
        worths = {action: farm.worth(*action.split()) for action in turn.legal_actions if action[0] != "p"}
        if plantings:
            worths[planting] = sum(gain for gain, *_ in plantings)
        return max(worths, key=worths.__getitem__)


class _Farm:
    def __init__(self, weights: ReapWhatYouSowChampion, view: ReapWhatYouSowView, seat: int) -> None:
        self.weights, self.view, self.seat, self.crop = weights, view, seat, CROPS[seat]
        self.cups = {name: (p["crop"], likely_beans(p, seat)) for name, p in view["plots"].items() if p["crop"]}
        second_bag = 0 if view["last_bag"] else sum(view["set_aside"].values()) + view["bag"] / 4
        self.circles_left = (view["bag"] / (1 + view["last_bag"]) + second_bag / 2) / BEANS_A_CIRCLE
        self.bean = weights.own_bean * min(1, self.circles_left / 4)
        self.held = [grower["cups"] for grower in view["growers"]]
        self.cup = self._bonus(self.held[seat]) - self._bonus(self.held[seat] - 1)
        self.clean = Counter(crop for crop, beans in self.cups.values() if beans.keys() <= {crop})

    def threat(self, rival: int) -> float:
        return self.view["growers"][rival]["points"] / 10 + self.held[rival]

    def worth(self, verb: str, *words: str) -> float:
        if verb == "collect":
            return sum(map(self._bean_worth, words))
        points = harvest_points(self.crop, self.cups[words[0]][1])
        return points - self.cup if points else -1

    def plantings(self) -> list[Planting]:
        """The handfuls that gain something, best first, with one for a cup at most."""
        hand, chosen = Counter(self.view["hand"]), dict[str, Planting]()
        has_sown = any(crop == self.crop and self._is_ripe(beans) for crop, beans in self.cups.values())
        for gain, kind, name, count in sorted(self._options(), reverse=True):
            sows = self.cups[name][0] == self.crop
            if gain > 0 and name not in chosen and hand[kind] >= count and not (sows and has_sown):
                chosen[name] = gain, kind, name, count
                hand[kind] -= count
                has_sown |= sows
        return list(chosen.values())

    def _is_ripe(self, beans: dict[str, int]) -> bool:
        return harvest_points(self.crop, beans) > max(self.cup, 2)

    def _options(self) -> Iterator[Planting]:
        weights, hand = self.weights, self.view["hand"]
        larvae = sum(grower["shown"].get(LARVA, 0) for grower in self.view["growers"] if grower["crop"] != self.crop)
        survival = weights.survival * weights.larva_risk**larvae
        for name, (crop, beans) in self.cups.items():
            if crop != self.crop:
                yield from ((self._spoiling(crop, beans, kind), kind, name, 1) for kind in hand if kind != crop)
                continue
            for count in range(1, min(hand.get(crop, 0), SMALLEST_HARVEST) + 1):
                gain = points_added(crop, beans, crop, count)
                yield survival * gain - count * self.bean - self.cup * weights.cup_in_sowing, crop, name, count

    def _spoiling(self, crop: str, beans: dict[str, int], kind: str) -> float:
        weights = self.weights
        denied = float(-points_added(crop, beans, kind, 1)) if harvest_points(crop, beans) else 0
        if not denied and beans.keys() <= {crop}:
            denied = weights.fouling / weights.spite / sqrt(self.clean[crop]) * min(1, self.circles_left / 8)
        gain = weights.spite * denied - self._bean_worth(kind)
        if self.crop not in SUCCESSORS[crop]:
            return gain - (kind in SUCCESSORS[crop]) * self.threat(CROPS.index(kind) if kind in CROPS else 0) / 100
        # This plot may be ours next: our own bean draws it, the other successor's loses it, and any other fouls it.
        if kind == self.crop:
            return gain + weights.steering * self.cup * (kind not in beans)
        return gain - (weights.steering * self.cup if kind in SUCCESSORS[crop] else weights.heirloom)

    def _bean_worth(self, kind: str) -> float:
        if kind == BAG:
            return self.bean / len(CROPS) + self.weights.weed
        return self.bean if kind == self.crop else self.weights.larva if kind == LARVA else self.weights.weed

    def _bonus(self, cups: int) -> float:
        weights = self.weights
        spread = 0.3 + weights.swing * sqrt(self.circles_left)
        own = min(cups + weights.inflow * self.circles_left, CUPS)
        rivals = sum(exp((held - own) / spread) for seat, held in enumerate(self.held) if seat != self.seat)
        return weights.bonus * BONUS / (1 + rivals)
