"""The Wheat and the Weeds as numbers."""

from functools import cache
from typing import get_args

from showring.games.encoding import FLAG, BySeat, Counts, Encoding, From, Number, OneOf, Record, Seat, Seats, phrases
from showring.games.wheat_and_weeds.board import CORNER_NAMES, GRID, TRIANGLES
from showring.games.wheat_and_weeds.pieces import CROPS, DECK, TILES_PER_CROP
from showring.games.wheat_and_weeds.view import Phase


@cache
def at(seats: int) -> Encoding:
    actions = [
        *phrases("choose", CROPS),
        *phrases(("seed", "grow", "weed", "sabotage"), GRID.names),
        *phrases("place-patch", TRIANGLES),
        *("remove-patch", "dope-dealer", "fertilizer", "draw", "done", "pass"),
    ]
    hexes = Counts(GRID.names)
    farmer = Record(
        crop=OneOf(CROPS),
        corner=OneOf(CORNER_NAMES),
        tiles=hexes,
        seeds=hexes,
        covered=hexes,
        supply=Number(TILES_PER_CROP),
        cards=Number(4),
        weedproof=FLAG,
        resting=FLAG,
        points=Number(400),
    )
    view = Record(
        to_move=Seats(seats),
        rounds_left=From(lambda view: view["rounds"] - view["round"], Number(3)),
        phase=OneOf(get_args(Phase)),
        growth_left=Number(4),
        ended_by=Seat(seats),
        farmers=BySeat(seats, farmer),
        weeds=Record(owner=Seat(seats), patch=hexes, tiles=hexes),
        hand=Counts(DECK, 3),
        deck=Number(sum(DECK.values())),
        played=Counts(DECK, 3),
        scores=BySeat(seats, Number(1000)),
    )
    return Encoding(seats, actions, view)
