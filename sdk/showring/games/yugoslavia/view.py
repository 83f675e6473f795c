"""What a seat sees of Yugoslavia."""

from typing import Literal, TypedDict

Phase = Literal["look", "choose", "bid", "take", "plant", "sell", "over"]


class Tile(TypedDict):
    """`soil` is null unless the tile is owned or you have looked at it. A `fallow` tile's crop lies face down."""

    soil: str | None
    owner: int | None
    crop: str | None
    fallow: bool
    seen_by: list[int]


class YugoslaviaView(TypedDict):
    """`counters`, `cash`, `payments` and `fees_owed` go by seat. `bids` begin with the active seat's."""

    seat: int | None
    to_move: list[int]
    round: int
    phase: Phase
    active: int
    tiles: dict[str, Tile]
    chain: list[str]
    lots: list[str]
    bids: list[int | None]
    winners: list[int]
    face_up: list[str]
    pool: dict[str, int]
    counters: list[list[str]]
    cash: list[int | None]
    payments: list[list[int]]
    fees_owed: list[int]
    log: list[str]
