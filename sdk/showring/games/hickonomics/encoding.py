"""Hick'onomics as numbers."""

from functools import cache
from typing import get_args

from showring.games.encoding import (
    FLAG,
    ByName,
    BySeat,
    Counts,
    Encoding,
    Number,
    OneOf,
    Record,
    Seat,
    Seats,
    handfuls,
    phrases,
)
from showring.games.hickonomics.components import BUMPER, COUNTS, CROPS, DECK, FINES, MESSIN, TOWNS
from showring.games.hickonomics.farm import JUG
from showring.games.hickonomics.land import GRID
from showring.games.hickonomics.rules import HAND_SIZE, PLANTING_TURNS
from showring.games.hickonomics.swap_meet import MOST_GOODS
from showring.games.hickonomics.view import Phase

#: More than the whole table can distil in both seasons, were every plot of five farms a best crop.
MOST_JUGS = 140
SOWN = (*CROPS, *BUMPER)
GOODS = (*SOWN, JUG)


@cache
def at(seats: int) -> Encoding:
    bundles = handfuls(GOODS, MOST_GOODS)
    actions = [
        *phrases("plant", SOWN, GRID.names),
        *phrases("sneak", (*SOWN, *MESSIN), range(seats), GRID.names),
        *phrases("discard", GRID.names),
        *phrases("market", TOWNS),
        *phrases("bid", range(MOST_JUGS + 1)),
        *phrases("offer", range(seats), bundles),
        *phrases("ask", bundles),
        *("accept", "decline", "done", "pass"),
    ]
    turn, cards, goods = Number(seats * max(PLANTING_TURNS.values())), Counts(COUNTS, 5), Counts(GOODS, MOST_GOODS)
    farm = Record(
        land=ByName(GRID.names, Record(card=OneOf((*SOWN, *MESSIN)), by=Seat(seats), turn=turn, spent=FLAG)),
        hand_size=Number(HAND_SIZE),
        shown=cards,
        busted=Counts(FINES),
        jugs=Number(10),
        batch=Counts(("points", "jugs", "fine"), 10),
    )
    view = Record(
        to_move=Seats(seats),
        season=OneOf(PLANTING_TURNS),
        phase=OneOf(get_args(Phase)),
        turn=turn,
        hand=cards,
        deck_size=Number(len(DECK)),
        discards=cards,
        reshuffled=cards,
        farms=BySeat(seats, farm),
        pest=OneOf(GRID.names),
        markets=ByName(TOWNS, Record(value=Number(6), owner=Seat(seats), bids=BySeat(seats, Number(10)))),
        auctioneer=Seat(seats),
        town=OneOf(TOWNS),
        trade=Record(seat=Seat(seats), partner=Seat(seats), gives=goods, asks=goods, accepted=OneOf((False, True))),
        passes=Number(seats),
        scores=BySeat(seats, Number(20)),
    )
    return Encoding(seats, actions, view)
