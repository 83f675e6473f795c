"""The tree search's two limits: its game's budget of moves, and its share of the clock."""

import json
from random import Random

import pytest

from showring import Turn, games
from showring.bots.tree_search import CLOCK_SHARE, TreeSearch
from showring.games import State

SECONDS = 10


class CountedTurn(Turn):
    """A match's first real choice, on a clock that moves only when a state is sampled."""

    def __init__(self, slug, seconds=SECONDS, seconds_a_sample=0):
        game = games.load(slug)
        state = game.start(1)
        seat = state.to_move[0]
        super().__init__(game, seat, json.dumps(state.view(seat)), state.legal_actions(seat), seconds, Random(0))
        self.seconds, self.seconds_a_sample, self.samples = seconds, seconds_a_sample, 0

    @property
    def time_left(self):
        return self.seconds - self.samples * self.seconds_a_sample

    def sample_state(self):
        self.samples += 1
        return super().sample_state()


@pytest.mark.parametrize("slug", games.slugs())
def test_playouts_are_cut_short_to_fit_the_games_budget(slug, monkeypatch):
    turn, moves, apply = CountedTurn(slug), [], State.apply

    def counted(state, actions):
        moves.extend(actions)
        apply(state, actions)

    monkeypatch.setattr(State, "apply", counted)
    assert TreeSearch(turn, 1).best_action() in turn.legal_actions
    assert turn.game.search_moves <= len(moves) < 1.25 * turn.game.search_moves
    assert turn.samples > 5


def test_on_a_slow_machine_it_stops_once_its_share_of_the_clock_is_spent():
    turn = CountedTurn("seeds-of-war", seconds_a_sample=0.4 * CLOCK_SHARE * SECONDS)
    assert TreeSearch(turn, 1).best_action() in turn.legal_actions
    assert turn.samples == 3


def test_with_no_time_left_it_follows_the_rule_of_thumb():
    turn = CountedTurn("seeds-of-war", seconds=0)
    assert TreeSearch(turn, 1).best_action() == turn.game.rule_of_thumb(turn.view, turn.legal_actions, Random(0))
    assert turn.samples == 0
