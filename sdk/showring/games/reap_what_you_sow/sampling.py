"""A guess at the beans that a seat can't see, in keeping with all that it has seen."""

from collections import Counter

from showring.games.cards import copies
from showring.games.reap_what_you_sow.beans import BEANS, LARVA, MULTICOLOURED, SEATS, Grower, Plot, add, draw_from
from showring.games.reap_what_you_sow.rules import LAST_BEAN_DRAWN, ReapWhatYouSowState
from showring.games.reap_what_you_sow.view import PlotView, ReapWhatYouSowView
from showring.games.rng import Rng


def sample(view: ReapWhatYouSowView, rng: Rng) -> ReapWhatYouSowState:
    state = ReapWhatYouSowState(rng)
    ending = "" if view["to_move"] else view["log"][-1].partition(";")[0]
    state.bag, unseen = _fill_bag(view, rng, multicoloured=view["last_bag"] and ending != LAST_BEAN_DRAWN)
    loose = {seat: _beans_of(view, seat, unseen, rng) for seat in SEATS if seat != view["seat"]}
    state.plots = {name: _plot(plot, loose) for name, plot in view["plots"].items()}
    for seat, known in enumerate(view["growers"]):
        grower = Grower(known["points"], shown=dict(known["shown"]), shown_earlier=dict(known["shown_earlier"]))
        state.growers[seat] = grower
        if seat == view["seat"]:
            grower.hand, grower.drawn = dict(view["hand"]), dict(view["drawn"])
        else:
            grower.hand = dict(Counter(loose[seat] + copies(known["shown"])))
    state.row, state.set_aside, state.larvae_gone = list(view["row"]), dict(view["set_aside"]), view["larvae_gone"]
    state.bag_at_most, state.last_bag = dict(view["bag_at_most"]), view["last_bag"]
    state.turn, state.phase, state.harvested = view["turn"], view["phase"], view["harvested"]
    state.to_move, state.log = tuple(view["to_move"]), tuple(view["log"])
    if ending:
        state.close(ending)
    return state


def _fill_bag(view: ReapWhatYouSowView, rng: Rng, *, multicoloured: bool) -> tuple[dict[str, int], list[str]]:
    """The bag, and a shuffled heap of the other beans whose kinds the seat doesn't know."""
    unseen = _unseen(view)
    bag = dict(unseen & (Counter(view["bag_at_most"]) - Counter(view["drawn"])))
    heap = copies(unseen - Counter(bag))
    heap += [draw_from(bag, rng) for _ in range(sum(bag.values()) - view["bag"] + multicoloured)]
    if multicoloured:
        add(bag, MULTICOLOURED)
    return bag, rng.shuffled(heap)


def _unseen(view: ReapWhatYouSowView) -> Counter[str]:
    seen = [view["hand"], view["set_aside"], Counter(view["row"]), {LARVA: view["larvae_gone"]}]
    seen += [beans for plot in view["plots"].values() for beans in (plot["left_over"], plot["yours"]) if beans]
    for seat, grower in enumerate(view["growers"]):
        if seat != view["seat"]:
            seen += [grower["shown"], grower["shown_earlier"]]
    return Counter({kind: count - sum(beans.get(kind, 0) for beans in seen) for kind, count in BEANS.items()})


def _beans_of(view: ReapWhatYouSowView, seat: int, unseen: list[str], rng: Rng) -> list[str]:
    """The beans that a rival has planted or may have, in no order. The unknown ones come out of `unseen`."""
    grower = view["growers"][seat]
    total = grower["beans"] - sum(grower["shown"].values()) + sum(p["planted"][seat] for p in view["plots"].values())
    known = copies(grower["shown_earlier"])
    return rng.shuffled(known + [unseen.pop() for _ in range(total - len(known))])


def _plot(plot: PlotView, loose: dict[int, list[str]]) -> Plot:
    beans: list[tuple[int | None, str]] = [(None, kind) for kind, n in plot["left_over"].items() for _ in range(n)]
    for seat, count in enumerate(plot["planted"]):
        if count:
            kinds = [loose[seat].pop() for _ in range(count)] if seat in loose else copies(plot["yours"])
            beans += [(seat, kind) for kind in kinds]
    return Plot(plot["crop"], tuple(beans), plot["follows"])
