"""Parched as numbers."""

from functools import cache
from typing import get_args

from showring.games.encoding import ByName, BySeat, Counts, Encoding, Number, OneOf, Record, Row, Seat, Seats, phrases
from showring.games.parched.board import FIELDS, SQUARES, TILE_OF, TILES
from showring.games.parched.rules import CARDS, MOST_ROUNDS, VARIANTS, YIELD
from showring.games.parched.view import Phase


@cache
def at(seats: int) -> Encoding:
    actions = [*phrases("choose", SQUARES), *phrases("bid", CARDS), YIELD, *phrases("place", TILE_OF)]
    contest = Record(
        chooser=Seat(seats),
        permit=OneOf(SQUARES),
        bids=Row(seats, Record(seat=Seat(seats), card=OneOf(CARDS))),
        winner=Seat(seats),
    )
    view = Record(
        to_move=Seats(seats),
        variant=OneOf(VARIANTS),
        phase=OneOf(get_args(Phase)),
        rounds_left=Number(MOST_ROUNDS),
        board=ByName(SQUARES, OneOf(TILE_OF)),
        fields=BySeat(seats, OneOf(FIELDS)),
        reserves=BySeat(seats, Counts(TILES)),
        cards=BySeat(seats, Counts(CARDS)),
        priority=Seats(seats),
        round=contest,
        last_round=contest,
    )
    return Encoding(seats, actions, view)
