"""What each seat witnesses, and what it doesn't."""

import pytest

from showring import games
from showring.games.hickonomics.rules import HickState
from showring.games.history import Seen
from showring.games.rng import Rng
from showring.games.state import State
from showring.match import Clock, Match
from showring.testing import GameFault, check_game
from showring.testing.play import random_actions
from tests.sdk.games.tables import play


def steps_of(slug, seats=None, most=400):
    state, rng = games.load(slug, seats=seats).start(1), Rng(1)
    return [state.apply_witnessed(random_actions(state, rng)) for _ in range(most) if state.outcome is None]


@pytest.mark.parametrize(
    ("slug", "verbs"),
    [
        ("yugoslavia", {"bid", "pass"}),
        ("hickonomics", {"offer", "ask", "decline", "bid"}),
        ("fierce-farmers", {"bid", "rain"}),
        ("reap-what-you-sow", {"harvest", "collect"}),
    ],
)
def test_every_seat_and_the_public_witness_every_open_action(slug, verbs):
    steps = steps_of(slug)
    played = [item for step in steps for item in sorted(step.actions.items()) if item[1].split()[0] in verbs]
    assert {action.split()[0] for _, action in played} == verbs
    for witness in (None, 0, 1):
        seen = [item for step in steps for item in step.seen_by(witness)]
        assert [item for item in seen if item.seat is not None and item.text.split()[0] in verbs] == played


@pytest.mark.parametrize("slug", games.slugs())
def test_a_match_keeps_for_each_witness_what_its_steps_showed_them(slug):
    steps, match = steps_of(slug, most=60), Match(games.load(slug), 1, Clock())
    for step in steps:
        for seat, action in step.actions.items():
            match.answer(seat, action, 0)
    for witness in (None, *range(match.game.seats)):
        assert match.history(witness) == [item for step in steps for item in step.seen_by(witness)]


def test_a_game_that_says_nothing_shows_a_seat_only_its_own_actions(monkeypatch):
    monkeypatch.setattr(type(games.load("plant").start(1)), "actions_are_open", State.actions_are_open)
    (step,) = steps_of("plant", 2, most=1)
    ((seat, action),) = step.actions.items()
    assert [step.seen_by(witness) for witness in (seat, 1 - seat, None)] == [[Seen(seat, action)], [], []]


def test_the_kit_finds_a_history_that_names_a_face_down_card(monkeypatch):
    monkeypatch.setattr(HickState, "_shown_of", lambda self, actions: actions)
    with pytest.raises(GameFault, match="history gives a secret away"):
        check_game("hickonomics")


def test_a_partners_card_that_is_not_played_stays_secret():
    state = games.load("parched", seats=4).start(1)
    play(state, state.legal_actions(0)[0])
    step = state.apply_witnessed({0: "yield", 1: "bid 1", 2: "bid 2", 3: "bid 3"})
    assert step.seen_by(None) == [(0, "yield"), (1, "bid 1"), (2, "bid 2")]


def test_the_table_learns_how_many_beans_went_into_a_cup_but_not_in_what_handfuls():
    def seen(hand, *actions):
        state = games.load("reap-what-you-sow").start(1)
        state.growers[0].hand = {**hand, "corn": 1}
        steps = [(state.apply_witnessed({0: action}), state.is_behind_a_screen()) for action in (*actions, "done")]
        assert [is_screened for _, is_screened in steps] == [True] * len(actions) + [False]
        return [item for step, _ in steps for item in step.seen_by(1)], state.view(1)["log"]

    mixed = seen({"blueberry": 3, "larva": 1}, "plant 3 blueberry a1", "plant 1 larva a1")
    assert mixed == seen({"blueberry": 4}, "plant 4 blueberry a1")
    assert mixed == ([(None, "seat 0 plants 4 in a1")], ["seat 0 plants 4 in a1"])
