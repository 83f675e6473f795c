"""The whole turns that are worth trying in a position. None of them digs, or builds a windmill."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from showring.bots.champion.games.farm_feud.position import (
    ANY_NUMBER,
    BEST_PAY,
    NUMBERS,
    Growth,
    Numbers,
    Position,
    Setting,
    Side,
)
from showring.games.farm_feud.frontier import COINS_IN_THE_BOX, PRICE
from showring.games.farm_feud.rules import HAND_SIZE
from showring.games.farm_feud.walks import CENTRE, GRID, Squares, each, quick_reach, quick_ride, walk_ends

BESIDE = [sum(1 << near for near in nears) for nears in GRID.beside]


class Plan(NamedTuple):
    """A turn, or what is left of one. A shot's rifle is bought if need be."""

    actions: tuple[str, ...]
    #: It can be played with any one of these.
    numbers: Numbers
    #: With the rival to move, or None if the rival is shot.
    leaves: Position | None


def plans(setting: Setting, position: Position, exact: bool = False) -> Iterator[Plan]:
    """Unless they are `exact`, a few of the longest walks cross their own path."""
    mover, waiter, growth, turns_left = position
    if _can_shoot(mover, waiter):
        yield Plan((f"shoot {GRID.names[waiter.at]}",), ANY_NUMBER, None)
        return
    hands = _hands_after(mover.held)
    tried = [0] * len(NUMBERS)
    for chores, own, rival in _openings(mover, waiter, growth):
        reach = _reach(own, setting.ground & ~rival.land, exact)
        # A chore comes first only to open a new walk. Otherwise it could have ended the last turn.
        fresh = [ends & ~before for ends, before in zip(reach, tried, strict=True)]
        if not chores:
            tried = list(reach)
        for kept, numbers in hands.items():
            for square, cards in _cards_by_end(fresh, numbers).items():
                moved, grown = _arrived(setting, own, rival, growth, square, kept)
                before = (*chores, f"move {cards.bit_length()} {GRID.names[square]}")
                yield from endings(Position(moved, rival, grown, turns_left), before, cards)


def endings(position: Position, before: tuple[str, ...] = (), numbers: Numbers = ANY_NUMBER) -> Iterator[Plan]:
    """The ways to end a turn once its move is made."""
    mover, waiter, growth, turns_left = position
    if _can_shoot(mover, waiter):
        yield Plan((*before, f"shoot {GRID.names[waiter.at]}"), numbers, None)
        return
    for chores, own, rival in _chores(mover, waiter, growth):
        yield Plan((*before, *chores, "done"), numbers, Position(rival, own, growth, turns_left - 1))


def price_of_riding(side: Side, growth: Growth) -> int | None:
    """What a horse and its barn would cost, if the farmer has none and could buy them where it stands."""
    if side.rides:
        return None
    if side.barn:
        return PRICE
    return 2 * PRICE if (growth.barren & ~side.windmill) >> side.at & 1 else None


def _can_shoot(hunter: Side, prey: Side) -> bool:
    return hunter.coins >= PRICE and BESIDE[hunter.at] >> prey.at & 1 > 0


def _hands_after(held: tuple[int, ...]) -> dict[tuple[int, ...], Numbers]:
    """Each set of known cards that a move can leave, and the numbers that leave it."""
    hands = {held[:index] + held[index + 1 :]: 1 << card - 1 for index, card in enumerate(held)}
    if len(held) < HAND_SIZE:
        hands[held] = ANY_NUMBER & ~sum(hands.values())
    return hands


def _reach(side: Side, open_squares: Squares, exact: bool) -> Sequence[Squares]:
    if exact:
        by_card = walk_ends(side.at, open_squares, side.rides, NUMBERS[-1])[1:]
        return [sum(1 << square for square in ends) for ends in by_card]
    return (quick_ride if side.rides else quick_reach)(side.at, open_squares)


def _cards_by_end(reach: Sequence[Squares], numbers: Numbers) -> dict[int, Numbers]:
    cards: dict[int, Numbers] = {}
    for index in each(numbers):
        for square in each(reach[index]):
            cards[square] = cards.get(square, 0) | 1 << index
    return cards


def _openings(own: Side, rival: Side, growth: Growth) -> Iterator[tuple[tuple[str, ...], Side, Side]]:
    """What may be done before the move: nothing, which comes first, a chore, or a horse and then a raid."""
    for chores, after, raided in _chores(own, rival, growth):
        yield chores, after, raided
        if after.rides and not own.rides:
            for more, rider, victim in _chores(after, raided, growth):
                if more:
                    yield (*chores, *more), rider, victim


def _chores(own: Side, rival: Side, growth: Growth) -> Iterator[tuple[tuple[str, ...], Side, Side]]:
    """Nothing, a raid, or a horse, with the two sides afterwards."""
    yield (), own, rival
    if own.coins < PRICE:
        return
    for square in each(BESIDE[own.at] & rival.land):
        yield (f"shoot {GRID.names[square]}",), *_raided(own, rival, 1 << square)
    if (price := price_of_riding(own, growth)) and own.coins >= price:
        purchases = ("buy horse",) if own.barn else ("buy barn", "buy horse")
        yield purchases, own._replace(coins=own.coins - price, barn=own.barn or 1 << own.at, rides=True), rival


def _raided(raider: Side, victim: Side, target: Squares) -> tuple[Side, Side]:
    at, land, coins, held, barn, windmill, rides = raider
    if target == victim.barn:
        victim = victim._replace(barn=0, rides=False)
    elif target == victim.windmill:
        victim = victim._replace(windmill=0)
    else:
        land, victim = land | target, Side(victim.at, victim.land ^ target, *victim[2:])
    return Side(at, land, coins - PRICE, held, barn, windmill, rides), victim


def _arrived(
    setting: Setting, own: Side, rival: Side, growth: Growth, square: int, kept: tuple[int, ...]
) -> tuple[Side, Growth]:
    here, land, coins = 1 << square, own.land, own.coins
    three_more, two_more, one_more, finished, barren = growth
    if not land & here:
        land |= here if square != CENTRE else 0
    elif here & three_more:
        growth = Growth(three_more ^ here, two_more | here, one_more, finished, barren)
    elif here & two_more:
        growth = Growth(three_more, two_more ^ here, one_more | here, finished, barren)
    elif here & one_more:
        growth = Growth(three_more, two_more, one_more ^ here, finished | here, barren)
        pay = sum(squares >> square & 1 for squares in setting.paying[1 : BEST_PAY + 1])
        coins += max(0, min(pay, COINS_IN_THE_BOX - coins - rival.coins))
    elif here & finished:
        growth = Growth(three_more, two_more, one_more, finished ^ here, barren | here)
    elif not here & barren:
        growth = Growth(three_more | here, two_more, one_more, finished, barren)
    return Side(square, land, coins, kept, own.barn, own.windmill, own.rides), growth
