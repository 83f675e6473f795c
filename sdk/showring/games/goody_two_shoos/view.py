"""What a seat sees of Goody Two Shoos."""

from typing import TypedDict


class Trick(TypedDict):
    """`cards` go clockwise from the leader. `winner` is null until every seat has played."""

    leader: int
    cards: list[str]
    winner: int | None


class GoodyView(TypedDict):
    """`hand_sizes`, `ruled_out`, `shoos`, `stars` and `scores` go by seat."""

    seat: int | None
    to_move: list[int]
    round: int
    rounds: int
    hand: list[str]
    hand_sizes: list[int]
    deck_size: int
    trick: Trick
    last_trick: Trick | None
    played: list[str]
    stars_broken: bool
    ruled_out: list[dict[str, int]]
    shoos: list[int]
    stars: list[int]
    scores: list[int]
