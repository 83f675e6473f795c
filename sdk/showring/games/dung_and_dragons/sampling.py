"""From a view back to a match."""

from showring.games.cards import deal_unseen, without
from showring.games.dung_and_dragons.ranch import Ranch, Stable
from showring.games.dung_and_dragons.rules import DungAndDragonsState
from showring.games.dung_and_dragons.tables import FIRST_DRAGON, FIRST_STABLE, SUPPLIES
from showring.games.dung_and_dragons.view import DungAndDragonsView
from showring.games.rng import Rng


def ranch_in(view: DungAndDragonsView) -> Ranch:
    return Ranch(
        skills=[list(rancher["skills"]) for rancher in view["ranchers"]],
        stables=[Stable(s["kind"], s["dragon"], s["sick"], s["chips"]) for s in view["stables"]],
        buildings=list(view["buildings"]),
        bank=view["bank"],
    )


def sample(view: DungAndDragonsView, rng: Rng) -> DungAndDragonsState:
    state, job = DungAndDragonsState(len(view["ranchers"]), rng), view["job"]
    state.ranch, state.lost, state.news = ranch_in(view), list(view["lost"]), list(view["news"])
    state.grades = {category: list(given) for category, given in view["grades"].items()}
    state.day, state.coordinator = view["day"], view["coordinator"]
    state.duties = [rancher["duty"] for rancher in view["ranchers"] if rancher["duty"]]
    state.queue, state.left, state.portions = list(job["queue"]), job["left"], list(job["portions"])
    state.phase, state.to_move = view["phase"], tuple(view["to_move"])
    _deal_afresh(state, view)
    if state.phase == "over":
        state.close()
    return state


def _deal_afresh(state: DungAndDragonsState, view: DungAndDragonsView) -> None:
    ranch, own = state.ranch, view["seat"]
    stabled = [card for stable in ranch.stables for card in (stable.kind, stable.dragon) if card]
    seen = [stabled, ranch.buildings, *ranch.skills, view["lost"], view["hand"], view["drawn"], view["put_away"]]
    unseen = without((*SUPPLIES, FIRST_STABLE, FIRST_DRAGON), *seen)
    ranchers = list(enumerate(view["ranchers"]))
    sizes = [view["job"]["drawn"] - len(view["drawn"])]
    sizes += [rancher["cards"] * (seat != own) for seat, rancher in ranchers]
    sizes += [rancher["put_away"] * (seat != own) for seat, rancher in ranchers]
    (drawn, *piles), supplies = deal_unseen(unseen, sizes, state.rng)
    state.drawn, state.hands, state.put_away = drawn + view["drawn"], piles[: state.seats], piles[state.seats :]
    if own is not None:
        state.hands[own], state.put_away[own] = list(view["hand"]), list(view["put_away"])
    state.make_deck(supplies)
