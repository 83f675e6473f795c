"""What a seat sees of Sow & Grow."""

from typing import TypedDict


class Turn(TypedDict):
    """What a seat has done in one turn. `card` is the one that has a price, of which `owed` is still to pay."""

    seat: int
    ono: str | None
    card: str | None
    revealed: list[str]
    paid: list[str]
    owed: int
    failed: bool


class SowView(TypedDict):
    """`hand_sizes`, `shown`, `gardens`, `scores` and each of `earlier_hands` go by seat."""

    seat: int | None
    to_move: list[int]
    hands: int
    earlier_hands: list[list[int]]
    hand: list[str]
    hand_sizes: list[int]
    shown: list[list[str]]
    deck_size: int
    discards: list[str]
    gardens: list[list[str]]
    turn: Turn
    last_turn: Turn | None
    scores: list[int]
