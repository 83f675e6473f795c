"""What a seat sees of Dung & Dragons: the ranch, and its own cards."""

from typing import TypedDict


class StableView(TypedDict):
    """With more `chips` than `capacity` at the end of a day, the dragon falls sick or runs away."""

    kind: str
    dragon: str | None
    sick: bool
    chips: int
    capacity: int


class Rancher(TypedDict):
    """One seat. `duty` is the last that it revealed; `put_away` counts the cards that it has laid face down."""

    duty: str | None
    skills: list[str]
    cards: int
    put_away: int


class Job(TypedDict):
    """The work in hand: the seats yet to finish, in order, and what the first of them may still do."""

    queue: list[int]
    left: int
    portions: list[int]
    drawn: int


class DungAndDragonsView(TypedDict):
    """Grades run from 0 for F to 4 for A. `hand`, `drawn` and `put_away` are the seat's own cards."""

    seat: int | None
    to_move: list[int]
    day: int
    last_day: int
    phase: str
    coordinator: int
    job: Job
    ranchers: list[Rancher]
    stables: list[StableView]
    buildings: list[str]
    bank: int
    lost: list[str]
    deck: int
    hand: list[str]
    drawn: list[str]
    put_away: list[str]
    grades: dict[str, list[int]]
    standing: dict[str, int]
    news: list[str]
    score: float
