"""What a seat sees of Fierce Farmers: everything, since sealed choices are opened as soon as all are made."""

from typing import Literal, TypedDict

from showring.games.fierce_farmers.beds import GRID, Bed, Soil
from showring.games.fierce_farmers.valley import Valley

#: Setup, and then the phases of a year in order.
Phase = Literal["reserve", "sow", "claim", "protect", "plague", "rain", "irrigate", "business", "auction"]


class BedView(TypedDict):
    """`reservoir` is a capacity, or 0. A reservoir's `water` is what it has left to give this year."""

    owner: int | None
    crop: str | None
    protected: bool
    reservoir: int
    nitrogen: int
    fertilizer: int
    water: int


class LotView(TypedDict):
    """A request if the goods are `root`, `legume` or `leaf`, else an offering."""

    goods: str
    amount: int


class FierceFarmersView(TypedDict):
    """`stock`, `deals`, `rain_cards` and `scores` go by seat. Goods with none are left out."""

    seat: int | None
    to_move: list[int]
    year: int
    phase: Phase
    waiting: list[int]
    beds: dict[str, BedView]
    stock: list[dict[str, int]]
    deals: list[dict[str, int]]
    lots: list[LotView]
    unplaced: int
    rain_cards: list[int]
    scores: list[int]
    log: list[str]


def bed_view(bed: Bed) -> BedView:
    nitrogen, fertilizer, water = bed.soil
    return {
        "owner": bed.owner,
        "crop": bed.crop,
        "protected": bed.protected,
        "reservoir": bed.reservoir,
        "nitrogen": nitrogen,
        "fertilizer": fertilizer,
        "water": water,
    }


def valley_of(view: FierceFarmersView) -> Valley:
    beds = [
        Bed(Soil(b["nitrogen"], b["fertilizer"], b["water"]), b["owner"], b["crop"], b["protected"], b["reservoir"])
        for b in map(view["beds"].__getitem__, GRID.names)
    ]
    return Valley(beds, [dict(stock) for stock in view["stock"]])
