from collections import Counter
from random import Random
from xml.etree import ElementTree

import chess
import pyspiel
import pytest

from showring import games
from showring.bots import HOUSE_BOTS
from showring.games import catalogue, openspiel
from showring.games.game import BadSetup
from showring.games.openspiel import drawing, rules
from showring.games.svg import seat_colour
from showring.local.arena import play_match
from showring.match import Clock
from showring.testing import check_game, checks
from showring.testing.play import random_play, setups


def played(name, moves, **options):
    game = games.load(f"openspiel-{name}", **options)
    state = game.start(1)
    for move in moves:
        state.apply({state.to_move[0]: move})
    return game, state


def test_every_game_of_turns_and_perfect_information_is_there():
    kind = pyspiel.GameType
    assert set(openspiel.GAMES) == {
        game.short_name
        for game in pyspiel.registered_games()
        if (game.dynamics, game.information) == (kind.Dynamics.SEQUENTIAL, kind.Information.PERFECT_INFORMATION)
        and game.max_num_players > 1
        and game.default_loadable
    }


def test_they_are_listed_apart():
    assert len(games.slugs(apart=True)) == 37
    assert not set(games.slugs()) & set(games.slugs(apart=True))
    with pytest.raises(BadSetup, match='did you mean "openspiel-chess"'):
        games.load("chess")


def test_without_the_library_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr(catalogue, "_installed", dict)
    with pytest.raises(BadSetup, match="pip install open-spiel"):
        catalogue.game_class.__wrapped__("openspiel-go")


@pytest.mark.parametrize("slug", games.slugs(apart=True))
def test_passes_the_kit(slug, monkeypatch):
    monkeypatch.setattr(checks, "_check_hash_seeds", lambda setups: None)  # below, with one process for all
    check_game(slug, matches=1, positions=3)
    assert games.load(slug).rulebook().startswith(f"# {games.load(slug).title}\n")


def test_they_play_alike_in_another_process():
    checks._check_hash_seeds([setups(catalogue.game_class(slug))[0] for slug in games.slugs(apart=True)])


@pytest.mark.parametrize("seed", range(3))
def test_chess_agrees_with_python_chess(seed):
    state, board = games.load("openspiel-chess").start(seed), chess.Board()
    for step in random_play(state, seed):
        board.push_uci(step[0 if board.turn == chess.WHITE else 1])
        if state.to_move:
            assert set(state.legal_actions(state.to_move[0])) == {move.uci() for move in board.legal_moves}
    assert state.view(0)["board"] == str(board).replace(" ", "").split()


def test_white_is_seat_0():
    _, state = played("chess", ["f2f3", "e7e5", "g2g4", "d8h4"])
    assert (state.outcome.ranks, state.outcome.scores) == ([2, 1], [-1, 1])


def test_dice_are_fair_and_come_from_the_seed():
    game = games.load("openspiel-pig")

    def roll(seed):
        state = game.start(seed)
        state.apply({0: "roll"})
        return state.view(None)["history"][-1]

    rolls = list(map(roll, range(1_200)))
    assert rolls == list(map(roll, range(1_200)))
    assert sorted(Counter(rolls).values()) == pytest.approx([200] * 6, abs=40)


def test_a_sampled_state_does_not_know_the_next_roll():
    game, state = played("pig", [])
    samples = [game.sample_state(state.view(0), seed) for seed in range(9)]
    for sample in samples:
        sample.apply({0: "roll"})
    assert len({sample.view(0)["position"] for sample in samples}) > 1


def test_endless_play_is_drawn(monkeypatch):
    monkeypatch.setattr(rules, "MOST_MOVES", 6)
    _, state = played("chess", ["e2e4", "d7d5", "e4d5", "a7a6", "a2a3", "h7h6"])
    assert (state.outcome.ranks, state.outcome.reason) == ([1, 1], "the turn cap was reached")


def test_greedy_takes_a_win():
    game, state = played("connect-four", "303030")
    assert {game.rule_of_thumb(state.view(0), state.legal_actions(0), Random(n)) for n in range(9)} == {"3"}


@pytest.mark.parametrize(("name", "options"), [("connect-four", {}), ("hex", {"board_size": 5})])
def test_search_beats_random_from_either_seat(name, options):
    game, bots = games.load(f"openspiel-{name}", **options), [HOUSE_BOTS["search"], HOUSE_BOTS["random"]]
    for seed in range(4):
        match = play_match(game, bots[::-1] if seed % 2 else bots, seed, Clock(60_000))
        assert match.outcome.ranks[seed % 2] < match.outcome.ranks[1 - seed % 2]


def test_the_hex_board_says_truly_which_way_each_seat_plays():
    game, state = played("hex", ["a1", "e1", "a2", "e2", "a3", "e3", "a4", "e4", "a5"], board_size=5)
    picture = game.svg(state.view(None))
    assert state.outcome.ranks == [1, 2]
    assert picture.index("top to bottom") < picture.index("left to right")


@pytest.mark.parametrize(
    ("name", "moves", "fills", "pieces"),
    [
        ("connect-four", "334", ("#d2402a", "#f5d33f"), [2, 1]),
        ("othello", ["d3"], (drawing.INK, drawing.WHITE), [4, 1]),
        ("hex", ["a1", "b2", "k11"], (seat_colour(0), seat_colour(1)), [2, 1]),
        ("go", ["a2", "a1", "b1"], (drawing.INK, drawing.WHITE), [2, 0]),
        ("chess", ["e2e4", "d7d5", "e4d5"], (drawing.WHITE, drawing.INK), [16, 15]),
    ],
)
def test_a_board_shows_each_sides_pieces(name, moves, fills, pieces):
    game, state = played(name, moves)
    shapes = ElementTree.fromstring(game.svg(state.view(None)))
    on_board = [shape.get("fill") for shape in shapes.iter() if shape.get("stroke") == drawing.INK]
    assert list(map(on_board.count, fills)) == pieces


def test_the_hive_is_drawn_from_its_moves():
    moves = "Base;InProgress;White[3];wB1;bQ wB1-;wQ \\wB1;pass;wB1 bQ"
    assert drawing.hive_rows(moves) == ["wQ", "      wB1"]
