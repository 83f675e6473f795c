"""Parched's rule of thumb: bring the water nearer to your field than to theirs, and bid by what is at stake."""

from collections.abc import Sequence
from random import Random

from showring.games.parched.board import LAYOUTS, SQUARES, Board, routes, swaps_needed, with_tile
from showring.games.parched.rules import NO_CARDS, YIELD, ParchedState, side_of
from showring.games.parched.view import ParchedView

WIN = 10.0
#: How much a rival's progress counts against one's own. Two players who only defend never finish.
CAUTION = 0.7
#: How often the chooser expects to win its permit, since it takes the ties.
CHOOSERS_CHANCE = 0.65


def choose(view: ParchedView, legal_actions: Sequence[str], random: Random) -> str:
    state, seat = ParchedState.from_view(view), view["seat"] or 0
    side, permit = side_of(seat), state.round.permit
    rival = next(other for other in state.priority if side_of(other) != side)

    def options(square: str, placer: int) -> dict[str, float]:
        layouts = (layout for tile in state.reserves[placer] for layout in LAYOUTS[tile])
        return {f"place {layout}": _worth(with_tile(state.board, square, layout), side) for layout in layouts}

    def promise(action: str) -> float:
        square = action.removeprefix("choose ")
        best = max(options(square, seat).values())
        if state.variant == NO_CARDS:
            return best
        return CHOOSERS_CHANCE * best + (1 - CHOOSERS_CHANCE) * min(options(square, rival).values())

    if permit is None:
        return max(legal_actions, key=lambda action: (promise(action), random.random()))
    own = options(permit, seat)
    if state.round.winner is not None:
        return max(legal_actions, key=lambda action: (own[action], random.random()))
    stake = max(own.values()) - min(options(permit, rival).values())
    if stake < 1:
        return legal_actions[int(max(stake, 0) * random.random() * len(state.cards[seat]))]
    return _bid_to_win(state, seat, may_yield=YIELD in legal_actions)


def _worth(board: Board, side: int) -> float:
    swaps = swaps_needed(board)
    if all(swaps):
        return 1 / swaps[side] - CAUTION / swaps[1 - side]
    own, theirs = (routes(board).get(which, 2 * len(SQUARES)) for which in (side, 1 - side))
    return WIN * ((own < theirs) - (own > theirs))


def _bid_to_win(state: ParchedState, seat: int, may_yield: bool) -> str:
    """The lowest card that is sure to win, or else the side's highest."""
    side, cards = side_of(seat), state.cards[seat]
    loses_ties = side != side_of(state.round.chooser)
    needed = max(map(max, state.cards[1 - side :: 2])) + loses_ties
    if sure := [card for card in cards if card >= needed]:
        return f"bid {min(sure)}"
    return YIELD if may_yield and max(map(max, state.cards[side::2])) > max(cards) else f"bid {max(cards)}"
