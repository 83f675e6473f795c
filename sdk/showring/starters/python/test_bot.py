"""Run with `python -m unittest`."""

import json
import unittest
from random import Random

from bot import Sprout

from showring import Turn, games


class TestSprout(unittest.TestCase):
    def test_it_plays_a_whole_match_legally(self):
        game, random, bot = games.load("GAME_SLUG"), Random(1), Sprout()
        state = game.start(seed=1)
        while state.outcome is None:
            actions = {seat: random.choice(state.legal_actions(seat)) for seat in state.to_move}
            if 0 in actions:
                turn = Turn(game, 0, json.dumps(state.view(0)), state.legal_actions(0), 10, random)
                actions[0] = bot.act(turn)
                assert actions[0] in state.legal_actions(0)
            state.apply(actions)
