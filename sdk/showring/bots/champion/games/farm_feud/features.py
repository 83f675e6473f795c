"""What the evaluation looks at in a position."""

from collections.abc import Sequence
from math import log, sqrt
from typing import NamedTuple

from showring.bots.champion.games.farm_feud.position import (
    ANY_NUMBER,
    BEST_PAY,
    Growth,
    Numbers,
    Position,
    Setting,
    Side,
)
from showring.bots.champion.games.farm_feud.turns import BESIDE, price_of_riding
from showring.games.farm_feud.frontier import PRICE
from showring.games.farm_feud.walks import CENTRE, Squares, beside, quick_reach, quick_ride, riding_room, room

#: Over this many turns before the cap, all but land comes to count for nothing.
LAST_TURNS = 16


class Appraisal(NamedTuple):
    #: The chances that the mover can shoot its rival this turn, and that it can't move.
    shoots: float
    stuck: float
    #: The mover's and then the waiter's, each in the order of `weights.WEIGHTS`.
    features: list[float]


class _Range(NamedTuple):
    """Where a farmer can get to."""

    #: By card, with nothing bought.
    reach: Sequence[Squares]
    ends: Squares
    room: Squares
    #: The cards that it can play, if need be after a purchase.
    playable: Numbers
    #: The cards with which it can shoot its rival, and all the squares on which it could.
    deadly: Numbers
    covered: Squares


def appraise(setting: Setting, position: Position) -> Appraisal:
    mover, waiter, growth, _ = position
    movers, waiters = _range(setting, mover, waiter, growth), _range(setting, waiter, mover, growth)
    odds = setting.odds(mover.held)
    features = _features(setting, position, mover, movers, waiter, waiters)
    features += _features(setting, position, waiter, waiters, mover, movers)
    return Appraisal(odds[movers.deadly], 1 - odds[movers.playable | movers.deadly], features)


def _range(setting: Setting, own: Side, rival: Side, growth: Growth) -> _Range:
    open_squares = setting.ground & ~rival.land
    reach = (quick_ride if own.rides else quick_reach)(own.at, open_squares)
    playable, deadly, stands = _reaching(reach, -1), 0, 0
    for coins, way in _ways(setting, own, rival, growth, reach) if own.coins + BEST_PAY >= PRICE else ():
        if playable != ANY_NUMBER:
            playable |= _reaching(way, -1)
        if coins + BEST_PAY >= PRICE:
            armed_on = -1 if coins >= PRICE else own.land & growth.one_more & setting.paying[PRICE - coins]
            deadly |= _reaching(way, armed_on & BESIDE[rival.at])
            stands |= armed_on & (way[0] | way[1] | way[2] | way[3] | way[4])
    if own.coins >= PRICE:
        stands |= 1 << own.at
        if BESIDE[own.at] >> rival.at & 1:
            deadly = ANY_NUMBER
    ends = reach[0] | reach[1] | reach[2] | reach[3] | reach[4]
    space = (riding_room if own.rides else room)(own.at, open_squares)
    return _Range(reach, ends, space, playable, deadly, stands and beside(stands))


def _ways(
    setting: Setting, own: Side, rival: Side, growth: Growth, reach: Sequence[Squares]
) -> list[tuple[int, Sequence[Squares]]]:
    """The coins left and the reach: as things stand, after a raid, with a new horse, and after both."""
    ways, coins = [(own.coins, reach)], own.coins
    if coins < PRICE:
        return ways
    open_squares = setting.ground & ~rival.land
    raided = open_squares | setting.ground & BESIDE[own.at] & ~(rival.barn | rival.windmill)
    if raided != open_squares:
        ways.append((coins - PRICE, (quick_ride if own.rides else quick_reach)(own.at, raided)))
    if (price := price_of_riding(own, growth)) and coins >= price:
        ways.append((coins - price, quick_ride(own.at, open_squares)))
        if coins >= price + PRICE:
            ways.append((coins - price - PRICE, quick_ride(own.at, raided)))
    return ways


def _reaching(reach: Sequence[Squares], squares: Squares) -> Numbers:
    one, two, three, four, five = reach
    return (
        (one & squares and 1)
        | (two & squares and 2)
        | (three & squares and 4)
        | (four & squares and 8)
        | (five & squares and 16)
    )


def _features(
    setting: Setting, position: Position, own: Side, ours: _Range, rival: Side, theirs: _Range
) -> list[float]:
    """One farmer's. `weights.WEIGHTS` names them, in the same order."""
    three_more, two_more, one_more, finished, barren = position.growth
    odds, reach, coins, held = setting.odds(own.held), ours.reach, own.coins, own.held
    unsettled = setting.ground & ~(own.land | rival.land | 1 << CENTRE)
    farm, squares, armed = own.land & ours.room, ours.room.bit_count(), coins >= PRICE
    free = _reaching(reach, -1)
    safe = _reaching(reach, ~theirs.covered) if theirs.covered else free
    # What the rival could close with its next turn.
    closable = theirs.ends & unsettled | theirs.covered
    exits = reach[0].bit_count()
    # The risk of being penned in is far smaller with a rifle to open the way.
    unarmed = 0.0 if armed else 1.0
    saved = min(coins, 3 * PRICE) / (3 * PRICE)
    features: list[float] = [
        own.land.bit_count() / 5,
        farm.bit_count() / 5,
        (ours.room & unsettled).bit_count() / 5,
        (ours.room & unsettled & ~theirs.room).bit_count() / 5,
        log(squares),
        unarmed * 5 / (squares + 2),
        sqrt(ours.ends.bit_count()),
        1 - odds[free],
        1 - odds[ours.playable],
        unarmed * (5 - free.bit_count()) / 2,
        unarmed * (exits == 1),
        unarmed * (exits == 1 and reach[0] & closable > 0),
        unarmed * (reach[1].bit_count() == 1 and reach[1] & closable > 0),
        unarmed * (1 - odds[_reaching(reach, ~closable)]),
        (sum(held) - 3 * len(held)) / 3,
        unarmed * (sum(held) - 3 * len(held)) * 3 / (squares + 2),
        len(held) - len(set(held)),
        saved,
        saved * saved,
        coins >= PRICE,
        coins >= 2 * PRICE,
        coins >= 3 * PRICE,
        max(0, coins - 3 * PRICE) / PRICE,
        (farm & three_more).bit_count() / 3,
        (farm & two_more).bit_count() / 3,
        (farm & one_more).bit_count() / 3,
        sqrt((farm & ~(finished | barren)).bit_count()),
        odds[_reaching(reach, unsettled)],
        odds[_reaching(reach, one_more)],
        odds[_reaching(reach, two_more)],
        own.rides,
        own.rides * min(coins, PRICE) / PRICE,
        own.barn & (theirs.covered or beside(theirs.room)) > 0 and min(rival.coins, PRICE) / PRICE,
        coins + BEST_PAY >= 3 * PRICE and barren >> own.at & 1,
        coins >= 3 * PRICE and odds[_reaching(reach, finished | barren)],
        odds[ours.deadly],
        odds[free] - odds[safe],
        (ours.room & theirs.covered).bit_count() / squares,
        min(rival.coins, PRICE) / PRICE * (ours.room & beside(theirs.room)).bit_count() / squares,
        (rival.coins / (3 * PRICE)) ** 2 * (ours.room & beside(rival.land)).bit_count() / squares,
        1,
    ]
    if position.turns_left < LAST_TURNS:
        features = [feature * position.turns_left / LAST_TURNS for feature in features]
    features.append(own.land.bit_count() / sqrt(position.turns_left))
    return features
