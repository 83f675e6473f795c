"""Hick'onomics: sell cards at the Swap Meet, since summer refills the hand, and bid by playing the markets out."""

from collections.abc import Sequence
from functools import cache
from random import Random

from showring.bot import Turn
from showring.bots.champion.playouts import best_by_playouts
from showring.bots.champion.strategy import Strategy, best_action
from showring.games.hickonomics.farm import JUG, POINTS_FOR_A_JUG
from showring.games.hickonomics.greedy import FOCUS, FRESH_CARD, summer_worth
from showring.games.hickonomics.rules import OWNERS_BONUS
from showring.games.hickonomics.swap_meet import MOST_GOODS
from showring.games.hickonomics.view import HickView

#: A town's value, and its owner.
Town = tuple[int, int | None]


class HickonomicsChampion(Strategy):
    #: In jugs for each point of a town, the most that it bids in spring.
    spring_bid = 0.36
    #: How much a rival's bid in summer may differ from the rule of thumb's.
    doubt = 0.34
    #: In points of harvest: a card from the deck, and a jug that passes from a rival.
    fresh_card = 0.98
    jug = 4.3

    def choose(self, turn: Turn) -> str:
        view: HickView = turn.view
        if view["phase"] == "bid" and view["season"] == "spring":
            bid = int(self.spring_bid * view["markets"][view["town"] or ""]["value"])
            return turn.legal_actions[min(bid, len(turn.legal_actions) - 1)]
        if view["phase"] == "bid":
            return self._summer_bid(turn)
        if view["phase"] in ("offer", "ask", "answer"):
            return best_action(turn, lambda *words: self._trading_worth(view, *words))
        return turn.game.rule_of_thumb(view, turn.legal_actions, turn.random)

    def _trading_worth(self, view: HickView, verb: str, *words: str) -> float:
        trade = view["trade"]
        if verb == "accept" and trade:
            return self._gain(trade["asks"], trade["gives"]) - self.fresh_card
        if verb == "ask" and trade:
            asked = max(_price(trade["gives"], view["farms"][trade["partner"]]["jugs"]), 1)
            return words == (JUG,) * asked
        if verb == "offer" and JUG not in words:
            jugs = view["farms"][int(words[0])]["jugs"]
            price = _price(words[1:], jugs)
            return self._gain(words[1:], [JUG] * price) + jugs / 100 if price else -1
        return 0 if verb in ("pass", "decline") else -1

    def _gain(self, given: Sequence[str], received: Sequence[str]) -> float:
        def worth(goods: Sequence[str]) -> float:
            return sum(self.jug if item == JUG else summer_worth([item]) - self.fresh_card for item in goods)

        return worth(received) - worth(given)

    def _summer_bid(self, turn: Turn) -> str:
        view: HickView = turn.view
        jugs, towns = [farm["jugs"] for farm in view["farms"]], view["markets"]
        unsold = [name for name, town in towns.items() if not town["bids"]]
        unsold.sort(key=lambda name: (name == view["town"], towns[name]["value"]), reverse=True)
        to_come = tuple((towns[name]["value"], towns[name]["owner"]) for name in unsold)
        settled = [town for town in towns.values() if town["bids"]]
        points = [sum(town["value"] for town in settled if town["owner"] == seat) for seat in range(len(jugs))]

        def guess() -> list[list[float]]:
            return [[_boldness(turn.random, self.doubt) for _ in jugs] for _ in to_come]

        def play_out(boldness: list[list[float]], bid: int) -> float:
            merits = _play_markets(to_come, jugs[:], points[:], boldness, turn.seat, bid)
            beaten = sum(merit < merits[turn.seat] for merit in merits)
            return beaten + (beaten == len(jugs) - 1) + merits[turn.seat][0] / 10

        enough = max(held for seat, held in enumerate(jugs) if seat != turn.seat) + OWNERS_BONUS + 1
        return (
            f"bid {best_by_playouts(range(min(jugs[turn.seat], enough) + 1), guess, play_out, self.budget(turn, 400))}"
        )


def _price(cards: Sequence[str], purse: int) -> int:
    """The most jugs that the rule of thumb would give for these."""
    return min(int((summer_worth(cards) - FRESH_CARD) / POINTS_FOR_A_JUG), purse, MOST_GOODS)


def _boldness(random: Random, doubt: float) -> float:
    return FOCUS * random.uniform(1 - doubt, 1.4 + doubt / 2)


def _play_markets(
    towns: tuple[Town, ...], jugs: list[int], points: list[int], boldness: list[list[float]], seat: int, first_bid: int
) -> list[tuple[int, int]]:
    """Each seat's points and jugs at the end, if all bid by the rule of thumb but for our first bid."""
    for place, ((value, owner), share) in enumerate(zip(towns, _shares(towns), strict=True)):
        purses = [held + OWNERS_BONUS * (other == owner) for other, held in enumerate(jugs)]
        enough = sorted(purses)[-2] + 1
        bids = [
            min(round(held * share * bold) + purse - held, purse, max(enough, purse - held))
            for held, purse, bold in zip(jugs, purses, boldness[place], strict=True)
        ]
        if not place:
            bids[seat] = first_bid + purses[seat] - jugs[seat]
        if bids.count(best := max(bids)) == 1:
            owner = bids.index(best)
            jugs[owner] = purses[owner] - best
        if owner is not None:
            points[owner] += value
    return list(zip(points, jugs, strict=True))


@cache
def _shares(towns: tuple[Town, ...]) -> list[float]:
    return [value / sum(later for later, _ in towns[place:]) for place, (value, _) in enumerate(towns)]
