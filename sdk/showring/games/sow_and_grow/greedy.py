"""The rule of thumb for Sow & Grow: plant the card that scores most, and pay with those that will be missed least."""

from collections.abc import Sequence
from itertools import combinations

from showring.games.cards import without
from showring.games.fantaseeds import COBBLE, ONO, SHOO, VALUE, total
from showring.games.sow_and_grow.rules import PAIR_BONUS, pairs
from showring.games.sow_and_grow.view import SowView

#: A spent card is replaced from the deck, so only its worth above this is a loss.
FRESH_CARD = 5
#: The share of that loss which is felt, since most cards in a hand are never planted.
REGRET = 0.25
#: An Ono scores nothing, but it is a free step towards the Lush Garden.
ONO_WORTH = 9


def choose(view: SowView, legal_actions: Sequence[str]) -> str:
    if len(legal_actions) == 1:
        return legal_actions[0]
    hand, turn = view["hand"], view["turn"]
    garden = view["gardens"][turn["seat"]]
    points = {card: VALUE[card] + PAIR_BONUS * (pairs([*garden, card]) - pairs(garden)) for card in hand}
    loss = {card: REGRET * max((points[card] if VALUE[card] else ONO_WORTH) - FRESH_CARD, 0.1) for card in hand}

    def cost(cards: Sequence[str]) -> float:
        return sum(loss[card] for card in cards)

    def cheapest(cards: Sequence[str], bought: str, owed: int) -> Sequence[str]:
        needed = 0 if VALUE[bought] == COBBLE else owed
        payments = (some for count in range(1, len(cards) + 1) for some in combinations(cards, count))
        return min((some for some in payments if total(some) >= needed), key=cost)

    def gain(card: str) -> tuple[bool, float]:
        is_free = card == SHOO or VALUE[card] == ONO
        price = 0 if is_free else cost(cheapest(without(hand, [card]), card, VALUE[card]))
        return VALUE[card] == ONO, points[card] - price

    if turn["card"]:
        return "pay " + cheapest(hand, turn["card"], turn["owed"])[0]
    return "plant " + max((action.removeprefix("plant ") for action in legal_actions if action != "done"), key=gain)
