"""A bot for GAME_SLUG. `showring rules GAME_SLUG` describes its actions and `turn.view`."""

from showring import Bot, Turn

#: Some games offer hundreds of actions, and a decision has about a second.
MOST_TRIED = 20


class Sprout(Bot):
    """Tries some actions on a guess at the full state, and takes the one that looks best."""

    def act(self, turn: Turn) -> str:
        tried = turn.random.sample(turn.legal_actions, min(MOST_TRIED, len(turn.legal_actions)))
        return max(tried, key=lambda action: self.worth(turn, action))

    def worth(self, turn: Turn, action: str) -> float:
        state = turn.sample_state()
        # Where several seats choose at once, the others' choices are guessed too.
        guesses = {seat: turn.random.choice(state.legal_actions(seat)) for seat in state.to_move}
        state.apply(guesses | {turn.seat: action})
        return state.prospects()[turn.seat]
