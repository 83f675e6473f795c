"""What a seat sees of The Wheat and the Weeds: all but the deck and the other hands."""

from typing import Literal, TypedDict

Phase = Literal["choose", "turn", "grow", "last-card", "over"]


class Farmer(TypedDict):
    """One seat in this round. `tiles` are those in sight, `seeds` among them; `covered` lie under the weed patch."""

    crop: str | None
    corner: str
    tiles: list[str]
    seeds: list[str]
    covered: list[str]
    supply: int
    cards: int
    weedproof: bool
    resting: bool
    points: int


class Weeds(TypedDict):
    """The weed patch, the tiles grown from it, and the seat that put it down."""

    owner: int | None
    patch: list[str]
    tiles: list[str]


class Move(TypedDict):
    """An action, and the hexes that it overgrew."""

    seat: int
    action: str
    overgrown: list[str]


class WheatAndWeedsView(TypedDict):
    """`farmers` and `scores` go by seat. `harvests` holds each finished round's points."""

    seat: int | None
    to_move: list[int]
    round: int
    rounds: int
    phase: Phase
    growth_left: int
    ended_by: int | None
    farmers: list[Farmer]
    weeds: Weeds
    hand: list[str]
    deck: int
    played: list[str]
    last_move: Move | None
    harvests: list[list[int]]
    scores: list[int]
