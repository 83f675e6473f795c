"""Farmer's Fields as numbers."""

from functools import cache
from typing import get_args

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
    Seat,
    Seats,
    handfuls,
    phrases,
)
from showring.games.farmers_fields.fields import CROPS, EMPTY, FIELDS, REGIONS, SHAPES, STONE, land_of
from showring.games.farmers_fields.goals import GOALS
from showring.games.farmers_fields.harvest import LOST_IN_A_RUSH
from showring.games.farmers_fields.rules import MOST_ROUNDS, SKIP
from showring.games.farmers_fields.view import Phase

PICKS = 2
SQUARES = tuple(f"{name} {square}" for name, field in FIELDS.items() for square in field.grid.names)


def _standing(rows: dict[str, list[str]]) -> dict[str, str]:
    return {square: letter for square, letter in zip(SQUARES, land_of(rows), strict=True) if letter != EMPTY}


def _covered(picks: list[str]) -> list[str]:
    return [SQUARES[square] for pick in picks if pick != SKIP for square in REGIONS[pick].squares]


@cache
def at(seats: int) -> Encoding:
    actions = [
        *REGIONS,
        *(SKIP, "rush"),
        *phrases("rush", handfuls(CROPS.values(), PICKS * LOST_IN_A_RUSH)),
        *phrases("vote", range(seats)),
    ]
    land, haul = ByName(SQUARES, OneOf((*CROPS, STONE))), Counts((*CROPS.values(), "stones"), 10)
    own = Record(
        picked=From(lambda own: _covered(own["picks"]), Counts(SQUARES)),
        picked_shapes=From(lambda own: [pick.split()[0] for pick in own["picks"]], Counts((*SHAPES, SKIP))),
        last_picked=From(lambda own: _covered(own["last_picks"]), Counts(SQUARES)),
        resting=Counts(SHAPES),
        last_haul=From(lambda own: own["hauls"][-1] if own["hauls"] else None, haul),
        total=haul,
        may_rush=FLAG,
    )
    reckoning = Record(
        results=BySeat(seats, Record(**dict.fromkeys(GOALS, Number(20)))),
        winners=ByName(GOALS, Seats(seats)),
        tokens=Seats(seats),
        candidates=Seats(seats),
    )
    view = Record(
        to_move=Seats(seats),
        round=Number(MOST_ROUNDS),
        phase=OneOf(get_args(Phase)),
        fields=From(lambda view: _standing(view["fields"]), land),
        last_fields=From(lambda view: _standing(view["last_fields"]), land),
        light=Seat(seats),
        dark=Seat(seats),
        own=own,
        reckoning=reckoning,
    )
    return Encoding(seats, actions, view)
