"""What a seat sees of Plant: everything."""

from typing import TypedDict


class Field(TypedDict):
    """What stands on a square: a farm, or the top field."""

    kind: str
    owner: int


class PlantView(TypedDict):
    """`board` holds the squares that are not empty, by name. `supply` and `scores` go by seat."""

    seat: int | None
    to_move: list[int]
    size: int
    board: dict[str, Field]
    supply: list[dict[str, int]]
    scores: list[int]
