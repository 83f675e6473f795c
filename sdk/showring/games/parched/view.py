"""What a seat sees of Parched: everything but a card that is not yet shown."""

from typing import Literal, TypedDict

Phase = Literal["choose", "bid", "place", "over"]


class Bid(TypedDict):
    seat: int
    card: int


class Round(TypedDict):
    """A contest for one tile. Each part is null or empty until it is settled."""

    chooser: int
    permit: str | None
    bids: list[Bid]
    winner: int | None


class ParchedView(TypedDict):
    """`board` gives each square's channels, such as `ne-sw`. `fields`, `reserves` and `cards` go by seat."""

    seat: int | None
    to_move: list[int]
    variant: str
    phase: Phase
    rounds_left: int
    board: dict[str, str]
    fields: list[str]
    reserves: list[list[str]]
    cards: list[list[int]]
    priority: list[int]
    round: Round
    last_round: Round | None
