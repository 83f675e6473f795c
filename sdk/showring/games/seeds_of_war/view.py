"""What a seat sees of Seeds of War: all but the decks and the other hands."""

from typing import TypedDict


class UnitView(TypedDict):
    """`moves` are the steps left to it this turn. An attacker has the hex that it `came_from`."""

    kind: str
    owner: int
    moves: int
    came_from: str | None
    boosted: bool


class FarmView(TypedDict):
    """One seat. `raided` lists the seats whose barns it has scored."""

    barn: str
    major: str | None
    bid: int
    outbid_on: str | None
    minerals: dict[str, int]
    points: int
    raided: list[int]
    cards: dict[str, int]


class SideView(TypedDict):
    """`total` includes `bonus`. Of the `powers` paid for, those `waiting` have yet to take effect."""

    seat: int
    total: int
    bonus: int
    powers: list[str]
    waiting: list[str]


class BattleView(TypedDict):
    """Once both sides have passed, `margin` is the attack less the defence, and `damage` is left to assign."""

    hex: str
    attacker: SideView
    defender: SideView
    passes: int
    margin: int
    damage: int
    fallen: list[str]


class SeedsOfWarView(TypedDict):
    """`hand`, `decks`, `discards` and a farm's `cards` each have the keys `actions` and `predictions`."""

    seat: int | None
    to_move: list[int]
    round: int
    turn: int
    phase: str
    planted: int
    boosted: list[str]
    board: dict[str, list[UnitView]]
    farms: list[FarmView]
    battle: BattleView | None
    hand: dict[str, list[str]]
    decks: dict[str, int]
    discards: dict[str, list[str]]
    news: list[str]
