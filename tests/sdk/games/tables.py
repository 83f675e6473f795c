"""Short ways to drive and watch a match in a test."""

import pytest

from showring.games import IllegalAction


def play(state, *steps):
    """Apply each step: an action for the one seat to move, or a list with an action for each."""
    for step in steps:
        state.apply(dict(zip(state.to_move, [step] if isinstance(step, str) else step, strict=True)))
    return state


def refusal(state, action):
    """Why the first seat to move may not take this action."""
    with pytest.raises(IllegalAction) as refused:
        state.check(state.to_move[0], action)
    return str(refused.value).removeprefix(f"{action} is not legal: ")


def who_can_tell(state, other):
    """The seats, and None for the public, to which two states look different."""

    def seen(which, seat):
        return which.view(seat), which.legal_actions(seat)

    state, other = state.clone(), other.clone()  # a clone lists its actions afresh
    return {seat for seat in (None, *range(len(state.scores()))) if seen(state, seat) != seen(other, seat)}
