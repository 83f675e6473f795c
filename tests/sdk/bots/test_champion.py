"""The champions' tools, and positions in which one move is right."""

import json
from itertools import count
from random import Random

import pytest

from showring import Turn, games
from showring.bots import Champion
from showring.bots.champion.mixed_strategies import solved
from showring.bots.champion.playouts import best_by_playouts
from showring.games.farm_feud.frontier import Land
from showring.games.farm_feud.walks import EVERYWHERE, GRID, quick_reach, walk_ends
from showring.games.parched.board import LAYOUTS, SQUARES, winner_of, winning_squares, with_tile
from showring.testing.play import random_play


def champion_plays(game, state, seat):
    """For as long as the seat is to move."""
    bot = Champion()
    while state.to_move == (seat,):
        turn = Turn(game, seat, json.dumps(state.view(seat)), state.legal_actions(seat), 600, Random(0))
        state.apply({seat: bot.act(turn)})


def test_playouts_find_a_small_gain_under_shared_luck_and_stop_early():
    random, tries = Random(0), count(1)
    best = best_by_playouts([0, 0.1, -1], lambda: random.gauss(0, 100), lambda luck, option: luck + option, tries)
    assert best == 0.1
    assert next(tries) < 50


def test_a_game_of_mixed_strategies_is_solved():
    value, plays = solved([[3, -1], [-2, 1], [-3, -2]], 2000)
    assert value == pytest.approx(1 / 7, abs=0.03)
    assert [share / sum(plays) for share in plays] == pytest.approx([3 / 7, 4 / 7, 0], abs=0.03)


def test_the_quick_walks_of_farm_feud_miss_no_square_and_are_exact_for_short_cards():
    random = Random(0)
    for _ in range(200):
        start, open_squares = (
            random.choice(GRID.squares),
            (random.getrandbits(49) | random.getrandbits(49)) & EVERYWHERE,
        )
        for card, quick in enumerate(quick_reach(start, open_squares), 1):
            exact = sum(1 << square for square in walk_ends(start, open_squares, False, 5)[card])
            assert quick == exact if card < 5 else quick & exact == exact


def test_the_winning_squares_of_parched_are_those_found_by_trying_every_placing():
    found = 0
    for seed in range(8):
        state = games.load("parched").start(seed)
        for board in {state.board for _ in random_play(state, seed) if not state.outcome}:
            for tile, layouts in LAYOUTS.items():
                wins = {at for at in SQUARES for layout in layouts if winner_of(with_tile(board, at, layout)) == 0}
                assert set(winning_squares(board, tile, 0)) == wins
                found += len(wins)
    assert found > 20


def test_at_farm_feud_it_shoots_its_way_out_of_a_pen_and_then_shoots_the_rival():
    game, at = games.load("farm-feud"), GRID.by_name
    state = game.start(1)
    own, rival = state.frontier.farmers
    state.frontier.land = {at["a1"]: Land(0), **{at[name]: Land(1) for name in ("a2", "b1", "d1")}}
    own.at, own.coins, rival.at = at["a1"], 10, at["d1"]
    state.deck.pile += state.hands[0]
    state.hands[0] = [state.deck.pile.pop(state.deck.pile.index(2)) for _ in range(3)]
    champion_plays(game, state, 0)
    assert (state.outcome.ranks, state.outcome.reason) == ([1, 2], "a farmer was shot")
