"""Plant as numbers."""

from functools import cache

from showring.games.encoding import ByName, BySeat, Counts, Encoding, Number, OneOf, Record, Seat, Seats, phrases
from showring.games.plant.board import board_of
from showring.games.plant.rules import BOARD_SIZES, SUPPLY


@cache
def at(seats: int) -> Encoding:
    squares = board_of(BOARD_SIZES[seats]).grid.names
    view = Record(
        to_move=Seats(seats),
        board=ByName(squares, Record(kind=OneOf(SUPPLY), owner=Seat(seats))),
        supply=BySeat(seats, Counts(SUPPLY, 3)),
        scores=BySeat(seats, Number(10)),
    )
    return Encoding(seats, phrases(SUPPLY, squares), view)
