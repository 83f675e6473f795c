"""From a view back to a match."""

from showring.games.cards import Deck, deal_unseen, without
from showring.games.rng import Rng
from showring.games.seeds_of_war.rules import CARDS, SeedsOfWarState
from showring.games.seeds_of_war.showing import battle_in, land_in
from showring.games.seeds_of_war.view import SeedsOfWarView


def sample(view: SeedsOfWarView, rng: Rng) -> SeedsOfWarState:
    state, own = SeedsOfWarState(land_in(view), rng), view["seat"]
    state.round, state.turn, state.planted = view["round"], view["turn"], view["planted"]
    state.boosted, state.news = list(view["boosted"]), list(view["news"])
    state.battle = battle_in(view["battle"]) if view["battle"] else None
    state.phase, state.to_move = view["phase"], tuple(view["to_move"])
    for deck, cards in CARDS.items():
        sizes = [farm["cards"][deck] * (seat != own) for seat, farm in enumerate(view["farms"])]
        guesses, pile = deal_unseen(without(cards, view["hand"][deck], view["discards"][deck]), sizes, rng)
        state.decks[deck] = Deck(pile, list(view["discards"][deck]))
        for seat, guess in enumerate(guesses):
            state.hands[seat][deck] = list(view["hand"][deck]) if seat == own else guess
    if state.phase == "over":
        state.close()
    return state
