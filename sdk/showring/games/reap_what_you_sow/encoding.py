"""You Reap What You (and others) Sow as numbers."""

from functools import cache
from itertools import combinations_with_replacement
from typing import get_args

from showring.games.encoding import FLAG, ByName, BySeat, Counts, Encoding, From, Number, OneOf, Record, Seats, phrases
from showring.games.reap_what_you_sow.beans import BEANS, CROPS, GRID
from showring.games.reap_what_you_sow.rules import BAG, CUPS, HANDFUL, ROW, TURN_CAP
from showring.games.reap_what_you_sow.view import Phase


@cache
def at(seats: int) -> Encoding:
    actions = [
        *(f"collect {one} {two}" for one, two in combinations_with_replacement((*BEANS, BAG), 2)),
        *phrases("plant", range(1, HANDFUL + 1), BEANS, GRID.names),
        *phrases("harvest", GRID.names),
        *phrases("choose", CROPS),
        "done",
    ]
    crop, few, many = OneOf(CROPS), Counts(BEANS, 10), Counts(BEANS, max(BEANS.values()))
    plot = Record(
        open=From(bool, FLAG), crop=crop, follows=crop, planted=BySeat(seats, Number(10)), left_over=few, yours=few
    )
    grower = Record(points=Number(50), cups=Number(CUPS), beans=Number(10), shown=few, shown_earlier=few)
    view = Record(
        to_move=Seats(seats),
        turn=Number(TURN_CAP),
        phase=OneOf(get_args(Phase)),
        plots=ByName(GRID.names, plot),
        harvested=OneOf(GRID.names),
        growers=BySeat(seats, grower),
        hand=few,
        row=Counts(BEANS, ROW),
        bag=Number(sum(BEANS.values())),
        last_bag=FLAG,
        bag_at_most=many,
        drawn=many,
        set_aside=many,
        larvae_gone=Number(5),
    )
    return Encoding(seats, actions, view)
