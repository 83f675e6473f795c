"""Goody Two Shoos as numbers."""

from functools import cache

from showring.games.encoding import FLAG, BySeat, Counts, Encoding, From, Number, OneOf, Record, Seat, Seats, phrases
from showring.games.fantaseeds import DECK, HAND_SIZE, SHAPE, SHAPES, SHOOS
from showring.games.goody_two_shoos.view import Trick


def _by_seat(trick: Trick, seats: int) -> list[str | None]:
    played = {(trick["leader"] + step) % seats: card for step, card in enumerate(trick["cards"])}
    return [played.get(seat) for seat in range(seats)]


@cache
def at(seats: int) -> Encoding:
    cards = From(lambda trick: _by_seat(trick, seats), BySeat(seats, OneOf(SHAPE)))
    trick = Record(leader=Seat(seats), cards=cards, winner=Seat(seats))
    view = Record(
        to_move=Seats(seats),
        rounds_left=From(lambda view: view["rounds"] - view["round"], Number(2)),
        hand=Counts(SHAPE),
        hand_sizes=BySeat(seats, Number(HAND_SIZE)),
        deck_size=Number(len(DECK)),
        trick=trick,
        last_trick=trick,
        played=Counts(SHAPE),
        stars_broken=FLAG,
        ruled_out=BySeat(seats, Counts(SHAPES, HAND_SIZE)),
        shoos=BySeat(seats, Number(SHOOS)),
        stars=BySeat(seats, Number(20)),
        scores=BySeat(seats, Number(40)),
    )
    return Encoding(seats, [*phrases("play", SHAPE), *phrases("take", range(seats))], view)
