import pytest

from showring import games
from showring.games.yugoslavia.land import CHAINS, GRID, areas
from showring.testing.play import random_play
from tests.sdk.games.tables import play, refusal, who_can_tell

TILE = GRID.by_name


def table(seats=3, land=None, counters=(), cash=10):
    """Round 1, with wheat and beet face up. Seat 0 has this land, by square and soil, these counters and this cash."""
    state = games.load("yugoslavia", seats=seats).start(1)
    state.face_up = ["wheat", "beet"]
    for name, soil in (land or {}).items():
        state.owner[TILE[name]], state.soil[TILE[name]] = 0, soil
    state.counters[0], state.payments[0] = list(counters), (cash - 10,)
    return state


def put_up(state):
    return play(state, "look a5 b5 c5", "auction a5 b5")


def to_planting(state):
    """Seats 1 and 2 win the lots, and seat 0 takes wheat."""
    return play(put_up(state), "pass", "bid 1", "pass", "pass", "pass", "bid 1", "take wheat")


def test_setup():
    state = games.load("yugoslavia").start(1)
    view = state.view(2)
    assert [state.soil.count(soil) for soil in ("poor", "average", "rich")] == [7, 9, 9]
    assert {crop: n + view["face_up"].count(crop) for crop, n in view["pool"].items()} == {
        "wheat": 9,
        "potatoes": 9,
        "beet": 7,
    }
    assert (len(view["face_up"]), view["cash"], view["to_move"]) == (2, [None, None, 10, None], [0])
    assert not any(tile["soil"] for tile in view["tiles"].values())


def test_a_chain_is_three_unclaimed_tiles_straight_or_bent():
    assert len(table().legal_actions(0)) == 30 + 64
    looks = table(land={"b1": "poor"}).legal_actions(0)
    assert [look for look in looks if "a1" in look] == ["look a1 a2 b2", "look a1 a2 a3"]


def test_any_two_of_the_chain_go_up_in_either_order():
    state = play(table(), "look a5 b5 c5")
    assert len(state.legal_actions(0)) == 6
    assert play(state, "auction c5 a5").view(None)["lots"] == ["c5", "a5"]


def test_a_bid_beats_the_last_and_fits_the_cash():
    state = put_up(table(cash=2))
    assert state.legal_actions(0) == ["pass", "bid 1", "bid 2"]
    assert play(state, "bid 2", "bid 8").legal_actions(2) == ["pass", "bid 9", "bid 10"]


@pytest.mark.parametrize(
    ("bids", "owner", "cash"),
    [
        (["bid 1", "bid 4", "pass"], 1, [10, 6, 10]),
        (["bid 3", "pass", "pass"], 0, [7, 10, 10]),
        (["pass", "pass", "pass"], 0, [10, 10, 10]),
    ],
)
def test_the_best_bidder_pays_and_turns_the_tile_up_or_the_active_seat_gets_it_free(bids, owner, cash):
    state = play(put_up(table()), *bids)
    tile = state.view(None)["tiles"]["a5"]
    assert (tile["owner"], tile["soil"], state.scores()) == (owner, state.soil[TILE["a5"]], cash)
    assert (state.to_move, state.view(None)["lots"]) == ((0,), ["b5"])


def test_the_nearest_seats_that_won_nothing_take_the_counters():
    state = play(put_up(table(seats=5)), *["pass", "bid 1", "pass", "pass", "pass"] * 2, "take beet")
    assert state.legal_actions(2) == ["take wheat"]
    assert play(state, "take wheat").view(None)["counters"] == [["beet"], [], ["wheat"], [], []]


def test_the_next_active_seat_looks_opens_the_bidding_and_plants_first():
    state = to_planting(table())
    state.counters[1], state.counters[2] = ["wheat"], ["wheat"]
    asked = []
    for action in ("look a1 b1 c1", "auction a1 b1", *["pass"] * 6):
        asked += state.to_move
        play(state, action)
    while state.round == 2:
        asked += state.to_move
        play(state, state.legal_actions(asked[-1])[-1])
    assert asked == [1, 1, *[1, 2, 0] * 2, 2, 0, 1, 2]


def test_rivals_cash_is_shown_only_at_the_end():
    state = games.load("yugoslavia", seats=3).start(1)
    for _ in random_play(state, 1):
        assert (state.view(0)["cash"][1:] == [None, None]) == (state.outcome is None)


def test_a_counter_left_over_goes_back_to_the_pool():
    before = table().view(None)["pool"]
    assert to_planting(table(land={"a1": "poor"})).view(None)["pool"] == before | {"beet": before["beet"] + 1}


@pytest.mark.parametrize(
    ("soil", "crops"),
    [("poor", ["wheat"]), ("average", ["wheat", "potatoes"]), ("rich", ["wheat", "potatoes", "beet"])],
)
def test_better_crops_need_better_soil(soil, crops):
    state = to_planting(table(land={"a1": soil}, counters=["potatoes", "beet"]))
    assert state.legal_actions(0) == [*(f"plant {crop} a1" for crop in crops), "done"]


@pytest.mark.parametrize(("crop", "income"), [("wheat", 2), ("potatoes", 3), ("beet", 4)])
def test_a_crop_pays_and_then_turns_face_down(crop, income):
    state = play(to_planting(table(land={"a1": "rich"}, counters=[crop])), f"plant {crop} a1")
    view = state.view(0)
    assert view["cash"][0] == 10 + income - 1
    assert (view["tiles"]["a1"]["fallow"], view["round"], view["active"]) == (True, 2, 1)


def test_a_face_down_counter_blocks_its_tile_earns_nothing_and_comes_back():
    state = table(land={"a1": "rich", "b1": "poor"})
    state.fallow[TILE["a1"]] = "beet"
    assert to_planting(state).legal_actions(0) == ["plant wheat b1", "done"]
    view = play(state, "done").view(0)
    assert (view["counters"][0], view["tiles"]["a1"]["crop"], view["cash"][0]) == (["beet", "wheat"], None, 9)


@pytest.mark.parametrize(("names", "fee"), [("", 0), ("a1 b1 b2", 1), ("a1 b2", 2), ("e1 a2 c3 c4", 3)])
def test_areas_are_joined_side_to_side(names, fee):
    assert areas([TILE[name] for name in names.split()]) == fee


def test_a_seat_that_cannot_pay_sells_counters_until_it_has():
    state = table(land=dict.fromkeys(["a1", "c1", "e1", "b2"], "poor"), counters=["beet", "beet"], cash=0)
    play(to_planting(state), "plant wheat a1")
    assert (state.view(None)["fees_owed"], state.legal_actions(0)) == ([2, 0, 0], ["sell beet", "sell a1"])
    view = play(state, "sell a1", "sell beet").view(0)
    assert (view["round"], view["cash"][0], view["counters"][0], view["tiles"]["a1"]["crop"]) == (2, 0, ["beet"], None)


def test_cash_never_goes_below_nothing():
    state = play(to_planting(table(land=dict.fromkeys(["a1", "c1", "e1"], "poor"), cash=0)), "done", "sell wheat")
    assert (state.round, state.cash(0), state.fees_owed) == (2, 0, [0, 0, 0])


@pytest.mark.parametrize(("cash", "ranks"), [(10, [1, 2, 2]), (9, [1, 2, 2]), (8, [3, 1, 1])])
def test_the_game_ends_with_the_last_chain_and_counters_break_a_tie(cash, ranks):
    state = table(land=dict.fromkeys(GRID.names[:20], "poor") | {"e5": "poor"}, cash=cash)
    play(to_planting(state), "done")
    assert state.outcome.ranks == ranks
    assert state.view(None)["cash"] == [cash - 1, 8, 8]


def test_play_lasts_exactly_as_long_as_a_chain_is_left_and_no_counter_is_lost():
    state = games.load("yugoslavia", seats=5).start(2)
    for _ in random_play(state, 2):
        assert len(state.pool + state.face_up) + sum(len(state.all_counters(seat)) for seat in range(5)) == 25
    assert not any(state.owner.keys().isdisjoint(chain) for chain in CHAINS)


@pytest.mark.parametrize(("name", "noticed_by"), [("c5", {0}), ("e1", set())])
def test_a_face_down_tile_is_known_only_to_a_seat_that_looked(name, noticed_by):
    state = put_up(table())
    twin = state.clone()
    twin.soil[TILE[name]] = "rich" if state.soil[TILE[name]] == "poor" else "poor"
    assert who_can_tell(state, twin) == noticed_by


def test_the_order_of_the_pool_is_secret():
    state, twin = table(), table()
    twin.pool.sort()
    assert twin.pool != state.pool
    assert who_can_tell(state, twin) == set()


@pytest.mark.parametrize(
    ("action", "why"),
    [
        ("plant beet a1", "beet can't grow on poor soil"),
        ("plant potatoes a1", "you hold no potatoes"),
        ("plant beet c5", "you don't own that tile"),
        ("plant beet b1", "last round's counter still lies there, face down"),
    ],
)
def test_a_refusal_names_the_rule(action, why):
    state = table(land={"a1": "poor", "b1": "rich"}, counters=["beet"])
    state.fallow[TILE["b1"]] = "wheat"
    assert refusal(to_planting(state), action) == why


@pytest.mark.parametrize(
    ("steps", "action", "why"),
    [
        (0, "bid 1", "it is time to look at a chain of tiles, as in look b1 c1 d1"),
        (1, "pass", "it is time to put up two tiles, as in auction a5 b5"),
        (2, "take wheat", "it is time to bid or pass"),
        (2, "bid 11", "a bid is a whole number from 1 to 10"),
        (8, "done", "it is time to take a counter, as in take wheat"),
        (9, "pass", "it is time to plant a counter or say done"),
    ],
)
def test_a_refusal_says_what_it_is_time_for(steps, action, why):
    round_one = ["look a5 b5 c5", "auction a5 b5", "pass", "bid 1", "pass", "pass", "pass", "bid 1", "take wheat"]
    assert refusal(play(table(land={"a1": "poor"}), *round_one[:steps]), action) == why


@pytest.mark.parametrize(
    ("action", "why"),
    [
        ("sell beet", "you hold no beet; a planted counter is sold by its square"),
        ("sell c1", "no counter of yours is on that tile"),
        ("done", "you still owe 3 in fees, so sell a counter, as in sell wheat"),
    ],
)
def test_a_refused_sale_names_the_cause(action, why):
    state = play(to_planting(table(land=dict.fromkeys(["a1", "c1", "e1"], "poor"), cash=0)), "done")
    assert refusal(state, action) == why
