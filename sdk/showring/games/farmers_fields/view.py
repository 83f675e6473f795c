"""What a seat sees of Farmer's Fields: the fields, and its own barn."""

from typing import Literal, TypedDict

Phase = Literal["first pick", "second pick", "rush", "token vote", "elimination vote", "over"]


class Haul(TypedDict):
    """Crops gathered, and stones removed."""

    leek: int
    carrot: int
    radish: int
    stones: int


class Own(TypedDict):
    """What only one seat knows. `hauls` has one entry for each finished round, and `total` is their sum."""

    picks: list[str]
    last_picks: list[str]
    resting: list[str]
    hauls: list[Haul]
    total: Haul
    may_rush: bool


class Result(TypedDict):
    quality: int
    quantity: int
    average: float
    hauls: list[Haul]


class Vote(TypedDict):
    seat: int
    about: str
    choice: int | None


class Reckoning(TypedDict):
    """What everyone learns when the harvest is over. `results` goes by seat, and `winners` by goal."""

    ending: str
    results: list[Result]
    winners: dict[str, list[int]]
    tokens: list[int]
    candidates: list[int]
    votes: list[Vote]


class FieldsView(TypedDict):
    """`fields` holds `large` and `small`, each as rows from row 1 up, with a letter for each square."""

    seat: int | None
    to_move: list[int]
    seats: int
    round: int
    phase: Phase
    fields: dict[str, list[str]]
    last_fields: dict[str, list[str]]
    light: int | None
    dark: int | None
    own: Own | None
    reckoning: Reckoning | None
