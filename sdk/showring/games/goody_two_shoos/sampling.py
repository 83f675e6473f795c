"""Guesses the hidden cards, keeping to what each seat's play has shown of its hand."""

from collections.abc import Sequence

from showring.games.cards import Deck, without
from showring.games.fantaseeds import SHAPE, in_order
from showring.games.goody_two_shoos.rules import STAR, GoodyState, Trick
from showring.games.goody_two_shoos.view import GoodyView
from showring.games.rng import Rng


def sample(view: GoodyView, rng: Rng) -> GoodyState:
    state = GoodyState(len(view["scores"]), view["rounds"], rng)
    state.to_move = tuple(view["to_move"])
    state.round, state.stars_broken = view["round"], view["stars_broken"]
    state.points, state.stars, state.shoos = list(view["scores"]), list(view["stars"]), list(view["shoos"])
    state.ruled_out = [dict(counts) for counts in view["ruled_out"]]
    state.trick = Trick.from_view(view["trick"])
    state.last_trick = Trick.from_view(view["last_trick"]) if view["last_trick"] else None

    rivals = [seat for seat in range(state.seats) if seat != view["seat"]]
    barred = [
        {shape for shape, count in view["ruled_out"][seat].items() if age < count}
        for seat in rivals
        for age in range(view["hand_sizes"][seat])
    ]
    barred += [{STAR}] * (len(SHAPE) % state.seats)
    unseen = rng.shuffled(unseen_cards(view))
    placed = Deck(_fill(barred, unseen)[::-1])
    state.hands = [
        in_order(placed.draw(size) if seat in rivals else view["hand"]) for seat, size in enumerate(view["hand_sizes"])
    ]
    state.set_aside = placed.pile
    state.deck = Deck(rng.shuffled(unseen), list(view["played"]))
    if not state.to_move:
        state.end_round()
    return state


def unseen_cards(view: GoodyView) -> list[str]:
    return without(list(SHAPE), view["hand"], view["played"], view["trick"]["cards"])


def _fill(barred: Sequence[set[str]], spare: list[str]) -> list[str]:
    """Move a spare card to each place, of a shape that is not barred there. This is a bipartite matching."""
    cards: dict[int, str] = {}

    def find_card(place: int, asked: set[int]) -> bool:
        for card in spare:
            if SHAPE[card] not in barred[place]:
                spare.remove(card)
                cards[place] = card
                return True
        for other, card in list(cards.items()):
            if other not in asked and SHAPE[card] not in barred[place]:
                asked.add(other)
                if find_card(other, asked):
                    cards[place] = card
                    return True
        return False

    for place in sorted(range(len(barred)), key=lambda place: -len(barred[place])):
        find_card(place, {place})
    return [cards[place] for place in range(len(barred))]
