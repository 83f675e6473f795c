"""What a seat sees of Farm Feud."""

from typing import Literal, TypedDict

Stage = Literal["move", "plant", "moved"]


class LandView(TypedDict):
    """A claimed square."""

    owner: int
    crop: str | None
    cubes: int
    barren: bool
    building: str | None


class DitchView(TypedDict):
    owner: int
    water: bool


class FarmerView(TypedDict):
    """`items` counts a farmer's barn, windmill, horse, rifles and shovels."""

    at: str
    coins: int
    items: dict[str, int]


class FarmFeudView(TypedDict):
    """`land` and `ditches` go by square, and `farmers` by seat."""

    seat: int | None
    to_move: list[int]
    turn: int
    stage: Stage
    land: dict[str, LandView]
    ditches: dict[str, DitchView]
    farmers: list[FarmerView]
    hand: list[int]
    rival_holds: list[int]
    discards: list[int]
    deck: int
    log: list[str]
