import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from showring import games
from showring.games.wheat_and_weeds import board
from showring.games.wheat_and_weeds.board import CORNER_NAMES, GRID, TRIANGLES, named, names
from showring.games.wheat_and_weeds.pieces import CROPS, DECK
from showring.testing.play import random_play
from tests.sdk.games import tables
from tests.sdk.games.tables import refusal, who_can_tell

WHEAT, OATS, CORN, SOY = range(4)
#: The hexes around h6, clockwise from the top.
RING = ["h7", "i7", "i6", "h5", "g6", "g7"]
#: Where each seat's spare seeds are, out of the way.
SPARE_SEEDS = [["a3", "a5"], ["a8", "a10"], ["o10"], []]
PATCH, PATCH_RIM = "h6 h7 i7", "g6 g7 g8 h5 h8 i6 i8 j6 j7"


def fresh(**options):
    state = games.load("wheat-and-weeds", **options).start(0)
    for seat, crop in enumerate(CROPS):
        state.apply({seat: f"choose {crop}"})
    return state


def position(to_move=WHEAT, hand=(), **tiles):
    """A board with every seed sown. Tiles are given by crop; a name in capitals is a seed, moved from the corner."""
    state = fresh()
    for seat, crop in enumerate(CROPS):
        given = tiles.get(crop, "").split()
        moved = [name.lower() for name in given if name.isupper()]
        seeds = named([*moved, CORNER_NAMES[seat], *SPARE_SEEDS[seat]][: CROPS[crop].seeds])
        state.land.seeds |= seeds
        state.land.tiles[seat] = seeds | named(name.lower() for name in given)
    state.to_move, state.hands[to_move] = (to_move,), list(hand)
    return state


def ring(letters):
    """Tiles around h6 by initial, such as "ww.sss", as keywords for `position`."""
    return {
        crop: " ".join(name for name, letter in zip(RING, letters, strict=True) if letter == crop[0]) for crop in CROPS
    }


def play(state, *actions):
    """Returns the public view afterwards."""
    return tables.play(state, *actions).view(None)


def targets(state, verb):
    return {action.partition(" ")[2] for action in state.legal_actions(state.to_move[0]) if action.startswith(verb)}


def round_the_table(state):
    """The other three seats draw a card each."""
    play(state, "draw", "draw", "draw")


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.binary(min_size=23, max_size=23))
def test_sets_of_hexes_agree_with_the_grid(bits):
    hexes = int.from_bytes(bits) & board.EVERYWHERE
    counts = [sum(hexes >> near & 1 for near in GRID.beside[spot]) for spot in GRID.hexes]
    for least, found in enumerate(board.touching(hexes)):
        assert found == sum(1 << spot for spot, count in enumerate(counts) if count >= least)
    assert board.beside(hexes) == board.touching(hexes)[1]
    assert named(names(hexes)) == hexes


def test_seats_choose_different_crops_in_order_and_the_first_to_choose_begins():
    state = games.load("wheat-and-weeds").start(0)
    play(state, "choose soy", "choose wheat")
    assert state.legal_actions(2) == ["choose oats", "choose corn"]
    view = play(state, "choose corn", "choose oats")
    assert [farmer["crop"] for farmer in view["farmers"]] == ["soy", "wheat", "corn", "oats"]
    assert state.legal_actions(0) == ["seed a1", "draw"]


def test_a_turn_opens_with_a_seed_while_there_is_one_and_places_up_to_the_growth():
    state = fresh()
    play(state, "seed a1", "seed a12", "seed o12")
    assert state.legal_actions(CORN) == ["grow n11", "grow n12", "grow o11", "done"]
    play(state, "grow o11", "seed o1", "grow o2", "grow o3")
    assert not targets(state, "grow")
    assert len(targets(state, "seed")) == 180 - 7
    play(state, "seed h6", "draw", "seed e3", "done")
    assert not targets(state, "seed")
    assert play(state, "grow o4", "done")["farmers"][SOY]["supply"] == 66


@pytest.mark.parametrize(("seat", "seeds", "growth"), [(WHEAT, 3, 1), (OATS, 3, 1), (CORN, 2, 2), (SOY, 1, 3)])
def test_each_crops_seeds_and_growth(seat, seeds, growth):
    assert fresh().land.seeds_left(seat) == seeds
    state, placed = position(seat), 0
    while state.to_move == (seat,):
        play(state, state.legal_actions(seat)[0])
        placed += 1
    assert placed == growth


def test_a_corner_waits_for_its_owner():
    state = fresh()
    play(state, "seed a1")
    round_the_table(state)
    assert not targets(state, "seed") & set(CORNER_NAMES)


def test_only_tiles_joined_to_a_seed_grow_and_score():
    state = position(SOY, soy="o2 h6")
    assert targets(state, "grow") == {"n1", "n2", "o3"}
    assert state.scores()[SOY] == 4


@pytest.mark.parametrize(
    ("around", "falls"),
    [
        ("w.....", False),
        ("ww....", True),  # two wheat match soy's resistance
        ("wwssss", False),  # four of a kind are a majority
        ("ww.sss", True),  # three are not, against one crop
        ("wwcsss", False),  # but against two they are
        ("wwc.ss", True),
    ],
)
def test_the_worked_examples_of_overgrowth(around, falls):
    tiles = ring("." + around[1:])
    state = position(**{**tiles, "wheat": f"H8 {tiles['wheat']}", "soy": f"h6 {tiles['soy']}"})
    view = play(state, "grow h7")
    assert view["last_move"]["overgrown"] == ["h6"] * falls
    assert ("h6" in view["farmers"][WHEAT]["tiles"]) == falls
    assert ("h6" in view["farmers"][SOY]["tiles"]) != falls
    assert [farmer["supply"] for farmer in view["farmers"]] == [69 - falls, 70, 70, 70]


@pytest.mark.parametrize(("crop", "resistance"), [("wheat", 4), ("oats", 3), ("corn", 2)])
def test_each_crop_falls_at_its_own_resistance(crop, resistance):
    for attackers in (resistance - 1, resistance):
        state = position(SOY, soy=" ".join(["H8", *RING[1:attackers]]), **{crop: "h6"})
        assert bool(play(state, "grow h7")["last_move"]["overgrown"]) == (attackers == resistance)


def test_overgrowth_is_active_and_does_not_chain():
    state = position(wheat="H8 i7 h4 g5", soy="h6 h5")
    assert play(state, "grow h7")["farmers"][SOY]["tiles"] == ["h5", "o1"]


@pytest.mark.parametrize(("supply", "overgrown"), [(3, ["h6", "i8"]), (2, ["h6"]), (1, [])])
def test_overgrowing_takes_tiles_from_the_supply(supply, overgrown):
    state = position(wheat="H8 i7", soy="h6 i8")
    state.land.supply[WHEAT] = supply
    assert play(state, "grow h7")["last_move"]["overgrown"] == overgrown
    round_the_table(state)
    assert not targets(state, "grow")


def test_a_seed_comes_to_no_harm():
    state = position(hand=["sabotage", "place-patch"], wheat="H8 i7", soy="H6 h5")
    assert targets(state, "sabotage") == {"h5"}
    assert not any("h6" in patch.split() for patch in targets(state, "place-patch"))
    assert play(state, "grow h7")["last_move"]["overgrown"] == []


@pytest.mark.parametrize(("around", "allowed"), [("w....c", True), ("ww..cc", False), ("ww.ccc", True)])
def test_the_worked_example_of_corn_beside_two_wheat(around, allowed):
    tiles = ring(around)
    state = position(CORN, wheat=tiles["wheat"], corn=tiles["corn"].replace("g7", "G7"))
    assert ("h6" in targets(state, "grow")) == allowed


@pytest.mark.parametrize(
    ("crop", "worth_by_tiles"),
    [
        ("soy", {49: 2, 50: 3, 60: 4, 69: 4, 70: 5}),
        ("corn", {39: 3, 40: 4, 50: 5, 60: 6}),
        ("oats", {34: 4, 35: 5, 45: 6, 55: 7}),
        ("wheat", {24: 5, 25: 6, 30: 7, 35: 8}),
    ],
)
def test_bonuses(crop, worth_by_tiles):
    seat = list(CROPS).index(crop)
    for tiles, worth in worth_by_tiles.items():
        state = fresh()
        state.land.tiles[seat], state.land.seeds = (1 << tiles) - 1, 1
        assert state.scores()[seat] == tiles * worth


def test_the_patch_may_cover_rivals_but_not_its_owner_and_may_not_be_surrounded():
    assert PATCH in targets(position(hand=["place-patch"], soy=f"{PATCH} {PATCH_RIM[3:]}"), "place-patch")
    assert PATCH not in targets(position(hand=["place-patch"], soy=PATCH_RIM), "place-patch")
    assert PATCH not in targets(position(hand=["place-patch"], wheat="h6"), "place-patch")


@pytest.mark.parametrize(
    ("tiles", "penalties"),
    [({"wheat": "h6 h7"}, [6, 0, 0]), ({"wheat": "h6 h7", "corn": "i7"}, [12, 0, 6])],
)
def test_the_worked_example_of_the_patchs_penalty(tiles, penalties):
    state = position(SOY, ["place-patch"], **tiles)
    before = state.scores()
    after = play(state, f"place-patch {PATCH}")["scores"]
    assert [old - new for old, new in zip(before, after, strict=True)] == [*penalties, 0]


@pytest.mark.parametrize(("card", "wheat_points"), [("dope-dealer", 25), ("remove-patch", 25), ("draw", 12)])
def test_answers_to_the_patch(card, wheat_points):
    state = position(SOY, ["place-patch"], wheat="H5 h6 g7")
    state.hands[WHEAT] = ["dope-dealer", "remove-patch"]
    view = play(state, f"place-patch {PATCH}", card)
    assert view["scores"][WHEAT] == wheat_points
    assert bool(view["weeds"]["patch"]) == (card != "remove-patch")


def test_the_patchs_owner_may_grow_one_weed_on_an_empty_hex_instead_of_its_crop():
    state = position(SOY, ["place-patch"], oats="g6")
    play(state, f"place-patch {PATCH}")
    assert not targets(state, "weed")
    round_the_table(state)
    assert targets(state, "weed") == set(PATCH_RIM.split()) - {"g6"}
    assert play(state, "weed h5")["to_move"] == [WHEAT]
    round_the_table(state)
    assert "h4" in targets(state, "weed")


def test_there_are_twenty_weed_tiles():
    for grown in (19, 20):
        state = position()
        state.land.put_patch(WHEAT, TRIANGLES[PATCH])
        state.land.weed_tiles = named(GRID.names[24 : 24 + grown])
        assert bool(targets(state, "weed")) == (grown < 20)


def test_a_second_card_moves_the_patch():
    state = position(SOY, ["place-patch"], corn="h6")
    state.hands[WHEAT] = ["place-patch"]
    view = play(state, f"place-patch {PATCH}", "place-patch c3 c4 d3")
    assert view["weeds"] == {"owner": WHEAT, "patch": ["c3", "c4", "d3"], "tiles": []}
    assert "h6" in view["farmers"][CORN]["tiles"]


def test_a_crop_that_surrounds_the_patch_removes_it_with_the_tiles_beneath_and_a_weed_may_not():
    state = position(wheat=f"G6 {PATCH_RIM[3:-3]} k6 k7 k8 j8", corn="h6")
    state.land.put_patch(WHEAT, TRIANGLES[PATCH])
    assert not targets(state, "weed")
    view = play(state, "grow j7")
    assert view["weeds"] == {"owner": None, "patch": [], "tiles": []}
    assert (view["farmers"][CORN]["tiles"], view["farmers"][CORN]["covered"]) == (["o10", "o12"], [])


def test_fertilizer_grows_one_more_tile_in_the_same_turn():
    state = position(CORN, ["fertilizer"])
    assert play(state, "fertilizer", "grow o11", "grow n11")["to_move"] == [CORN]
    assert play(state, "grow n12")["to_move"] == [SOY]


def test_sabotage_removes_a_tile_and_costs_one_turn_of_growth():
    state = position(hand=["fertilizer", "sabotage"], soy="o2")
    assert play(state, "sabotage o2")["farmers"][SOY]["tiles"] == ["o1"]
    round_the_table(state)
    assert state.legal_actions(WHEAT) == ["draw", "pass"]
    play(state, "pass")
    round_the_table(state)
    assert {"grow a2", "fertilizer"} <= set(state.legal_actions(WHEAT))


def test_a_full_board_gives_each_seat_a_last_card_and_then_crops_pass_left():
    state = position(CORN, ["sabotage"])
    state.land.tiles[CORN] |= state.land.empty & ~named(["h6"])
    play(state, "grow h6")
    for seat in (SOY, WHEAT, OATS):
        assert state.legal_actions(seat) == ["pass"]
        play(state, "pass")
    view = play(state, "pass")
    assert view["harvests"] == [[15, 12, 173 * 6, 2]]
    assert [farmer["crop"] for farmer in view["farmers"]] == ["soy", "wheat", "oats", "corn"]
    assert (view["round"], view["to_move"], view["deck"], state.hands[CORN]) == (2, [CORN], 20, [])
    assert not any(farmer["tiles"] for farmer in view["farmers"])


@pytest.mark.parametrize(("earlier", "ranks"), [((0, 3, 0, 0), [1, 1, 3, 4]), ((0, 0, 0, 50), [2, 3, 4, 1])])
def test_the_round_ends_when_nobody_can_place_and_the_highest_total_wins(earlier, ranks):
    state = position()
    state.rounds, state.harvests, state.land.supply = 2, [earlier], [0] * 4
    play(state, *["pass"] * 5)
    assert state.outcome.ranks == ranks


@pytest.mark.parametrize("secret", ["deck", "hand"])
def test_a_secret_shows_in_no_other_view(secret):
    state = position(hand=["sabotage"])
    twin = state.clone()
    if secret == "deck":
        twin.deck.reverse()
    else:
        twin.hands[WHEAT] = ["fertilizer"]
    assert twin.hidden_from(OATS) != state.hidden_from(OATS)
    assert who_can_tell(state, twin) == ({WHEAT} if secret == "hand" else set())


def test_self_play_meets_every_action_card_and_way_to_end_a_round():
    verbs, full_boards, rounds_by_crop = set(), set(), set()
    for seed in range(3):
        state = games.load("wheat-and-weeds").start(seed)
        for actions in random_play(state, seed):
            verbs |= {action.split()[0] for action in actions.values()}
            if state.phase == "last-card" and state.to_move == ((state.ended_by + 1) % 4,):
                full_boards.add(not state.land.empty)
                rounds_by_crop |= {(seed, *pair) for pair in enumerate(state.crops)}
    assert verbs == {"choose", "seed", "grow", "done", "weed", "draw", "pass", *DECK}
    assert full_boards == {True, False}
    assert len(rounds_by_crop) == 3 * 4 * 4


@pytest.mark.parametrize(
    ("action", "why"),
    [
        ("grow n2", "it would be overgrown at once"),
        ("grow h6", "it doesn't touch your field"),
        ("grow m2", "that hex is taken, or is another seat's corner"),
        ("grow p1", "the hexes are a1 to o12"),
        ("seed h6", "the first tile of a turn, and no other, is a seed for as long as you have one"),
        ("fertilizer", "you hold no fertilizer"),
        ("sabotage a1", "name another seat's tile that is not a seed"),
        ("pass", "you may pass only when you can't place a tile"),
    ],
)
def test_a_refusal_names_the_rule(action, why):
    assert refusal(position(SOY, ["sabotage"], soy="o2", wheat="m2 m3"), action) == why
