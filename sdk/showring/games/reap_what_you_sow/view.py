"""What a seat sees of You Reap What You (and others) Sow."""

from typing import Literal, TypedDict

from showring.games.reap_what_you_sow.beans import SEATS, Plot, add

Phase = Literal["turn", "plant", "choose"]


class PlotView(TypedDict):
    """`planted` counts beans by seat. `left_over` and `yours` are the beans whose kinds you know."""

    crop: str | None
    follows: str | None
    planted: list[int]
    left_over: dict[str, int]
    yours: dict[str, int]


class GrowerView(TypedDict):
    """`shown` beans are surely in its hand. `shown_earlier` beans are in its hand or among those that it planted."""

    crop: str
    points: int
    cups: int
    beans: int
    shown: dict[str, int]
    shown_earlier: dict[str, int]


class ReapWhatYouSowView(TypedDict):
    """Beans are counted by kind, and a kind with none is left out. Infested plots are left out of `plots`."""

    seat: int | None
    to_move: list[int]
    turn: int
    phase: Phase
    plots: dict[str, PlotView]
    harvested: str | None
    growers: list[GrowerView]
    hand: dict[str, int]
    row: list[str]
    bag: int
    last_bag: bool
    bag_at_most: dict[str, int]
    drawn: dict[str, int]
    set_aside: dict[str, int]
    larvae_gone: int
    log: list[str]


def plot_view(plot: Plot, seat: int | None) -> PlotView:
    view: PlotView = {
        "crop": plot.crop,
        "follows": plot.follows,
        "planted": [0] * len(SEATS),
        "left_over": {},
        "yours": {},
    }
    for planter, kind in plot.beans:
        if planter is None:
            add(view["left_over"], kind)
        else:
            view["planted"][planter] += 1
            if planter == seat:
                add(view["yours"], kind)
    return view
