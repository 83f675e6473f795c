"""Guesses the hidden cards, keeping to the rules of planting and to what the Swap Meet has shown."""

from dataclasses import replace

from showring.games.cards import Deck, without
from showring.games.hickonomics.components import BUMPER, CROPS, DECK, FINES
from showring.games.hickonomics.farm import Batch, Farm
from showring.games.hickonomics.land import GRID, Land, Planting, own_crop
from showring.games.hickonomics.rules import HickState, Market
from showring.games.hickonomics.swap_meet import Trade
from showring.games.hickonomics.view import Farm as FarmView
from showring.games.hickonomics.view import HickView
from showring.games.rng import Rng

FACE_DOWN = ""


def sample(view: HickView, rng: Rng) -> HickState:
    while True:  # now and then a guess uses up the cards that a later row needs
        state = _known_part(view, rng)
        rivals = [seat for seat in range(state.seats) if seat != view["seat"]]
        unseen = without(
            DECK,
            view["hand"],
            view["discards"],
            *(farm.busted + [planting.card for planting in farm.land.values()] for farm in state.farms),
            *(state.farms[seat].shown for seat in rivals),
        )
        spare = rng.shuffled(card for card in unseen if card not in FINES)
        if all(_guess_cards(state, seat, view["farms"][seat]["hand_size"], spare) for seat in rivals):
            state.deck.pile = rng.shuffled(spare + [card for card in unseen if card in FINES])
            return state


def land_seen(farm: FarmView) -> Land:
    return {
        GRID.by_name[name]: Planting(plot["card"] or FACE_DOWN, plot["by"], plot["turn"], plot["spent"])
        for name, plot in farm["land"].items()
    }


def _known_part(view: HickView, rng: Rng) -> HickState:
    state = HickState(len(view["farms"]), rng)
    for seat, farm in enumerate(view["farms"]):
        hand = list(view["hand"]) if seat == view["seat"] else []
        batch = Batch(**farm["batch"]) if farm["batch"] else None
        state.farms[seat] = Farm(land_seen(farm), hand, list(farm["shown"]), list(farm["busted"]), farm["jugs"], batch)
    state.deck, state.reshuffled = Deck([], list(view["discards"])), tuple(view["reshuffled"])
    state.markets = {town: Market(market["owner"], tuple(market["bids"])) for town, market in view["markets"].items()}
    state.season, state.phase, state.to_move = view["season"], view["phase"], tuple(view["to_move"])
    state.turn, state.passes = view["turn"], view["passes"]
    state.auctioneer, state.town = view["auctioneer"], view["town"]
    state.pest = GRID.by_name[view["pest"]] if view["pest"] else None
    state.trade = Trade.from_view(view["trade"]) if view["trade"] else None
    if not state.to_move:
        state.tally_up()
    return state


def _guess_cards(state: HickState, seat: int, hand_size: int, spare: list[str]) -> bool:
    """Give a rival its hand and its face-down cards, from those it has shown and the spare ones, if they fit."""
    own, shown = state.farms[seat], list(state.farms[seat].shown)
    hidden = [
        (farm.land, plot)
        for farm in state.farms
        for plot, planting in farm.land.items()
        if planting.by == seat and planting.card == FACE_DOWN
    ]
    abroad = [(land, plot) for land, plot in hidden if land is not own.land]
    room = hand_size + len(abroad)
    for plot in (plot for land, plot in hidden if land is own.land):
        crop = own_crop(own.land, seat, plot)
        fitting = {*([crop] if crop else CROPS), *BUMPER}
        piles = (shown, spare) if shown and (len(shown) > room or state.rng.below(2)) else (spare, shown)
        pile, card = next(((pile, card) for pile in piles for card in pile if card in fitting), (spare, None))
        if card is None:
            return False
        pile.remove(card)
        own.land[plot] = replace(own.land[plot], card=card)
    if len(shown) > room:
        return False
    rest = state.rng.shuffled(shown + [spare.pop() for _ in range(room - len(shown))])
    for land, plot in abroad:
        land[plot] = replace(land[plot], card=rest.pop())
    own.hand = sorted(rest)
    return True
