"""A position that shows what a game looks like."""

from random import Random

from showring.games.game import Game
from showring.games.state import State

MOST_STEPS = 225


def sample_position(game: Game) -> State:
    """Two thirds through a match between greedy bots, or early in a long one. It is the same every time."""
    state, random = game.start(1), Random(1)
    steps: list[dict[int, str]] = []
    while state.outcome is None and len(steps) < MOST_STEPS:
        steps.append(
            {seat: game.rule_of_thumb(state.view(seat), state.legal_actions(seat), random) for seat in state.to_move}
        )
        state.apply(steps[-1])
    state = game.start(1)
    for actions in steps[: 2 * len(steps) // 3]:
        state.apply(actions)
    return state
