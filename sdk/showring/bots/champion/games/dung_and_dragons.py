"""Dung & Dragons: waste no card, and shop, which is what brings the inspectors, only with clean stables.

Every rancher works out the same rota from what all can see, so a table of champions needs no talk.
"""

from collections.abc import Iterator
from itertools import combinations

from showring.bot import Turn
from showring.bots.champion.strategy import Strategy, best_action, within
from showring.games.dung_and_dragons.greedy import Rancher
from showring.games.dung_and_dragons.tables import BEST_GRADE, CARDS, FIRST_SHOPPER, OTHER_SHOPPERS
from showring.games.dung_and_dragons.view import DungAndDragonsView


class DungAndDragonsChampion(Strategy):
    #: The least worth for which a card is played: with chips to spare, and out of the reserve.
    worth_playing = 0.033
    worth_the_reserve = 0.22
    #: The chips that the bank should hold before anybody shops.
    reserve = 4.3
    #: A card that is worth more than this isn't fed to a dragon, but the bar rises for three days at a time.
    fodder = 0.16
    impatience = 0.52
    #: The worth of a first haggler, who keeps all that it draws, and the waste that is borne to shop for one more card.
    haggling = 0.56
    haste = 0.022
    #: Against the rule of thumb's worths: a card that moves a grade, a building, a skill, and a stable or dragon.
    modifier = 1.6
    building = 0.84
    skill = 0.57
    livestock = 1.1
    #: The cards that the table keeps in hand, so that there is a choice of what to feed.
    stock = 3.3

    def choose(self, turn: Turn) -> str:
        view: DungAndDragonsView = turn.view
        rancher = _Rancher(view, self, self.budget(turn, 40))
        if view["phase"] == "duty":
            return rancher.duty()
        return best_action(turn, rancher.liking)


class _Rancher(Rancher):
    def __init__(self, view: DungAndDragonsView, weights: DungAndDragonsChampion, budget: Iterator[int]) -> None:
        super().__init__(view)
        self.weights, self.budget, self.funds = weights, budget, self.ranch.bank + self.chips
        self.bar = weights.worth_playing if self.funds >= weights.reserve else weights.worth_the_reserve
        self.sizes = [rancher["cards"] for rancher in view["ranchers"]]
        seats = len(self.sizes)
        self.by_hand = sorted(range(seats), key=lambda seat: (self.sizes[seat], (seat + view["day"]) % seats))

    def duty(self) -> str:
        ranch, seat, weights = self.ranch, self.seat, self.weights
        if any(stable.sick or stable.chips > 2 for stable in ranch.stables) or not ranch.stables[0].dragon:
            return super().duty()
        shoppers = [] if self._is_a_feeding_day() else self._shoppers()
        others = [other for other in self.by_hand if other not in shoppers]
        if seat in others[: min(self.chips, 2)]:
            return "shovel"
        if card := self._best_card():
            return "train" if CARDS[card].kind == "skill" else "build"
        if seat in shoppers:
            return "shop"
        if "kiln" in ranch.buildings and ranch.bank and seat == self.by_hand[-1]:
            return "build"
        # The two fullest hands may feed, but a good hand is kept for as long as it can be.
        is_fodder = self._fed_worth() < weights.fodder + weights.impatience * (self.view["day"] % 3)
        return "feed" if not shoppers and seat in self._feeders() and is_fodder else "coordinate"

    def _best_card(self) -> str | None:
        ranch = self.ranch
        cards = [c for c in self.view["hand"] if ranch.cost(c, self.seat) <= self.funds and ranch.ways_to_play(c)]
        return max((card for card in cards if self.worth(card) >= self.bar), key=self.worth, default=None)

    def _is_a_feeding_day(self) -> bool:
        is_perfect = all(grade == BEST_GRADE for grade in self.view["standing"].values())
        is_short = self.funds < self.weights.reserve and sum(self.sizes) >= self.weights.stock
        return is_short and not is_perfect

    def _feeders(self) -> list[int]:
        has_room = all(stable.capacity > 1 for stable in self.ranch.stables if stable.healthy)
        return self.by_hand[-1 - has_room :]

    def _fed_worth(self) -> float:
        """The best of the cards that a feeding would take."""
        dragons = sum(stable.healthy for stable in self.ranch.stables)
        return max(sorted(map(self.worth, self.view["hand"]))[:dragons], default=1)

    def _shoppers(self) -> list[int]:
        """The crew that wastes the least of what it draws."""
        ranch, seats = self.ranch, len(self.sizes)
        from_the_marker = [(self.view["coordinator"] + step) % seats for step in range(seats)]

        def waste(crew: tuple[int, ...]) -> float:
            drawn, kept = FIRST_SHOPPER[len(crew)]
            kept += "haggling" in ranch.skills[crew[0]]
            takings = [kept, *(OTHER_SHOPPERS[len(crew)][0] for _ in crew[1:])]
            drawn += sum(takings[1:])
            held = sum(min(n, ranch.hand_limit(seat) - self.sizes[seat]) for seat, n in zip(crew, takings, strict=True))
            return 1 - held / drawn - self.weights.haste * held

        sizes = range(1, min(seats - min(self.chips, 2), 4) + 1)
        crews = (crew for size in sizes for crew in combinations(from_the_marker, size))
        return list(min(within(self.budget, crews), key=waste, default=()))

    def worth(self, card: str) -> float:
        hagglers = sum("haggling" in skills for skills in self.ranch.skills)
        weights = self.weights
        by_kind = {"building": weights.building, "skill": weights.skill}.get(CARDS[card].kind, weights.livestock)
        worth = super().worth(card) * (weights.modifier if CARDS[card].modifiers else by_kind)
        return worth + weights.haggling / (1 + hagglers) * (card == "haggling" and worth >= 0)
