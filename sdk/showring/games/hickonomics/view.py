"""What a seat sees of Hick'onomics."""

from typing import Literal, TypedDict

Season = Literal["spring", "summer"]
Phase = Literal["plant", "discard", "market", "bid", "offer", "ask", "answer", "over"]


class Plot(TypedDict):
    """`card` is null while it lies face down, unless you planted it."""

    card: str | None
    by: int
    turn: int
    spent: bool


class Batch(TypedDict):
    """What came of a seat's harvest."""

    points: int
    jugs: int
    fine: int


class Farm(TypedDict):
    """One seat's place at the table. `land` holds the plots that are not empty, by name."""

    land: dict[str, Plot]
    hand_size: int
    shown: list[str]
    busted: list[str]
    jugs: int
    batch: Batch | None


class Market(TypedDict):
    """`bids` goes by seat, and is empty until the town is auctioned this season."""

    value: int
    owner: int | None
    bids: list[int]


class Trade(TypedDict):
    seat: int
    partner: int
    gives: list[str]
    asks: list[str]
    accepted: bool | None


class HickView(TypedDict):
    """`farms` and `scores` go by seat, and `markets` by town."""

    seat: int | None
    to_move: list[int]
    season: Season
    phase: Phase
    turn: int
    hand: list[str]
    deck_size: int
    discards: list[str]
    reshuffled: list[str]
    farms: list[Farm]
    pest: str | None
    markets: dict[str, Market]
    auctioneer: int
    town: str | None
    trade: Trade | None
    passes: int
    scores: list[int]
