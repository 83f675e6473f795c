from collections import Counter
from random import Random

import pytest

from showring import games
from showring.games.seeds_of_war.battle import BATTLE_POWERS
from showring.games.seeds_of_war.land import Farm, Land, Unit
from showring.games.seeds_of_war.refusals import RULES
from showring.games.seeds_of_war.rules import CARDS
from showring.games.seeds_of_war.tables import ACTION_CARDS, FIELD_OF, LAST_ROUND, MINERAL_OF, MINERALS, PREDICTIONS
from showring.testing.play import random_play
from tests.sdk.games.tables import play, refusal, who_can_tell

G, T, W, Z, L = "garlicgoyle", "trollmato", "weremelon", "zucchini", "lieutenant"
WOUNDED, SPROUT = "wounded-trollmato", "zucchini-sprout"


def position(*armies, actions=(), predictions=(), minerals=None):
    """Seat 0 begins a turn. Each army is a seat's units by hex. Seat n has field n, and all hold the same cards."""
    state = games.load("seeds-of-war", seats=len(armies)).start(0)
    stock = dict.fromkeys(MINERALS, 0) | (dict.fromkeys(MINERAL_OF.values(), 5) if minerals is None else minerals)
    state.land = Land([Farm(seat, (T, G, W, Z)[seat], minerals=dict(stock)) for seat in range(len(armies))])
    for seat, army in enumerate(armies):
        state.hands[seat] = {"actions": list(actions), "predictions": list(predictions)}
        for spot, kinds in army.items():
            for kind in kinds:
                state.land.put(Unit(kind, seat), spot)
    state._begin_turn(0)
    return state


def battle(attackers, defenders, at="e5", start="e4", **more):
    """Seat 0 has attacked, and seat 1 is to respond."""
    advance = f"march {start} {at}" if len(attackers) > 1 else f"move {attackers[0]} {start} {at}"
    return play(position({start: attackers}, {at: defenders}, **more), advance, "done")


def army(state, seat):
    return {
        spot: kinds
        for spot in state.land.board
        if (kinds := sorted(unit.kind for unit in state.land.stack(seat, spot)))
    }


def offered(state, verb):
    return [action for action in state.legal_actions(state.to_move[0]) if action.startswith(verb)]


def stock(state, mineral):
    return [farm.minerals[mineral] for farm in state.land.farms]


def test_the_box_has_four_equal_fields_and_two_decks_of_thirty():
    assert Counter(FIELD_OF.values()) == dict.fromkeys(range(4), 12)
    assert [len(cards) for cards in CARDS.values()] == [30, 30]


def test_the_worked_example_of_a_bid_that_nobody_opposes():
    state = play(games.load("seeds-of-war").start(0), "bid weremelon 5", "bid zucchini 0")
    farm = state.view(None)["farms"][0]
    assert (farm["major"], farm["cards"]) == (W, {"actions": 3, "predictions": 3})
    assert farm["minerals"] == {"zinc": 15, "sulfur": 1, "magma": 1, "carrion": 1, "nitrogen": 2}


def test_an_outbid_seat_waits_for_the_rest_and_then_bids_on_another_crop():
    state = play(games.load("seeds-of-war", seats=3).start(0), "bid weremelon 18")
    assert offered(state, "bid weremelon") == ["bid weremelon 19", "bid weremelon 20"]
    assert play(state, "bid weremelon 19").to_move == (2,)
    assert play(state, "bid zucchini 0").to_move == (0,)
    assert not offered(state, "bid weremelon")
    assert play(state, "bid zucchini 1").to_move == (2,)


def test_placing_goes_round_from_the_lowest_bidder_and_keeps_clear_of_rival_fields():
    state = games.load("seeds-of-war", seats=4).start(0)
    play(state, "bid trollmato 3", "bid zucchini 2", "bid weremelon 1", "bid garlicgoyle 2")
    order = []
    while state.phase == "place":
        (seat,) = state.to_move
        order.append(seat)
        spots = {action.split()[2] for action in state.legal_actions(seat)}
        if len(order) <= 12 and state.land.farms[seat].barn == "a1":
            assert spots == {"a1", "a2", "b1", "b2", "c1", "c2", "c3", "d1", "d2", "d3"}
        elif len(order) > 12:
            assert spots == set(state.land.lieutenants(seat))
        play(state, state.legal_actions(seat)[len(order) % len(spots)])
    assert order == [2, 3, 0, 1] * 9
    assert Counter(unit.kind for _, unit in state.land.units(0)) == {L: 3, T: 3, G: 1, W: 1, Z: 1}
    assert (state.to_move, state.round) == ((0,), 1)


@pytest.mark.parametrize(
    ("action", "mineral", "after"),
    [
        ("plant trollmato b2", "magma", [3, 6, 6]),  # the worked example: 2 magma for the major crop,
        ("plant garlicgoyle b2", "sulfur", [2, 7, 6]),  # or 3 sulfur for a minor one
        ("plant garlicgoyle b2 with 1 nitrogen", "nitrogen", [0, 2, 1]),
        ("plant garlicgoyle b5", "sulfur", [6, 3, 6]),  # seat 1's field pays, and nobody is skipped
        ("plant trollmato e5", "magma", [3, 6, 6]),
    ],
)
def test_planting_deals_its_price_round_the_table(action, mineral, after):
    state = position({"b2": [L], "b5": [L], "e5": [L]}, {}, {}, minerals={"magma": 5, "sulfur": 5, "nitrogen": 1})
    assert stock(play(state, action), mineral) == after


def test_planting_needs_a_lieutenant_minerals_and_a_token():
    state = position({"b2": [L], "c2": [T]}, {"h5": [W] * 25}, minerals={"magma": 1, "zinc": 9, "nitrogen": 1})
    assert offered(state, "plant") == ["plant trollmato b2 with 1 nitrogen"]
    assert refusal(state, "plant weremelon b2") == "the box has no weremelon left"


def test_one_sprout_for_each_lieutenant_and_it_stands_still_until_its_owners_next_turn():
    state = play(position({"b2": [L, L]}, {}), "plant trollmato b2", "plant trollmato b2")
    assert {action.split()[1] for action in offered(state, "m")} == {L}
    assert army(play(state, "done", "done"), 0) == {"b2": [L, L, "trollmato-sprout", "trollmato-sprout"]}
    assert army(play(state, "done", "done"), 0) == {"b2": [L, L, T, T]}


@pytest.mark.parametrize(("kind", "steps"), [(G, 2), (T, 1), (W, 1), (Z, 1), (L, 1)])
def test_movement(kind, steps):
    state = position({"e1": [kind]}, {})
    play(state, *["done"] * (kind == L), *(f"move {kind} e{row} e{row + 1}" for row in range(1, steps + 1)))
    assert not offered(state, "move")


def test_a_march_leaves_lieutenants_and_an_attack_ends_a_move():
    state = play(position({"e4": [G, W, L]}, {"e5": [Z]}), "done", "march e4 e5")
    assert army(state, 0) == {"e4": [L], "e5": [G, W]}
    assert state.legal_actions(0) == [*(f"move {L} e4 {spot}" for spot in ("d3", "d4", "e3", "f3", "f4")), "done"]


def test_a_garlicgoyles_power_is_one_more_step_once_a_hex():
    state = play(position({"e1": [G, G]}, {}), "march e1 e2", "march e2 e3", "boost e3 zinc", f"move {G} e3 e4")
    assert (state.legal_actions(0), stock(state, "zinc")) == (["done"], [4, 6])


@pytest.mark.parametrize(
    ("attackers", "defenders", "answers", "attackers_after", "defenders_after"),
    [
        ([W], [G], [], {"e5": [W]}, {}),
        ([G], [W], [], {"e4": [G]}, {"e5": [W]}),
        ([G], [Z], [], {}, {"e5": [Z]}),
        ([W], [T], [], {"e4": [W]}, {"e5": [WOUNDED]}),
        ([W], [WOUNDED], [], {"e5": [W]}, {}),
        ([W], [L, SPROUT], [], {"e5": [W]}, {}),
        ([W], [Z], ["pass", "power weremelon zinc"], {"e5": [W]}, {}),
        ([W], [T], ["power trollmato zinc"], {"e4": [W]}, {"e5": [T]}),
        ([G], [WOUNDED], ["power trollmato zinc"], {"e4": [G]}, {"e5": [T]}),
        ([W, W, W], [Z, Z], ["power zucchini zinc"], {"e5": [W, W, W]}, {"a5": [Z]}),
        ([G], [G], ["play drought"], {}, {"e5": [G]}),
        ([G], [G, G], ["pass", "play pesticides"], {"e5": [G]}, {}),
        ([W, W], [G, G], ["play scarecrow"], {"e4": [W]}, {"e5": [G, G]}),
        ([W, G], [G], ["play stunted-growth"], {"e4": [G, "weremelon-sprout"]}, {"e5": [G]}),
        ([W], [G], ["play volunteer"], {"e4": [W]}, {"e5": [G, G]}),
        ([G], [Z, G], ["pass", "play bumper-crop"], {"e4": [G, T, T]}, {"e5": [G, Z]}),
    ],
)
def test_battles(attackers, defenders, answers, attackers_after, defenders_after):
    state = play(battle(attackers, defenders, actions=ACTION_CARDS), *answers, "pass", "pass")
    assert (state.phase, army(state, 0), army(state, 1)) == ("draw", attackers_after, defenders_after)


def test_the_defender_answers_first_and_a_pass_is_not_final():
    state = battle([W], [W, T], actions=["pesticides", "scarecrow"], minerals={"zinc": 3})
    assert state.legal_actions(1) == ["play scarecrow", "power trollmato zinc", "pass"]
    assert play(state, "pass").legal_actions(0) == ["play pesticides", "power weremelon zinc", "pass"]
    play(state, "power weremelon zinc", "play scarecrow")
    assert (state.legal_actions(0), stock(state, "zinc")) == (["play pesticides", "pass"], [2, 4])


def test_the_loser_assigns_its_damage():
    state = play(battle([W, W], [T, G, L]), "pass", "pass")
    assert state.legal_actions(1) == [f"hit {T}", f"hit {G}", f"hit {L}"]
    assert army(play(state, f"hit {T}", f"hit {L}"), 1) == {"e5": [G, WOUNDED]}


@pytest.mark.parametrize(("start", "at"), [("a4", "a5"), ("a5", "a4")])
def test_a_zucchini_cannot_rise_at_a_barn_that_a_rival_is_on_or_may_fall_back_to(start, at):
    state = battle([W], [Z], at, start)
    assert not offered(state, "power")
    assert refusal(state, "power zucchini zinc").startswith("a zucchini can't rise while a rival is on your barn")


def test_a_stunted_troop_grows_again_unwounded_on_its_owners_turn():
    state = play(battle([G], [WOUNDED], actions=["stunted-growth", "scarecrow"]), "play scarecrow")
    play(state, "play stunted-growth", "pass", "pass")
    assert army(state, 1) == {"e5": ["trollmato-sprout"]}
    assert army(play(state, "done"), 1) == {"e5": [T]}


def test_the_attacker_orders_its_battles_and_each_troop_falls_back_its_own_way():
    state = position({"e4": [G, W], "d4": [W], "e6": [G]}, {"e5": [Z, Z], "e7": [G]})
    play(state, "march e4 e5", f"move {W} d4 e5", f"move {G} e6 e7", "done")
    assert state.legal_actions(0) == ["attack e5", "attack e7"]
    play(state, "attack e7", "pass", "pass", "pass", "pass")
    assert army(state, 0) == {"e4": [G, W], "d4": [W], "e6": [G]}


@pytest.mark.parametrize(("hexes", "held", "gain"), [(2, 5, 0), (3, 5, 1), (8, 5, 2), (9, 19, 2)])
def test_resources_are_a_major_mineral_for_three_hexes_while_the_box_lasts(hexes, held, gain):
    state = position({f"e{row + 1}": [G] for row in range(hexes)}, {}, minerals={"magma": held})
    assert stock(play(state, "done"), "magma") == [held + gain, held]


def test_mineral_deposits_pay_for_planting():
    state = play(position({"b2": [L]}, {}, actions=["mineral-deposits"], minerals={}), "play mineral-deposits")
    assert "plant zucchini b2 with 3 nitrogen" in state.legal_actions(0)


def test_one_discard_then_both_hands_refill_from_reshuffled_discards():
    state = position({}, {}, actions=["drought"], predictions=["seedbed"] * 3)
    state.decks["predictions"].pile, state.decks["predictions"].discards = [], ["squatter"] * 20
    play(state, "done", "discard seedbed")
    assert (len(state.hands[0]["actions"]), state.hands[0]["predictions"]) == (3, ["seedbed", "seedbed", "squatter"])
    assert state.to_move == (1,)


def test_a_rivals_barn_scores_once_for_each_seat():
    state = play(position({"a4": [G], "a2": [G], "i2": [G]}, {}), f"move {G} a2 a1", f"move {G} i2 i1")
    assert state.scores() == [0, 0]
    play(state, f"move {G} a4 a5", f"move {G} a5 a4", "boost a4 zinc", f"move {G} a4 a5")
    assert state.scores() == [5, 0]


@pytest.mark.parametrize(("attackers", "points"), [([G], 0), ([W], 5)])
def test_a_guarded_barn_must_be_cleared(attackers, points):
    assert play(battle(attackers, [G], "a5", "a4"), "pass", "pass").scores() == [points, 0]


@pytest.mark.parametrize(
    ("card", "enough", "too_little"),
    [
        ("early-frost", ([W], [G]), ([G], [G])),
        ("landslide", ([W, W], [L]), ([W, W], [G])),
        ("mixed-salad", ([W, G, Z], [G]), ([W, W, Z], [G])),
        ("grim-reaping", ([W, W, W], [G, G, G]), ([W, W, G], [G, G, G])),
        ("melon-massacre", ([W, W, W], [W, W, W]), ([W, W, W], [W, W, G])),  # the worked example
        ("nipped-in-the-bud", ([G], [SPROUT]), ([G], [L])),
        ("bought-the-farm", ([G], [L]), ([G], [SPROUT])),
        ("stone-wall", ([G], [Z]), ([W], [Z])),
    ],
)
def test_predictions_about_a_battle(card, enough, too_little):
    winner = int(card == "stone-wall")
    assert play(battle(*enough, predictions=[card]), "pass", "pass").scores()[winner] == PREDICTIONS[card].points
    assert play(battle(*too_little, predictions=[card]), "pass", "pass").scores() == [0, 0]


@pytest.mark.parametrize(
    ("card", "units"),
    [
        ("wide-acres", {spot: [G] for spot in list(FIELD_OF)[:9]}),
        ("land-baron", {spot: [G] for spot in list(FIELD_OF)[:14]}),
        ("crossroads", {"e5": [G]}),
        ("trespasser", {"a4": [G], "b4": [G], "b5": [G]}),
        ("squatter", {"b2": [L], "b5": [L]}),
        ("seedbed", {"b2": [SPROUT], "b1": ["weremelon-sprout"]}),
        ("monoculture", {"b2": [T] * 8 + [WOUNDED, G], "b1": [T]}),
    ],
)
def test_predictions_about_a_farm(card, units):
    for spots, points in ((list(units), PREDICTIONS[card].points), (list(units)[:-1], 0)):
        state = position({}, {}, predictions=[card])
        state.land.board = {spot: [Unit(kind, 0) for kind in units[spot]] for spot in spots}
        assert play(state, "done").scores() == [points, 0]
        assert (card in state.hands[0]["predictions"]) != bool(points)


@pytest.mark.parametrize(("points", "leads", "after"), [(7, ["zinc", "sulfur"], 8), (7, ["zinc"], 7), (6, MINERALS, 6)])
def test_the_worked_example_of_leading_in_two_minerals_as_the_final_point(points, leads, after):
    state = position({}, {}, predictions=["mineral-baron"])
    state.land.farms[0].points = points
    for mineral in leads:
        state.land.gain(0, mineral, 1)
    assert play(state, "done").scores()[0] == after
    assert bool(state.outcome) == (after == 8)


def test_eight_points_win_at_once():
    state = position({"a4": [G]}, {}, {})
    state.land.farms[0].points, state.land.farms[2].points = 3, 7
    assert play(state, f"move {G} a4 a5").outcome.ranks == [1, 3, 2]


def test_at_the_turn_cap_most_points_win():
    state = position({}, {}, {})
    state.round, state.land.farms[1].points, state.land.farms[2].points = LAST_ROUND, 7, 1
    assert play(state, *["done"] * 5).outcome is None
    assert play(state, "done").outcome.ranks == [3, 1, 2]


def test_a_seat_whose_last_lieutenant_has_fallen_plants_no_more():
    state = play(battle([W], [L]), "pass", "pass", "done")
    assert (state.to_move, state.phase, army(state, 1)) == ((1,), "move", {})


@pytest.mark.parametrize("deck", CARDS)
@pytest.mark.parametrize("secret", ["deck", "hand"])
def test_a_secret_shows_in_no_other_view(deck, secret):
    state = battle([W], [G], actions=["drought"], predictions=["seedbed"])
    twin = state.clone()
    if secret == "deck":
        twin.decks[deck].pile.reverse()
    else:
        twin.hands[1][deck] = [CARDS[deck][-1]]
    assert twin.hidden_from(0) != state.hidden_from(0)
    assert who_can_tell(state, twin) == ({1} if secret == "hand" else set())


def self_play(style, seats, seed):
    """Every verb used, card played and prediction scored in one match, and how it ended."""
    game, random, seen = games.load("seeds-of-war", seats=seats), Random(seed), set()
    state = game.start(seed)
    while not state.outcome:
        legal = state.legal_actions(seat := state.to_move[0])
        if style == "greedy":
            action = game.rule_of_thumb(state.view(seat), legal, random)
        else:
            action = "done" if style == "idle" and "done" in legal else random.choice(legal)
        play(state, action)
        seen.update(action.split()[: 2 if action.startswith(("play", "power")) else 1])
        seen.update(line.split()[3].rstrip(":") for line in state.news if "foretold" in line)
    return seen | {state.outcome.reason}


def test_self_play_meets_every_action_card_and_ending():
    matches = [("greedy", 2, 5), ("greedy", 2, 14), ("greedy", 2, 11), ("idle", 2, 0), ("random", 4, 7)]
    verbs = {"done", "pass", *(verb for verbs in RULES.values() for verb in verbs)}
    expected = {
        *verbs,
        *BATTLE_POWERS,
        *ACTION_CARDS,
        *PREDICTIONS.keys() - {"melon-massacre"},  # too rare to meet, and tested above
        "a seat reached 8 points",
        "the turn cap was reached",
    }
    assert set().union(*(self_play(*match) for match in matches)) == expected


def test_tokens_stay_within_the_box():
    state = games.load("seeds-of-war", seats=4).start(1)
    for _ in random_play(state, 1):
        assert all(min(stock(state, mineral)) >= 0 and sum(stock(state, mineral)) <= 40 for mineral in MINERALS)
        assert min(state.land.tokens_left().values()) >= 0
        assert state.phase in ("move", "attack", "respond", "damage", "over") or not state.land.contested()


def test_the_page_lists_every_card_as_it_is():
    page = games.load("seeds-of-war").rulebook()
    assert all(f"| `{name}` | {card.count} |" in page for name, card in ACTION_CARDS.items())
    assert all(f"| `{name}` | {card.count} | {card.points} |" in page for name, card in PREDICTIONS.items())


@pytest.mark.parametrize(
    ("action", "why"),
    [
        ("plant weremelon b2", "it costs 3 zinc or nitrogen, and seat 0's field has 2 zinc"),
        ("plant trollmato c2", "a sprout goes on a hex with your lieutenant"),
        ("plant weremelon c2", "a sprout goes on a hex with your lieutenant"),
        ("plant trollmato b2 with 1 nitrogen", "seat 0's field has 0 nitrogen"),
        ("plant trollmato b2 with 9 nitrogen", RULES["plant"]["plant"]),
        ("play drought", "only mineral-deposits is played outside a battle"),
        ("play volunteer", "you hold no such card"),
        ("move lieutenant b2 b1", "this is the plant phase"),
    ],
)
def test_a_refusal_names_the_rule(action, why):
    assert refusal(position({"b2": [L]}, {}, actions=["drought"], minerals={"zinc": 2, "magma": 2}), action) == why
