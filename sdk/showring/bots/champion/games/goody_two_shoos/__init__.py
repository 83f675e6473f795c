"""Goody Two Shoos: play the round out after each card, over guesses at the hidden hands and the deck."""

from collections.abc import Callable, Iterable
from itertools import repeat

from showring.bot import Turn
from showring.bots.champion.games.goody_two_shoos.cards import BIT, SUIT_OF, Cards, set_of
from showring.bots.champion.games.goody_two_shoos.deal import Deal, lead_of
from showring.bots.champion.games.goody_two_shoos.rough_deal import RoughDeal
from showring.bots.champion.games.goody_two_shoos.weights import learnt_weights
from showring.bots.champion.playouts import best_by_playouts
from showring.bots.champion.strategy import Strategy
from showring.games.goody_two_shoos.rules import GoodyState

PLAYOUTS, ROUGH_PLAYOUTS = 800, 25
#: In points: the head start of the rule of thumb's card, which keeps a lucky playout from overruling it.
ROUGH_TRUST = 0.3


class GoodyTwoShoosChampion(Strategy):
    #: In points: a card's head start for each unit of its traits' weight.
    trust = 0.1

    def choose(self, turn: Turn) -> str:
        hunch = turn.game.rule_of_thumb(turn.view, turn.legal_actions, turn.random)
        if hunch.startswith("take"):
            return hunch
        actions = {BIT[action.removeprefix("play ")]: action for action in turn.legal_actions}
        if not self.effort:  # as `search` asks
            favourite = BIT[hunch.removeprefix("play ")]
            head_starts = {card: ROUGH_TRUST * (card == favourite) for card in _unlike(turn, [*actions, favourite])}
            return actions[_best_card(turn, head_starts, RoughDeal, repeat(1, ROUGH_PLAYOUTS))]
        deal = Deal(_guess(turn), learnt_weights())
        worths = {option[0]: deal.worth(option) for option in sorted(deal.options(), key=deal.worth)}
        # The weightiest goes first, since the first is played if the budget allows no playout of each.
        cards = sorted(_unlike(turn, worths), key=worths.__getitem__, reverse=True)
        head_starts = {card: self.trust * worths[card] for card in cards}
        budget = self.budget(turn, PLAYOUTS)
        return actions[_best_card(turn, head_starts, lambda state: Deal(state, learnt_weights()), budget)]


def _unlike(turn: Turn, cards: Iterable[Cards]) -> list[Cards]:
    """Cards with none in play between them are alike, and only the last of them is kept."""
    others = ~set_of([*turn.view["played"], *turn.view["hand"]])
    return list({(SUIT_OF[card], (SUIT_OF[card] & others & card - 1).bit_count()): card for card in cards}.values())


def _best_card(
    turn: Turn, head_starts: dict[Cards, float], model: Callable[[GoodyState], Deal | RoughDeal], budget: Iterable[int]
) -> Cards:
    def play_out(deal: Deal | RoughDeal, card: Cards) -> float:
        return lead_of(turn.seat, deal.play_out(card)) + head_starts[card]

    return best_by_playouts(list(head_starts), lambda: model(_guess(turn)), play_out, budget)


def _guess(turn: Turn) -> GoodyState:
    state = turn.sample_state()
    assert isinstance(state, GoodyState)
    return state
