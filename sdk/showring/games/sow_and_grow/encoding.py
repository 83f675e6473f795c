"""Sow & Grow as numbers."""

from functools import cache

from showring.games.encoding import FLAG, BySeat, Counts, Encoding, Number, OneOf, Record, Seat, Seats, phrases
from showring.games.fantaseeds import DECK, HAND_SIZE, SHOO_VALUE, VALUE


@cache
def at(seats: int) -> Encoding:
    card, cards = OneOf(VALUE), Counts(VALUE)
    turn = Record(
        seat=Seat(seats), ono=card, card=card, revealed=cards, paid=cards, owed=Number(SHOO_VALUE), failed=FLAG
    )
    view = Record(
        to_move=Seats(seats),
        hand=cards,
        hand_sizes=BySeat(seats, Number(HAND_SIZE)),
        shown=BySeat(seats, cards),
        deck_size=Number(len(DECK)),
        discards=cards,
        gardens=BySeat(seats, cards),
        turn=turn,
        last_turn=turn,
        scores=BySeat(seats, Number(40)),
    )
    return Encoding(seats, [*phrases(("plant", "pay"), VALUE), "done", "pass"], view)
