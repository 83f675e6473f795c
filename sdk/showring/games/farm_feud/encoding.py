"""Farm Feud as numbers."""

from functools import cache
from typing import get_args

from showring.games.encoding import FLAG, ByName, BySeat, Counts, Encoding, Number, OneOf, Record, Seat, Seats, phrases
from showring.games.farm_feud.frontier import BUILDINGS, COINS_IN_THE_BOX, CROPS, ITEMS
from showring.games.farm_feud.rules import CARDS, HAND_SIZE, TURN_CAP
from showring.games.farm_feud.view import Stage
from showring.games.farm_feud.walks import GRID


@cache
def at(seats: int) -> Encoding:
    actions = [
        *phrases("move", sorted(set(CARDS)), GRID.names),
        *phrases("plant", CROPS),
        *phrases("buy", ITEMS),
        *phrases(("shoot", "dig", "fill"), GRID.names),
        *("flood", "done"),
    ]
    land = Record(owner=Seat(seats), crop=OneOf(CROPS), cubes=Number(4), barren=FLAG, building=OneOf(BUILDINGS))
    view = Record(
        to_move=Seats(seats),
        turn=Number(TURN_CAP),
        stage=OneOf(get_args(Stage)),
        land=ByName(GRID.names, land),
        ditches=ByName(GRID.names, Record(owner=Seat(seats), water=FLAG)),
        farmers=BySeat(seats, Record(at=OneOf(GRID.names), coins=Number(COINS_IN_THE_BOX), items=Counts(ITEMS))),
        hand=Counts(CARDS, HAND_SIZE),
        rival_holds=Counts(CARDS, HAND_SIZE),
        discards=Counts(CARDS, 6),
        deck=Number(len(CARDS)),
    )
    return Encoding(seats, actions, view)
