"""Parched for two: try every permit and placing, and solve each sealed bid as a game of mixed strategies."""

from functools import cache
from math import tanh
from typing import NamedTuple

from showring.bot import Turn
from showring.bots.champion.mixed_strategies import solved
from showring.bots.champion.strategy import Strategy, best_action
from showring.games import Game
from showring.games.parched.board import (
    LAYOUTS,
    PLACE,
    TILE_OF,
    Board,
    swaps_needed,
    winner_of,
    winning_squares,
    with_tile,
)
from showring.games.parched.rules import BASIC, CARDS, ParchedState

Cards = tuple[int, ...]


class Placing(NamedTuple):
    """A board after a tile is placed, from our side. A pair is ours, and then the rival's."""

    #: 1 for a win and -1 for a loss, or None if play goes on.
    result: float | None
    #: The rest of the position's worth, as a lead.
    lead: float = 0
    #: Whether each seat's tile could win at once, and whether it could in the next round, when one square is barred.
    threats: tuple[bool, bool] = (False, False)
    open_threats: tuple[bool, bool] = (False, False)


class ParchedChampion(Strategy):
    # As leads, of which 1 is about seven chances in eight.
    nearness = 0.18
    threat = 0.38
    #: For a threat of the seat that chooses next, and for one with the top card behind it.
    choosers_threat = 0.14
    backed_threat = 0.24
    #: For each pip of the mean card, and of the top card.
    mean_card = 0.25
    top_card = 0.49
    #: For each edge that the tile in reserve has.
    edge = 0.0071

    @classmethod
    def suits(cls, game: Game) -> bool:
        return game.seats == 2 and game.options["variant"] == BASIC

    def choose(self, turn: Turn) -> str:
        state = ParchedState.from_view(turn.view)
        contest, permit = _Contest(self, state, turn.seat), state.round.permit
        if permit is None:
            return best_action(turn, lambda _, square: solved(contest.payoffs(square), 25)[0])
        if state.round.winner is None:
            return turn.random.choices(turn.legal_actions, solved(contest.payoffs(permit), 300)[1])[0]
        return best_action(
            turn, lambda _, layout: contest.worth(contest.placing(turn.seat, permit, layout), *contest.cards)
        )


class _Contest:
    """One round."""

    def __init__(self, weights: ParchedChampion, state: ParchedState, seat: int) -> None:
        self.weights, self.state, self.seats = weights, state, (seat, 1 - seat)
        self.cards = tuple(state.cards[seat]), tuple(state.cards[1 - seat])
        self.is_chooser = state.round.chooser == seat

    def payoffs(self, square: str) -> list[list[float]]:
        """By our card and then the rival's."""
        ours, theirs = (
            [self.placing(seat, square, layout) for layout in LAYOUTS[self.state.reserves[seat][0]]]
            for seat in self.seats
        )

        def payoff(own: int, rivals: int) -> float:
            left = _after(self.cards[0], own), _after(self.cards[1], rivals)
            if own + self.is_chooser > rivals:
                return max(self.worth(placing, *left) for placing in ours)
            return min(self.worth(placing, *left) for placing in theirs)

        return [[payoff(own, rivals) for rivals in self.cards[1]] for own in self.cards[0]]

    def placing(self, placer: int, square: str, layout: str) -> Placing:
        weights, (own, rival) = self.weights, self.seats
        board: Board = with_tile(self.state.board, square, layout)
        swaps = swaps_needed(board)
        if not all(swaps):
            return Placing({own: 1, rival: -1, None: 0}[winner_of(board)])
        lifted = TILE_OF[self.state.board[PLACE[square]]]
        tiles = {seat: lifted if seat == placer else self.state.reserves[seat][0] for seat in self.seats}
        ours, theirs = (set(winning_squares(board, tiles[seat], seat)) for seat in self.seats)
        lead = weights.nearness * (1 / swaps[own] - 1 / swaps[rival])
        lead += weights.edge * (len(LAYOUTS[tiles[own]][0]) - len(LAYOUTS[tiles[rival]][0])) / 3
        lead += weights.threat * (len(ours) ** 0.5 - len(theirs) ** 0.5)
        return Placing(None, lead, (bool(ours), bool(theirs)), (bool(ours - {square}), bool(theirs - {square})))

    def worth(self, placing: Placing, own: Cards, rivals: Cards) -> float:
        """From -1 to 1, with these cards left. The seat that chose last chooses second, and loses the next tie."""
        if placing.result is not None:
            return placing.result
        weights, top = self.weights, own[-1] - rivals[-1]
        lead = placing.lead + weights.top_card * top + weights.mean_card * (_mean(own) - _mean(rivals))
        next_chooser, sign = (1, -1) if self.is_chooser else (0, 1)
        if placing.open_threats[next_chooser]:
            if sign * top >= 0:
                return 0.98 * sign
            lead += sign * weights.choosers_threat
        if placing.threats[1 - next_chooser] and sign * top < 0:
            lead -= sign * weights.backed_threat
        return 0.95 * tanh(lead)


@cache
def _after(cards: Cards, played: int) -> Cards:
    return tuple(card for card in cards if card != played) or CARDS


@cache
def _mean(cards: Cards) -> float:
    """Of the next five cards to be played."""
    return (sum(cards) + 3 * (len(CARDS) - len(cards))) / len(CARDS) * 2
