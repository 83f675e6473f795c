"""Why an action is not legal. The reasons are worked out from the seat's own view, so they can give nothing away."""

from collections.abc import Sequence

from showring.games.auctions import why_no_bid
from showring.games.cards import without
from showring.games.hickonomics.components import COUNTS, FREE, MESSIN
from showring.games.hickonomics.farm import JUG
from showring.games.hickonomics.land import GRID
from showring.games.hickonomics.swap_meet import MOST_GOODS
from showring.games.hickonomics.view import HickView


def why_illegal(view: HickView, action: str, legal_actions: Sequence[str]) -> str | None:
    seat, (verb, *words) = view["seat"] or 0, action.split(" ")
    match view["phase"], verb, words:
        case "plant", "plant", [card, plot]:
            return _why_not_planted(view, card, seat, plot)
        case "plant", "sneak", _ if "done" in legal_actions:
            return "you have planted in your own land this turn"
        case "plant", "sneak", [card, owner, plot]:
            neighbours = {str((seat + step) % len(view["farms"])) for step in (-1, 1)}
            if owner not in neighbours:
                return f"your neighbours are seats {' and '.join(sorted(neighbours))}"
            return _why_not_planted(view, card, int(owner), plot)
        case "plant", "done" | "pass", [] if "done" not in legal_actions and "pass" not in legal_actions:
            return "you must plant a card if you can"
        case "discard", _, _ if pest := view["pest"]:
            reach = "next to" if view["farms"][seat]["land"][pest]["card"] == FREE else "just above or below"
            return f"discard a crop that is still growing {reach} {pest}"
        case "market", "market", [town] if town in view["markets"]:
            return "that market has been auctioned this season"
        case "bid", _, _:
            return why_no_bid(action, 0, view["farms"][seat]["jugs"])
    return _why_not_swapped(view, seat, verb, words)


def _why_not_swapped(view: HickView, seat: int, verb: str, words: list[str]) -> str | None:
    match view["phase"], verb, words:
        case "offer", "offer", [partner, *goods]:
            if partner not in {str(other) for other in range(len(view["farms"])) if other != seat}:
                return "name another seat first, and then the goods"
            return _why_not_traded(goods, view["hand"] + [JUG] * view["farms"][seat]["jugs"], "you don't hold")
        case "ask", "ask", goods if trade := view["trade"]:
            jugs = [JUG] * view["farms"][trade["partner"]]["jugs"]
            return _why_not_traded(goods, [*COUNTS] * MOST_GOODS + jugs, f"seat {trade['partner']} doesn't hold")
        case "answer", "accept", []:
            return "you don't hold what is asked for"
    return None


def _why_not_traded(goods: Sequence[str], available: Sequence[str], lacking: str) -> str:
    if set(goods) & {*MESSIN, "busted"}:
        return "Messin' and Busted cards can't be traded"
    if len(goods) <= MOST_GOODS and set(goods) <= {*COUNTS, JUG} and without(goods, available):
        return f"{lacking} {' '.join(goods)}"
    return f"name 1 to {MOST_GOODS} cards or jugs, in alphabetical order"


def _why_not_planted(view: HickView, card: str, owner: int, plot: str) -> str | None:
    if card not in view["hand"]:
        return "that card is not in your hand" if card in COUNTS else None
    if plot not in GRID.by_name:
        return f"the plots are a1 to {GRID.names[-1]}"
    if plot in view["farms"][owner]["land"]:
        return "that plot is taken"
    return "Messin' cards go in a neighbour's land" if card in MESSIN else "you have another crop in that row"
