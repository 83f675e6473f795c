"""Fierce Farmers as numbers."""

from functools import cache

from showring.games.auctions import PASS
from showring.games.encoding import (
    FLAG,
    ByName,
    BySeat,
    Counts,
    Encoding,
    Number,
    OneOf,
    Record,
    Row,
    Seat,
    Seats,
    phrases,
)
from showring.games.fierce_farmers.beds import CROPS, GRID, MOST_WATER
from showring.games.fierce_farmers.goods import COUNTERS, FIRST_RESERVOIR, GOLD
from showring.games.fierce_farmers.rules import DRAW, HIGHEST_BID, PHASES, RAIN_CARDS, YEAR_CAP


def _deals() -> list[str]:
    """A seat's deals in one kind of goods come to no more than its largest counters, as many as it draws."""
    return [
        f"{'sell' if goods in CROPS else 'buy'} {amount} {goods}"
        for goods, amounts in COUNTERS.items()
        for amount in range(1, 1 + sum(sorted(amounts)[-DRAW:]))
    ]


def _irrigations() -> list[str]:
    return [
        f"irrigate {GRID.names[square]} {amount} from {GRID.names[source]}"
        for source in GRID.squares
        for square in GRID.around[source]
        for amount in range(1, 1 + MOST_WATER)
    ]


@cache
def at(seats: int) -> Encoding:
    actions = [
        *phrases(("place", "reserve", "protect", "plague"), GRID.names),
        *phrases("sow", CROPS, GRID.names),
        *RAIN_CARDS,
        *_irrigations(),
        *_deals(),
        *phrases("bid", range(1, 1 + HIGHEST_BID)),
        *(PASS, "done"),
    ]
    bed = Record(
        owner=Seat(seats),
        crop=OneOf(CROPS),
        protected=FLAG,
        reservoir=Number(FIRST_RESERVOIR),
        nitrogen=Number(3),
        fertilizer=Number(3),
        water=Number(MOST_WATER),
    )
    view = Record(
        to_move=Seats(seats),
        year=Number(YEAR_CAP),
        phase=OneOf(PHASES),
        waiting=Seats(seats),
        beds=ByName(GRID.names, bed),
        stock=BySeat(seats, Counts((GOLD, *COUNTERS), 20)),
        deals=BySeat(seats, Counts(COUNTERS, 20)),
        lots=Row(DRAW, Record(goods=OneOf(COUNTERS), amount=Number(10))),
        unplaced=Number(FIRST_RESERVOIR),
        rain_cards=BySeat(seats, OneOf((-1, 0, 1))),
        scores=BySeat(seats, Number(20)),
    )
    return Encoding(seats, actions, view)
