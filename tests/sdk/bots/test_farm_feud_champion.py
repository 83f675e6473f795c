"""Farm Feud's champion: its model against the rules, and positions in which one turn is right."""

import json
from random import Random

import pytest

from showring import Turn, games
from showring.bots import Champion
from showring.bots.champion.games.farm_feud.features import appraise
from showring.bots.champion.games.farm_feud.position import read
from showring.bots.champion.games.farm_feud.tree import Tree
from showring.bots.champion.games.farm_feud.turns import plans
from showring.bots.champion.games.farm_feud.weights import WEIGHTS
from showring.games.cards import without
from showring.games.farm_feud.frontier import Land
from showring.games.farm_feud.rules import CARDS
from showring.games.farm_feud.walks import GRID, each, quick_ride, riding_room, walk_ends
from showring.games.grids import reachable

GAME, AT = games.load("farm-feud"), GRID.by_name


def set_up(own, rivals, hand, coins=(0, 0)):
    """Seat 0 is to move. Each farmer stands on the first of its squares."""
    state = GAME.start(1)
    for seat, names in enumerate((own.split(), rivals.split())):
        state.frontier.land |= {AT[name]: Land(seat) for name in names}
        state.frontier.farmers[seat].at, state.frontier.farmers[seat].coins = AT[names[0]], coins[seat]
    rest = Random(0).sample(without(CARDS, hand), len(CARDS) - len(hand))
    state.hands, state.deck.pile = [list(hand), rest[:3]], rest[3:]
    return state


def champion_plays(state, effort=0.2):
    bot, (seat,), played = Champion(), state.to_move, []
    bot.effort = effort
    while state.to_move == (seat,):
        turn = Turn(GAME, seat, json.dumps(state.view(seat)), state.legal_actions(seat), 600, Random(0))
        played.append(bot.act(turn))
        state.apply({seat: played[-1]})
    return played


def carry_out(state, plan):
    (seat,) = state.to_move
    for action in plan.actions:
        if state.stage == "plant":
            state.apply({seat: "plant tomato"})
        if action.startswith("shoot"):
            state.apply({seat: "buy rifle"})
        if state.to_move == (seat,):
            state.apply({seat: action})


def test_the_quick_rides_miss_no_square_and_are_exact_for_short_cards():
    random = Random(0)
    for _ in range(100):
        start, open_squares = random.choice(GRID.squares), random.getrandbits(49)
        for card, quick in enumerate(quick_ride(start, open_squares), 1):
            exact = sum(1 << square for square in walk_ends(start, open_squares, True, 5)[card])
            assert quick == exact if card < 4 else quick & exact == exact
        room = reachable([start], GRID.around, set(each(open_squares)).__contains__)
        assert set(each(riding_room(start, open_squares))) == room


def test_a_plan_is_legal_and_leaves_the_position_that_it_says():
    verbs = set()
    for seed in range(8):
        state, random = GAME.start(seed), Random(seed)
        while not state.outcome:
            (seat,) = state.to_move
            if state.turn % 8 < 2:
                state.frontier.farmers[seat].coins = random.randrange(16)
            options = list(plans(*read(state.view(seat)), exact=True))
            if not (options := [plan for plan in options if plan.leaves]):
                break
            plan = random.choice([plan for plan in options if "buy horse" in plan.actions] or options)
            carry_out(state, plan)
            verbs |= {action.split()[0] for action in plan.actions}
            if not state.outcome:
                assert without_cards(read(state.view(seat))[1]) == without_cards(plan.leaves)
    assert verbs == {"move", "shoot", "buy", "done"}


def without_cards(position):
    return position._replace(mover=position.mover._replace(held=()), waiter=position.waiter._replace(held=()))


def test_the_chance_of_being_shot_is_that_of_the_rival_holding_the_card():
    state = set_up("a1", "c1", [1, 1, 1], coins=(0, 5))
    state.frontier.land[AT["a2"]], state.frontier.land[AT["b2"]], state.to_move = Land(0), Land(0), (1,)
    # Only a 1 ends on b1, and three of the 27 unseen cards are 1s.
    assert appraise(*read(state.view(0))).shoots == pytest.approx(1 - (24 * 23 * 22) / (27 * 26 * 25))


def test_every_feature_has_its_weight():
    assert len(appraise(*read(GAME.start(1).view(0))).features) == 2 * len(WEIGHTS)


def test_it_buys_a_barn_a_horse_and_a_rifle_to_shoot_across_a_corner():
    state = set_up("a1", "c2 a2 b1", [1, 1, 1], coins=(15, 0))
    state.frontier.land[AT["a1"]] = Land(0, barren=True)
    assert champion_plays(state) == ["buy barn", "buy horse", "move 1 b2", "buy rifle", "shoot c2"]
    assert state.outcome.ranks == [1, 2]


def test_it_claims_the_rivals_only_way_out():
    state = set_up("e1 a2", "a1", [1, 3, 4])
    champion_plays(state)
    assert (state.outcome.ranks, state.outcome.reason) == ([1, 2], "a farmer could not move")


def test_on_the_last_turn_it_spends_its_coins_on_land_even_when_started_after_the_move():
    state = set_up("a1 a2", "g7 g6 b1", [1, 2, 3], coins=(5, 0))
    state.turn, state.stage = 240, "moved"
    champion_plays(state)
    assert state.outcome.scores == [3, 2]


def test_effort_sets_the_positions_that_it_judges(monkeypatch):
    trees, best = [], Tree.best
    monkeypatch.setattr(Tree, "best", lambda tree, *rest: trees.append(tree) or best(tree, *rest))
    for effort in (0.1, 0.15, 0.45):
        champion_plays(GAME.start(1), effort)
    less, more = trees
    assert 2 * less.positions < more.positions < 4 * less.positions
