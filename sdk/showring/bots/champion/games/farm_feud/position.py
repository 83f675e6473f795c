"""A compact Farm Feud position, as one seat knows it."""

from collections.abc import Callable, Sequence
from functools import cache
from math import comb
from typing import NamedTuple

from showring.games.cards import without
from showring.games.farm_feud.frontier import CROPS, PRICE, Frontier, Land
from showring.games.farm_feud.rules import CARDS, HAND_SIZE, TURN_CAP, frontier_of
from showring.games.farm_feud.view import FarmFeudView
from showring.games.farm_feud.walks import EVERYWHERE, Squares

NUMBERS = range(1, 6)
#: A set of the cards' numbers, as an int whose lowest bit is for the 1.
Numbers = int
ANY_NUMBER: Numbers = (1 << len(NUMBERS)) - 1
BEST_PAY = max(coins for _, coins in CROPS.values())


class Side(NamedTuple):
    at: int
    land: Squares
    #: With each rifle at its price.
    coins: int
    #: The cards that it is known to hold.
    held: tuple[int, ...]
    barn: Squares
    windmill: Squares
    rides: bool


class Growth(NamedTuple):
    """Both farmers' land, by the visits that it needs to pay. What is in none of these is bare."""

    three_more: Squares
    two_more: Squares
    one_more: Squares
    finished: Squares
    barren: Squares


class Position(NamedTuple):
    mover: Side
    waiter: Side
    growth: Growth
    turns_left: int


class Setting(NamedTuple):
    """What is taken to stay as it is for the length of a search."""

    #: The squares with no ditch.
    ground: Squares
    #: By a number of coins, the squares whose crop pays at least that. Bare land is taken to get tomatoes.
    paying: tuple[Squares, ...]
    #: Given the cards known to be in a hand, and then by `Numbers`, the chance that it holds one of them.
    odds: Callable[[tuple[int, ...]], Sequence[float]]


def read(view: FarmFeudView) -> tuple[Setting, Position]:
    frontier, (mover,) = frontier_of(view), view["to_move"]
    rival_holds, unseen = view["rival_holds"], without(CARDS, view["hand"], view["discards"], view["rival_holds"])
    if not view["deck"]:
        rival_holds, unseen = rival_holds + unseen, []
    if len(unseen) < HAND_SIZE:
        unseen += view["discards"]
    sides = [
        _side(frontier, seat, view["hand"] if seat == view["seat"] else rival_holds) for seat in (mover, 1 - mover)
    ]
    pays = {square: CROPS[land.crop][1] for square, land in frontier.land.items() if land.crop}
    paying = tuple(
        EVERYWHERE - sum(1 << square for square, pay in pays.items() if pay < coins) for coins in range(BEST_PAY + 1)
    )
    ground = EVERYWHERE - sum(1 << square for square in frontier.ditches)
    position = Position(sides[0], sides[1], _growth(frontier), TURN_CAP + 1 - view["turn"])
    return Setting(ground, paying, cache(lambda held: _odds(held, unseen))), position


def _side(frontier: Frontier, seat: int, held: Sequence[int]) -> Side:
    farmer, own = frontier.farmers[seat], _squares(frontier, lambda land: land.owner == seat)
    barn = own & _squares(frontier, lambda land: land.building == "barn")
    windmill = own & _squares(frontier, lambda land: land.building == "windmill")
    coins = farmer.coins + PRICE * farmer.items["rifle"]
    return Side(farmer.at, own, coins, tuple(sorted(held)), barn, windmill, farmer.items["horse"] > 0)


def _squares(frontier: Frontier, test: Callable[[Land], bool]) -> Squares:
    return sum(1 << square for square, land in frontier.land.items() if test(land))


def _growth(frontier: Frontier) -> Growth:
    by_visits = [0, 0, 0, 0]
    for square, land in frontier.land.items():
        if land.crop:
            cubes = CROPS[land.crop][0] - land.cubes
            by_visits[(cubes + 1) // 2 if frontier.is_watered(square) else min(cubes, 3)] |= 1 << square
    barren = _squares(frontier, lambda land: land.barren or land.building is not None)
    return Growth(by_visits[3], by_visits[2], by_visits[1], by_visits[0], barren)


def _odds(held: Sequence[int], unseen: Sequence[int]) -> list[float]:
    others = [len(unseen)]  # by `Numbers`, the unseen cards with none of them
    for count in map(unseen.count, NUMBERS):
        others += [cards - count for cards in others]
    sure, unknown = sum({1 << card - 1 for card in held}), HAND_SIZE - len(held)
    hands = comb(len(unseen), unknown)
    return [1.0 if numbers & sure else 1 - comb(cards, unknown) / hands for numbers, cards in enumerate(others)]
