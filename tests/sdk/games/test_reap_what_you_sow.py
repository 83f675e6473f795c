from collections import Counter

import pytest

from showring import games
from showring.games import Rng
from showring.games.reap_what_you_sow.beans import BEANS, CROPS, GRID, MULTICOLOURED, Plot, harvest_points
from showring.games.reap_what_you_sow.rules import TURN_CAP
from showring.testing.play import random_play
from tests.sdk.games.tables import play, refusal, who_can_tell

GAME = games.load("reap-what-you-sow")


def table(cups=(5, 5, 5, 5, 5), hand=None, **a1):
    """Seat 0 to move. Cups go down in seat order, so a1 is blueberry. Keywords are beans that seat 1 planted there."""
    state = GAME.start(1)
    crops = [crop for crop, count in zip(CROPS, cups, strict=True) for _ in range(count)]
    state.plots = dict(zip(GRID.names, map(Plot, crops), strict=True))
    state.plots["a1"] = Plot("blueberry", tuple((1, kind) for kind in Counter(a1).elements()))
    state.growers[0].hand = dict(hand or {})
    state.row = ["corn", "corn", "tomato", "larva", "corn"]
    return state


def every_bean(state):
    heaps = [state.bag, state.set_aside, Counter(state.row), {"larva": state.larvae_gone}]
    heaps += [grower.hand for grower in state.growers] + [plot.contents for plot in state.plots.values()]
    return {kind: sum(heap.get(kind, 0) for heap in heaps) for kind in BEANS}


def test_setup():
    state = GAME.start(1)
    assert (state.cups(), len(state.row), state.view(0)["bag"]) == ([5] * 5, 5, 250)
    assert every_bean(state) == {**dict.fromkeys(CROPS, 50), "larva": 5}
    assert MULTICOLOURED not in state.bag


def test_two_beans_come_from_the_row_or_the_bag_and_the_row_refills():
    state = table()
    assert [action.removeprefix("collect ") for action in state.legal_actions(0) if "collect" in action] == [
        *("tomato corn", "tomato larva", "tomato bag", "corn corn", "corn larva", "corn bag", "larva bag", "bag bag")
    ]
    view = play(state, "collect larva bag").view(0)
    assert (view["growers"][0]["beans"], view["growers"][0]["shown"]) == (2, {"larva": 1})
    assert (len(view["row"]), view["bag"], view["to_move"]) == (5, 248, [1])


def test_any_beans_go_in_any_cups_in_one_turn():
    state = play(table(hand={"corn": 7, "larva": 1}), "plant 5 corn a1", "plant 1 corn a1", "plant 1 larva e5")
    assert {action.split()[0] for action in state.legal_actions(0)} == {"plant", "done"}
    assert (state.plots["a1"].contents, state.plots["e5"].contents) == ({"corn": 6}, {"larva": 1})
    assert play(state.clone(), "done").to_move == play(state, "plant 1 corn b1").to_move == (1,)


@pytest.mark.parametrize(
    ("pure", "others", "points"),
    [(4, 0, 0), (3, 1, 0), (5, 0, 10), (4, 1, 4), (4, 2, 4), (5, 3, 2), (3, 2, 2), (3, 3, 1), (0, 5, 1)],
)
def test_purity(pure, others, points):
    assert harvest_points("corn", {"corn": pure, "tomato": others}) == points


def test_a_harvest_scores_rotates_and_leaves_two_crops_in_the_new_cup():
    view = play(table(blueberry=7, tomato=1, collard=2, corn=1, eggplant=2), "harvest a1").view(None)
    assert (view["growers"][0]["points"], view["plots"]["a1"]["crop"]) == (2, "collard")
    assert view["plots"]["a1"]["left_over"] == {"corn": 1, "eggplant": 2}
    assert view["set_aside"] == {"blueberry": 7, "tomato": 1, "collard": 2}


@pytest.mark.parametrize("beans", [{}, {"tomato": 2, "collard": 2}, {"corn": 3}])
def test_the_harvester_settles_a_tie_between_tomato_and_collard(beans):
    state = play(table(**beans), "harvest a1")
    assert state.legal_actions(0) == ["choose tomato", "choose collard"]
    assert refusal(state, "choose corn") == "first choose the next crop for a1: tomato or collard"
    assert (play(state, "choose tomato").plots["a1"].crop, state.to_move) == ("tomato", (1,))


@pytest.mark.parametrize(
    ("seat", "successors"),
    list(enumerate(["tomato collard", "collard corn", "corn eggplant", "eggplant blueberry", "blueberry tomato"])),
)
def test_the_rotation_chart(seat, successors):
    state = table()
    state.to_move = (seat,)
    play(state, f"harvest a{seat + 1}")
    assert state.legal_actions(seat) == [f"choose {crop}" for crop in successors.split()]


def test_one_larva_ruins_the_harvest_and_goes_to_the_harvester():
    state = play(table(blueberry=9, larva=1, tomato=1), "harvest a1")
    assert (state.scores()[0], state.growers[0].hand, state.plots["a1"]) == (0, {"larva": 1}, Plot("tomato"))


@pytest.mark.parametrize("larvae", [2, 3])
def test_more_larvae_infest_the_plot(larvae):
    view = play(table(blueberry=9, corn=1, larva=larvae), "harvest a1").view(0)
    assert "a1" not in view["plots"]
    assert (view["hand"], view["larvae_gone"], view["set_aside"]) == ({}, larvae, {"blueberry": 9, "corn": 1})


def test_a_successor_with_no_cup_gives_way():
    assert play(table(cups=(5, 10, 4, 3, 3), tomato=5), "harvest a1").plots["a1"].crop == "collard"


def test_a_plot_waits_for_a_cup():
    state = play(table(cups=(1, 10, 10, 2, 2), corn=1), "harvest a1")
    assert state.plots["a1"] == Plot(None, ((None, "corn"),), follows="blueberry")
    assert play(state, "harvest b1").plots["a1"] == Plot("tomato", ((None, "corn"),))


def test_the_empty_bag_takes_the_harvested_beans_and_the_multicoloured_one():
    state = table()
    state.bag, state.set_aside = {"corn": 2}, {"tomato": 9}
    play(state, "collect bag bag")
    assert (state.bag, state.set_aside, state.outcome) == ({"tomato": 9, MULTICOLOURED: 1}, {}, None)


@pytest.mark.parametrize("collection", ["collect bag bag", "collect corn corn"])
@pytest.mark.parametrize(
    ("cups", "scores"),
    [((5, 6, 5, 5, 4), [9, 25, 0, 0, 0]), ((6, 6, 6, 4, 3), [17, 8, 8, 0, 0]), ((5,) * 5, [14, 5, 5, 5, 5])],
)
def test_the_multicoloured_bean_ends_the_game_and_most_farms_earn_the_bonus(collection, cups, scores):
    state = table(cups)
    state.bag, state.growers[0].points = {MULTICOLOURED: 1}, 9
    outcome = play(state, collection).outcome
    assert (outcome.scores, outcome.ranks[scores.index(max(scores))]) == (scores, 1)


def test_a_rivals_hand_is_secret():
    assert who_can_tell(table(hand={"corn": 2}), table(hand={"larva": 1, "tomato": 1})) == {0}


def test_a_planted_bean_is_known_only_to_its_planter():
    hand = {"corn": 1, "larva": 1}
    assert who_can_tell(play(table(hand=hand), "plant 1 corn e5"), play(table(hand=hand), "plant 1 larva e5")) == {0}


def test_the_bag_is_secret_and_so_is_a_blind_draw():
    state, twin = table(), table()
    state.bag, twin.bag = {"corn": 9}, {"tomato": 9}
    assert who_can_tell(state, twin) == set()
    assert who_can_tell(play(state, "collect bag bag"), play(twin, "collect bag bag")) == {0}


def test_a_guess_keeps_the_beans_that_a_rival_took_openly():
    state = GAME.start(1)
    taken = play(state, state.legal_actions(0)[0]).growers[0].hand
    assert all(GAME.sample_state(state.view(1), seed).growers[0].hand == taken for seed in range(5))


def test_self_play_meets_every_action_and_bean_and_guesses_account_for_every_bean():
    state, words = GAME.start(3), set()
    for step, actions in enumerate(random_play(state, 3)):
        words.update(*map(str.split, actions.values()))
        if step % 10 == 0 and not state.outcome:
            assert every_bean(state) == every_bean(GAME.sample_state(state.view(step % 3), step)) == BEANS
    assert words >= {"collect", "bag", "plant", "done", "harvest", "choose", *BEANS}
    assert state.outcome.reason == "the multicoloured bean was drawn"
    sample = GAME.sample_state(state.view(0), 0)
    assert (sample.outcome, every_bean(sample), MULTICOLOURED in sample.bag) == (state.outcome, BEANS, False)


def test_self_play_that_never_collects_meets_the_turn_cap():
    state, rng = GAME.start(1), Rng(1)
    while not state.outcome:
        legal = state.legal_actions(state.to_move[0])
        play(state, rng.choice([action for action in legal if "collect" not in action] or legal))
    assert (state.turn, state.outcome.reason) == (TURN_CAP, "the turn cap was reached")
    assert GAME.sample_state(state.view(0), 0).outcome == state.outcome


@pytest.mark.parametrize(
    ("action", "why"),
    [
        ("collect eggplant bag", "the row holds 0 eggplant"),
        ("collect larva larva", "the row holds 1 larva"),
        ("harvest e5", "you may harvest only your own blueberry cups"),
        ("plant 3 corn a1", "you hold 2 corn, and a handful is 1 to 5"),
        ("plant 1 corn c3", "there is no cup on c3"),
    ],
)
def test_a_refusal_names_the_rule(action, why):
    state = table(hand={"corn": 2})
    del state.plots["c3"]
    assert refusal(state, action) == why
