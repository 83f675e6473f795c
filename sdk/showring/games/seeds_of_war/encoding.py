"""Seeds of War as numbers."""

from functools import cache

from showring.games.encoding import ByName, BySeat, Counts, Encoding, From, Number, OneOf, Record, Seat, Seats, phrases
from showring.games.seeds_of_war.battle import BATTLE_POWERS
from showring.games.seeds_of_war.tables import (
    ACTION_CARDS,
    BARNS,
    BESIDE,
    GRID,
    HAND_SIZE,
    KINDS,
    LAST_ROUND,
    MINERAL_OF,
    MINERALS,
    MINOR_PRICE,
    PREDICTIONS,
    STARTING_MAJOR,
    TROOPS,
    WINNING_POINTS,
)
from showring.games.seeds_of_war.view import UnitView

PHASES = ("bid", "place", "plant", "move", "attack", "respond", "damage", "draw", "over")
CARDS = (*ACTION_CARDS, *PREDICTIONS)
DECKS = ("actions", "predictions")


def _actions() -> list[str]:
    steps = [f"{spot} {way}" for spot, ways in BESIDE.items() for way in ways]
    walkers = (*TROOPS, "lieutenant")
    return [
        *phrases("bid", MINERAL_OF, range(STARTING_MAJOR + 1)),
        *phrases("place", (*MINERAL_OF, "lieutenant"), GRID.names),
        *phrases("plant", MINERAL_OF, GRID.names),
        *phrases("plant", MINERAL_OF, GRID.names, "with", range(1, MINOR_PRICE + 1), "nitrogen"),
        *phrases("move", walkers, steps),
        *phrases("march", steps),
        *phrases("boost", GRID.names, MINERALS),
        *phrases("attack", GRID.names),
        *phrases("play", ACTION_CARDS),
        *phrases("power", BATTLE_POWERS, MINERALS),
        *phrases("hit", KINDS),
        *phrases("discard", CARDS),
        *("done", "pass"),
    ]


def _kinds_by_owner(units: list[UnitView], seats: int) -> list[list[str]]:
    return [[unit["kind"] for unit in units if unit["owner"] == seat] for seat in range(seats)]


@cache
def at(seats: int) -> Encoding:
    spot = Record(
        units=From(lambda units: _kinds_by_owner(units, seats), BySeat(seats, Counts(KINDS, 3))),
        may_move=From(lambda units: [unit["kind"] for unit in units if unit["moves"]], Counts(KINDS, 3)),
        steps_left=From(lambda units: sum(unit["moves"] for unit in units), Number(6)),
        arrived=From(lambda units: sum(bool(unit["came_from"]) for unit in units), Number(3)),
        boosted=From(lambda units: sum(unit["boosted"] for unit in units), Number(3)),
    )
    farm = Record(
        barn=OneOf(BARNS),
        major=OneOf(MINERAL_OF),
        bid=Number(STARTING_MAJOR),
        outbid_on=OneOf(MINERAL_OF),
        minerals=Counts(MINERALS, STARTING_MAJOR),
        points=Number(WINNING_POINTS),
        raided=Seats(seats),
        cards=Counts(DECKS, HAND_SIZE),
    )
    powers = Counts(BATTLE_POWERS)
    side = Record(seat=Seat(seats), total=Number(10), bonus=Number(10), powers=powers, waiting=powers)
    battle = Record(
        hex=OneOf(GRID.names),
        attacker=side,
        defender=side,
        passes=Number(2),
        margin=Number(5),
        damage=Number(5),
        fallen=Counts(KINDS, 3),
    )
    cards = Record(actions=Counts(ACTION_CARDS, HAND_SIZE), predictions=Counts(PREDICTIONS, HAND_SIZE))
    view = Record(
        to_move=Seats(seats),
        round=Number(LAST_ROUND),
        turn=Seat(seats),
        phase=OneOf(PHASES),
        planted=Number(3),
        boosted=Counts(GRID.names),
        board=ByName(GRID.names, spot),
        farms=BySeat(seats, farm),
        battle=battle,
        hand=cards,
        decks=Counts(DECKS, 30),
        discards=cards,
    )
    return Encoding(seats, _actions(), view)
