import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from showring import games
from showring.games.farm_feud.frontier import Ditch, Land
from showring.games.farm_feud.rules import TURN_CAP
from showring.games.farm_feud.walks import EVERYWHERE, GRID, walk_ends
from showring.testing.play import random_play
from tests.sdk.games.tables import play, refusal, who_can_tell

AT = GRID.by_name
MINE, THEIRS, BARREN = Land(0), Land(1), Land(0, barren=True)


def position(hand=(1, 1, 1), at="a1", rival="g7", coins=0, items=(), rival_items=(), **squares):
    """Seat 0 to move. Keywords such as `a2=Land(1)` put land or a ditch on a square."""
    state = games.load("farm-feud").start(1)
    state.hands[0] = list(hand)
    for farmer, name, owned in zip(state.frontier.farmers, (at, rival), (items, rival_items), strict=True):
        farmer.at = AT[name]
        for item in owned:
            farmer.items[item] += 1
    state.frontier.farmers[0].coins = coins
    for name, thing in squares.items():
        (state.frontier.land if isinstance(thing, Land) else state.frontier.ditches)[AT[name]] = thing
    return state


def offered(state, verb):
    return {action.split()[-1] for action in state.legal_actions(0) if action.startswith(verb)}


def test_setup():
    state = games.load("farm-feud").start(1)
    assert [farmer["at"] for farmer in state.view(0)["farmers"]] == ["d4", "d4"]
    assert [len(hand) for hand in state.hands] == [3, 3]
    assert sorted(sum(state.hands, state.deck.pile)) == sorted([1, 2, 3, 4, 5] * 6)


@pytest.mark.parametrize(
    ("card", "setting", "ends"),
    [
        (1, {}, "a2 b1"),
        (2, {}, "a3 b2 c1"),
        (4, {"a3": THEIRS, "b3": THEIRS, "c1": THEIRS, "c2": THEIRS}, ""),  # the way round ends on the start
        (2, {"a2": MINE, "b1": THEIRS}, "a3 b2"),
        (2, {"a2": Ditch(0)}, "b2 c1"),
        (1, {"items": ["horse"]}, "a2 b1 b2"),
        (2, {"items": ["horse"], "b1": THEIRS, "a2": THEIRS}, "a3 b3 c1 c2 c3"),
    ],
)
def test_where_a_card_leads(card, setting, ends):
    assert offered(position(hand=[card] * 3, **setting), "move") == set(ends.split())


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.sampled_from(GRID.squares), st.integers(0, EVERYWHERE), st.booleans())
def test_walks_agree_with_listing_every_path(start, open_squares, mounted):
    paths, neighbours = [[start]], GRID.around if mounted else GRID.beside
    for ends in walk_ends(start, open_squares, mounted, 5):
        assert set(ends) == {path[-1] for path in paths}
        paths = [[*p, near] for p in paths for near in neighbours[p[-1]] if open_squares >> near & 1 and near not in p]


def test_a_move_spends_a_card_draws_another_and_claims_unsettled_land():
    state = position(hand=[1, 2, 3])
    top = state.deck.pile[-1]
    view = play(state, "move 2 b2").view(0)
    assert (view["hand"], view["discards"], view["to_move"]) == (sorted([1, 3, top]), [2], [1])
    assert state.frontier.land == {AT["b2"]: MINE}


def test_the_centre_is_shared_and_never_owned():
    assert play(position(at="d3", rival="d4"), "move 1 d4").frontier.land == {}


def test_bare_land_takes_any_crop():
    state = play(position(a2=MINE), "move 1 a2")
    assert state.legal_actions(0) == ["plant lettuce", "plant corn", "plant tomato"]
    assert play(state, "plant corn").frontier.land[AT["a2"]] == Land(0, "corn", 1)


@pytest.mark.parametrize(
    ("before", "water", "after", "coins"),
    [
        (Land(0, "lettuce", 1), False, Land(0, "lettuce", 2), 1),
        (Land(0, "corn", 1), False, Land(0, "corn", 2), 0),
        (Land(0, "corn", 2), False, Land(0, "corn", 3), 2),
        (Land(0, "tomato", 3), False, Land(0, "tomato", 4), 3),
        (Land(0, "tomato", 4), False, BARREN, 0),
        (BARREN, False, BARREN, 0),
        (Land(0, building="barn"), True, Land(0, building="barn"), 0),
        (Land(0, "tomato", 1), True, Land(0, "tomato", 3), 0),
        (Land(0, "corn", 2), True, Land(0, "corn", 3), 2),
        (Land(0, "corn", 3), True, MINE, 0),
    ],
)
def test_stopping_on_own_land(before, water, after, coins):
    state = play(position(a2=before, b3=Ditch(1, water)), "move 1 a2")
    assert (state.frontier.land[AT["a2"]], state.frontier.farmers[0].coins, state.to_move) == (after, coins, (1,))


def test_water_doubles_the_first_cube_too():
    state = play(position(a2=MINE, b3=Ditch(1, water=True)), "move 1 a2", "plant lettuce")
    assert (state.frontier.land[AT["a2"]], state.frontier.farmers[0].coins) == (Land(0, "lettuce", 2), 1)


def test_coins_and_tools_run_out():
    state = position(coins=29, items=["rifle"] * 4, rival_items=["rifle"] * 6, a2=Land(0, "tomato", 3))
    assert play(state, "move 1 a2").frontier.farmers[0].coins == 30
    assert offered(state, "buy") == {"shovel"}


@pytest.mark.parametrize(
    ("coins", "ground", "items", "sold"),
    [
        (4, BARREN, [], ""),
        (5, MINE, [], "rifle shovel"),
        (5, BARREN, [], "rifle shovel barn windmill"),
        (5, BARREN, ["barn"], "rifle shovel horse windmill"),
        (5, BARREN, ["barn", "horse", "windmill"], "rifle shovel"),
        (5, Land(0, barren=True, building="windmill"), ["windmill"], "rifle shovel"),
    ],
)
def test_what_is_for_sale(coins, ground, items, sold):
    assert offered(position(coins=coins, items=items, a1=ground), "buy") == set(sold.split())


def test_buying_and_tools_come_before_or_after_the_one_move():
    state = position(coins=20, a1=BARREN)
    assert "done" not in state.legal_actions(0)
    play(state, "buy barn", "buy horse", "move 1 b2", "buy shovel", "dig b3")
    assert state.legal_actions(0) == ["done", "buy rifle", "buy shovel"]
    assert (state.frontier.land[AT["a1"]].building, state.frontier.farmers[0].coins) == ("barn", 5)
    assert play(state, "done").to_move == (1,)


def test_a_rifle_takes_the_land_beside_it_crop_and_all():
    state = position(items=["rifle"], a2=Land(1, "corn", 2), b2=THEIRS, b1=MINE)
    assert offered(state, "shoot") == {"a2"}
    assert play(state, "shoot a2").frontier.land[AT["a2"]] == Land(0, "corn", 2)
    assert state.frontier.farmers[0].items["rifle"] == 0


@pytest.mark.parametrize(
    ("building", "left", "water"), [("barn", ["windmill"], True), ("windmill", ["barn", "horse"], False)]
)
def test_a_rifle_destroys_a_building_and_what_depends_on_it(building, left, water):
    owned = ["barn", "windmill", "horse"]
    state = position(items=["rifle"], rival_items=owned, a2=Land(1, building=building), f6=Ditch(1, water=True))
    frontier = play(state, "shoot a2").frontier
    assert [item for item, count in frontier.farmers[1].items.items() if count] == left
    assert (frontier.land[AT["a2"]], frontier.ditches[AT["f6"]].water) == (THEIRS, water)


def test_a_shovel_digs_and_fills_but_not_under_a_farmer_a_building_or_the_centre():
    state = position(at="d3", rival="c3", items=["shovel"] * 2, e3=Land(1, building="barn"), d2=THEIRS)
    assert offered(state, "dig") == {"d2"}
    assert play(state, "dig d2").frontier.ditches == {AT["d2"]: Ditch(0)}
    assert play(state, "fill d2").frontier.ditches == {}


def test_a_windmill_floods_its_owners_ditches_and_revives_the_land_around():
    assert "flood" not in position(c3=Ditch(0)).legal_actions(0)
    state = position(items=["windmill"], c3=Ditch(0), f3=Ditch(1), b2=BARREN, c4=Land(1, barren=True), e3=BARREN)
    view = play(state, "flood").view(None)
    assert [name for name, ditch in view["ditches"].items() if ditch["water"]] == ["c3"]
    assert [name for name, land in view["land"].items() if land["barren"]] == ["e3"]


@pytest.mark.parametrize(("at", "rival"), [("a1", "a2"), ("d3", "d4")])
def test_shooting_the_farmer_wins(at, rival):
    outcome = play(position(at=at, rival=rival, items=["rifle"]), f"shoot {rival}").outcome
    assert (outcome.ranks, outcome.reason) == ([1, 2], "a farmer was shot")


def test_a_farmer_who_cannot_move_loses():
    outcome = play(position(at="g5", f7=MINE), "move 1 g6").outcome
    assert (outcome.ranks, outcome.reason) == ([1, 2], "a farmer could not move")


def test_a_penned_farmer_may_buy_a_way_out_and_loses_by_wasting_it():
    state = position(coins=5, a2=THEIRS, b1=THEIRS)
    assert play(state.clone(), "buy rifle", "shoot a2", "move 1 a2").outcome is None
    assert play(state, "buy shovel", "dig a2").outcome.ranks == [2, 1]


@pytest.mark.parametrize(("land", "ranks"), [({}, [1, 2]), ({"g7": THEIRS}, [1, 1])])
def test_more_land_wins_at_the_turn_cap(land, ranks):
    state = position(**land)
    state.turn = TURN_CAP
    assert play(state, "move 1 a2").outcome.ranks == ranks


def test_a_reshuffle_loses_no_card_and_gives_away_only_cards_that_are_held():
    game = games.load("farm-feud")
    state, exposed = game.start(1), 0
    for _ in random_play(state, 1):
        assert len(sum(state.hands, state.deck.pile + state.deck.discards)) == 30
        known = state.view(0)["rival_holds"]
        for hand in (state.hands[1], game.sample_state(state.view(0), 1).hands[1]):
            assert all(hand.count(card) >= known.count(card) for card in known)
        exposed += len(known)
    assert exposed


def test_a_hand_is_secret():
    state, twin = position(hand=[1, 2, 3]), position(hand=[5, 5, 5])
    assert who_can_tell(state, twin) == {0}


def test_the_order_of_the_deck_is_secret():
    state, twin = position(), position()
    twin.deck.pile.sort()
    assert twin.deck != state.deck
    assert who_can_tell(state, twin) == set()


@pytest.mark.parametrize(
    ("action", "why"),
    [
        ("move 4 c3", "you hold no such card"),
        ("move 1 b1", "a farmer can't enter a ditch or the rival's land"),
        ("move 1 c3", "no walk of exactly 1 leads there without entering a square twice"),
        ("buy horse", "a horse needs a barn"),
        ("dig a2", "you have no shovel"),
        ("shoot b2", "a tool reaches only the four squares beside your farmer"),
        ("done", "a turn must include a move"),
        ("plant corn", "a crop is named only when a move has just ended on your own bare land"),
        ("move 1 h1", "the squares are a1 to g7"),
        ("shoot a0", "the squares are a1 to g7"),
    ],
)
def test_a_refusal_names_the_rule(action, why):
    assert refusal(position(coins=5, items=["rifle"], b1=THEIRS), action) == why
