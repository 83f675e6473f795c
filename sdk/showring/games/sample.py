"""A position that shows what a game looks like."""

from random import Random

from showring.games.game import Game
from showring.games.state import State

MOST_STEPS = 150


def sample_position(game: Game) -> State:
    """The middle of a match between greedy bots, or an early point in a long one. It is the same every time."""
    state, random, steps = game.start(1), Random(1), []
    while state.outcome is None and len(steps) < 2 * MOST_STEPS:
        steps.append(
            {seat: game.rule_of_thumb(state.view(seat), state.legal_actions(seat), random) for seat in state.to_move}
        )
        state.apply(steps[-1])
    state = game.start(1)
    for actions in steps[: len(steps) // 2]:
        state.apply(actions)
    return state
