"""Sow & Grow: play the hand out after each purchase and way of paying, over guesses at the hidden cards.

How many cards a seat spends decides when the deck runs out, and so who gets another turn.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from showring.bot import Turn
from showring.bots.champion.playouts import best_by_playouts
from showring.bots.champion.strategy import Strategy
from showring.games.cards import without
from showring.games.fantaseeds import COBBLE, DECK, HAND_SIZE, ONO, SHOO_VALUE, VALUE
from showring.games.sow_and_grow.rules import LUSH_BONUS, PAIR_BONUS
from showring.games.sow_and_grow.view import SowView

#: Cards by their values alone, in rising order.
Cards = tuple[int, ...]
#: The purchases that are played out, the best in points first.
PURCHASES_WEIGHED = 3
#: By its value, how much a card is missed once it is spent.
_LOSS = (4.0, *(max(value - 5, 0.1) for value in range(1, SHOO_VALUE + 1)))


class Purchase(NamedTuple):
    card: int
    payment: Cards


class SowAndGrowChampion(Strategy):
    #: What the rivals' mean points weigh against its own.
    spite = 4.0
    _payment: Cards = ()

    def choose(self, turn: Turn) -> str:
        view: SowView = turn.view
        hand, bought = _values(view["hand"]), view["turn"]["card"]
        if not bought and ONO in hand and not view["turn"]["ono"]:
            return _action(turn, "plant", ONO)
        if bought and not self._settles(hand, view["turn"]["owed"]):
            payments = _payments(hand, VALUE[bought], view["turn"]["owed"])
            self._payment = self._best(turn, [Purchase(VALUE[bought], payment) for payment in payments]).payment
        if bought:
            card, self._payment = self._payment[0], self._payment[1:]
            return _action(turn, "pay", card)
        card, self._payment = self._best(turn, list(_purchases(hand, _values(view["gardens"][turn.seat]))))
        return _action(turn, "plant", card)

    def _settles(self, hand: Cards, owed: int) -> bool:
        """Whether the payment that was planned is still the one to make."""
        planned = self._payment
        return bool(planned) and not without(planned, hand) and sum(planned[:-1]) < owed <= max(sum(planned), COBBLE)

    def _best(self, turn: Turn, purchases: Sequence[Purchase]) -> Purchase:
        view: SowView = turn.view
        known = [view["hand"] if seat == turn.seat else shown for seat, shown in enumerate(view["shown"])]
        in_play = [view["turn"]["card"]] if view["turn"]["card"] else []
        unseen = list(_values(without(DECK, *known, *view["gardens"], view["discards"], in_play)))
        hands, gardens = list(map(_values, known)), list(map(_values, view["gardens"]))

        def guess() -> tuple[list[Cards], list[int]]:
            deck = turn.random.sample(unseen, len(unseen))
            sizes = zip(hands, view["hand_sizes"], strict=True)
            return [(*hand, *(deck.pop() for _ in range(size - len(hand)))) for hand, size in sizes], deck

        def play_out(guessed: tuple[list[Cards], list[int]], purchase: Purchase) -> float:
            table = _Table(list(guessed[0]), list(guessed[1]), list(gardens))
            table.buy(turn.seat, purchase, is_begun=bool(in_play))
            points = table.play_on(turn.seat)
            return points[turn.seat] - self.spite * (sum(points) - points[turn.seat]) / (len(points) - 1)

        return best_by_playouts(purchases, guess, play_out, self.budget(turn, 300))


class _Table:
    """A light model of a hand, in which every seat buys its dearest card with its cheapest."""

    def __init__(self, hands: list[Cards], deck: list[int], gardens: list[Cards]) -> None:
        self.hands, self.deck, self.gardens = hands, deck, gardens

    def play_on(self, seat: int) -> list[int]:
        hands, deck = self.hands, self.deck
        while deck:
            seat = (seat + 1) % len(hands)
            drawn = [deck.pop() for _ in range(min(HAND_SIZE - len(hands[seat]), len(deck)))]
            hand = hands[seat] = tuple(sorted((*hands[seat], *drawn)))
            if hand and hand[0] == ONO:
                hand = hands[seat] = hand[1:]
                self.gardens[seat] += (ONO,)
            if purchase := _usual_purchase(hand):
                self.buy(seat, purchase)
        sizes = [len(garden) for garden in self.gardens]
        points = [sum(cards) + PAIR_BONUS * (len(cards) - len(set(cards))) for cards in self.gardens]
        points[sizes.index(max(sizes))] += LUSH_BONUS * (sizes.count(max(sizes)) == 1)
        return points

    def buy(self, seat: int, purchase: Purchase, is_begun: bool = False) -> None:
        hand = list(self.hands[seat])
        for card in purchase.payment if is_begun else (purchase.card, *purchase.payment):
            hand.remove(card)
        if purchase.card == SHOO_VALUE and not is_begun:  # the rivals' cards nearly always pay for it
            self.hands[:] = [_less_one(cards, len(self.deck) + sum(cards)) for cards in self.hands]
        self.hands[seat] = tuple(hand)
        self.gardens[seat] += (purchase.card,)


def _less_one(cards: Cards, lot: int) -> Cards:
    place = lot % max(len(cards), 1)
    return cards[:place] + cards[place + 1 :]


@lru_cache(maxsize=16384)
def _usual_purchase(hand: Cards) -> Purchase | None:
    for place in range(len(hand) - 1, -1, -1):
        card, others = hand[place], hand[:place] + hand[place + 1 :]
        if card == SHOO_VALUE:
            return Purchase(card, ())
        if card != ONO and others and sum(others) >= card:
            return Purchase(card, _usual_payment(others, card))
    return None


def _usual_payment(hand: Cards, price: int) -> Cards:
    """The lowest cards that reach the price, less any of those that the highest makes needless."""
    count = next(count for count in range(1, len(hand) + 1) if sum(hand[:count]) >= price)
    return next(hand[first:count] for first in range(count - 1, -1, -1) if sum(hand[first:count]) >= price)


def _purchases(hand: Cards, garden: Cards) -> Iterator[Purchase]:
    def points(card: int) -> int:
        return card + PAIR_BONUS * (garden.count(card) % 2)

    cards = [card for card in set(hand) - {ONO} if card == SHOO_VALUE or _payments(_less(hand, card), card, card)]
    for card in sorted(cards, key=points, reverse=True)[:PURCHASES_WEIGHED]:
        payments = [()] if card == SHOO_VALUE else _payments(_less(hand, card), card, card)
        yield from (Purchase(card, payment) for payment in payments)


def _payments(hand: Cards, bought: int, owed: int) -> list[Cards]:
    """For each number of cards, the payment that is missed least. Only its last card may pass the price."""
    if bought == COBBLE:
        return [(card,) for card in sorted(set(hand))[:2]]
    by_count = (
        [some for some in combinations(hand, count) if sum(some[:-1]) < owed <= sum(some)]
        for count in range(1, len(hand) + 1)
    )
    return [min(payments, key=_loss) for payments in by_count if payments]


def _loss(payment: Cards) -> float:
    return sum(_LOSS[card] for card in payment)


def _values(cards: Sequence[str]) -> Cards:
    return tuple(sorted(VALUE[card] for card in cards))


def _less(hand: Cards, card: int) -> Cards:
    return tuple(without(hand, [card]))


def _action(turn: Turn, verb: str, value: int) -> str:
    return next(f"{verb} {card}" for card in turn.view["hand"] if VALUE[card] == value)
