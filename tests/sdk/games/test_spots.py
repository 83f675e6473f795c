"""What a person can click in each game's drawing."""

import re
from random import Random

import pytest

from showring import games

SQUARE = re.compile(r"\b[a-z]\d+\b")


@pytest.mark.parametrize("slug", games.slugs())
def test_every_square_that_an_action_names_can_be_clicked_and_so_can_something_in_every_game(slug):
    game, random, used = games.load(slug), Random(1), set()
    state = game.start(1)
    for _ in range(40):
        seat = state.to_move[0]
        spots = {
            each for found in re.findall('data-spot="(.*?)"', game.svg(state.view(seat))) for each in found.split(",")
        }
        legal = f" {' | '.join(state.legal_actions(seat))} "
        assert set(SQUARE.findall(legal)) <= {phrase.split()[-1] for phrase in spots}
        assert all(len(phrase.split()) <= 3 for phrase in spots)
        used |= {phrase for phrase in spots if f" {phrase} " in legal}
        state.apply(
            {seat: game.rule_of_thumb(state.view(seat), state.legal_actions(seat), random) for seat in state.to_move}
        )
        if state.outcome:
            break
    assert used
