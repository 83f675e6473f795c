"""Yugoslavia as numbers."""

from functools import cache
from itertools import permutations
from typing import get_args

from showring.games.auctions import PASS
from showring.games.encoding import (
    FLAG,
    ByName,
    BySeat,
    Counts,
    Encoding,
    From,
    Number,
    OneOf,
    Record,
    Row,
    Seat,
    Seats,
    phrases,
)
from showring.games.yugoslavia.land import CHAINS, COUNTERS, GRID, INCOME, SOILS
from showring.games.yugoslavia.rules import STARTING_CASH
from showring.games.yugoslavia.view import Phase

ROUNDS = len(GRID.squares) // 2
#: If one seat won both tiles of every round for nothing, and harvested the best crop from each every other round.
MOST_CASH = STARTING_CASH + max(INCOME.values()) * sum(2 * ((left + 1) // 2) for left in range(1, ROUNDS + 1))


@cache
def at(seats: int) -> Encoding:
    chains = [[GRID.names[tile] for tile in chain] for chain in CHAINS]
    actions = [
        *phrases("look", map(" ".join, chains)),
        *(f"auction {one} {two}" for chain in chains for one, two in permutations(chain, 2)),
        *phrases("bid", range(1, MOST_CASH + 1)),
        *phrases(("take", "sell"), COUNTERS),
        *phrases("plant", COUNTERS, GRID.names),
        *phrases("sell", GRID.names),
        *(PASS, "done"),
    ]
    tile = Record(soil=OneOf(SOILS), owner=Seat(seats), crop=OneOf(COUNTERS), fallow=FLAG, seen_by=Seats(seats))
    view = Record(
        to_move=Seats(seats),
        round=Number(ROUNDS),
        phase=OneOf(get_args(Phase)),
        active=Seat(seats),
        tiles=ByName(GRID.names, tile),
        chain=Counts(GRID.names),
        lots=Row(2, OneOf(GRID.names)),
        bids=Row(seats, Number(20)),
        bids_made=From(lambda view: len(view["bids"]), Number(seats)),
        winners=Seats(seats),
        face_up=Counts(COUNTERS, 2),
        pool=Counts(COUNTERS, max(COUNTERS.values())),
        counters=BySeat(seats, Counts(COUNTERS, 3)),
        cash=BySeat(seats, Number(40)),
        payments=BySeat(seats, From(sum, Number(40))),
        fees_owed=BySeat(seats, Number(4)),
    )
    return Encoding(seats, actions, view)
