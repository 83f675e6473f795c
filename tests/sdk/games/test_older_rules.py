"""A game that changes its rules, and the matches that were played before."""

from typing import ClassVar

import pytest

from showring.games import Option, catalogue
from showring.games.catalogue import load_with
from showring.games.game import BadSetup
from showring.games.plant import Plant
from showring.games.plant.rules import PlantState
from showring.match import Clock, Entry, EntryKind, Match
from showring.replay import BadReplay, Replay
from showring.testing import GameFault, check_game
from showring.testing.play import random_play
from showring.viewer.timeline import Timeline


class First(Plant):
    seat_counts = (2,)
    known_options: ClassVar = {"dropped": Option((False, True), "An option that the second version lacks.")}


class Second(Plant):
    """The first move is made for you."""

    seat_counts, rules_version, older_rules = (2,), 2, (First,)

    def start(self, seed):
        state = PlantState(self.seats)
        state.apply({seat: state.legal_actions(seat)[0] for seat in state.to_move})
        return state


@pytest.fixture(autouse=True)
def _second_is_installed(monkeypatch):
    monkeypatch.setattr(catalogue, "game_class", lambda slug: Second)


def replay_of(game):
    match = Match(game, 1, Clock())
    for actions in random_play(game.start(1), 1):
        for seat, action in actions.items():
            match.note(Entry(seat, EntryKind.MOVE, action, 0))
    return Replay.of(match, ["a", "b"])


def test_the_newest_rules_are_the_default():
    assert [type(load_with("plant", 2, {}, version)) for version in (None, 2, 1)] == [Second, Second, First]


@pytest.mark.parametrize("game", [First(dropped=True), Second()])
def test_a_replay_is_verified_and_drawn_by_its_own_rules(game):
    replay = replay_of(game)
    replay.verify()
    assert Timeline(replay).view(0, None) == game.start(1).view(None)


def test_an_old_replay_is_not_valid_under_the_new_rules():
    replay = replay_of(First())
    replay.rules_version, replay.options = 2, {}
    with pytest.raises(BadReplay, match="move 1"):
        replay.verify()


@pytest.mark.parametrize(("version", "advice"), [(0, "the older rules were not kept"), (3, "upgrade it")])
def test_rules_that_are_not_here_are_refused(version, advice):
    with pytest.raises(BadSetup, match=f"version {version} of the rules of plant, .* has version 2; {advice}"):
        load_with("plant", 2, {}, version)


def test_the_kit_plays_the_older_rules_too(monkeypatch):
    monkeypatch.setattr(First, "text", lambda self, view: "")
    with pytest.raises(GameFault, match="rules version 1, seed 0: the text board is empty"):
        check_game(Second, matches=1, positions=2)


@pytest.mark.parametrize(("fact", "value"), [("slug", "weed"), ("rules_version", 2)])
def test_the_kit_refuses_older_rules_that_would_never_be_found(monkeypatch, fact, value):
    monkeypatch.setattr(First, fact, value)
    with pytest.raises(GameFault, match="each of older_rules needs"):
        check_game(Second)
