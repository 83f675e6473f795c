from collections import Counter

import pytest

from showring import games
from showring.games import IllegalAction, Rng
from showring.games.fierce_farmers.beds import GRID, LEAVINGS, Bed, Soil
from showring.games.fierce_farmers.goods import BAG, COUNTERS
from showring.games.fierce_farmers.rules import YEAR_CAP, FierceFarmersState
from showring.games.fierce_farmers.valley import Valley
from showring.testing.play import random_play
from tests.sdk.games.tables import play, refusal, who_can_tell

AT = GRID.by_name
RESTED = Soil(2, 2, 2)
MINE = Bed(RESTED, 0)


def crop(kind, owner=0, water=2, protected=False):
    return Bed(Soil(3, 2, water), owner, kind, protected)


def reservoir(capacity=10, owner=0):
    return Bed(Soil(0, 0, 0), owner, reservoir=capacity)


def position(phase, *stocks, year=1, seed=1, deals=None, lots=(), **beds):
    """Two seats at the start of a phase. Keywords such as `a1=MINE` set a bed, and the others are free and rested."""
    stock = [dict(goods) for goods in (*stocks, {}, {})[:2]]
    state = FierceFarmersState(Valley([beds.get(name, Bed(RESTED)) for name in GRID.names], stock), Rng(seed))
    state.phase, state.year, state.waiting, state.lots = phase, year, [0, 1], list(lots)
    state.deals[0] = dict(deals or {})
    state._go_on()
    return state


def bed(state, name):
    return state.valley.beds[AT[name]]


NO_RAIN = ("rain 0", "rain 0")


def test_setup():
    state, order = games.load("fierce-farmers").start(1), []
    assert all(stock["gold"] == 10 and len(stock) > 1 for stock in state.valley.stock)
    assert not any(
        goods in ("root", "legume", "leaf") or "reservoir" in goods for s in state.valley.stock for goods in s
    )
    while state.phase == "reserve":
        order += state.to_move
        play(state, state.legal_actions(order[-1])[0])
    assert order == [0, 1, 2, 2, 1, 0, 0, 1, 2, 2, 1, 0, 0, 1, 2]
    assert (state.scores(), [bed.reservoir for bed in state.valley.beds[:4]]) == ([5, 5, 5], [10, 10, 10, 0])


@pytest.mark.parametrize(("before", "after"), [("root", "legume"), ("legume", "leaf"), ("leaf", "root")])
def test_the_ideal_cycle_needs_only_water(before, after):
    sown = Bed(LEAVINGS[before]).sown(0, after)
    assert sown.soil == LEAVINGS[before]
    assert sown.after_rain(1).thrives


def test_sowing_takes_a_seed_and_the_missing_nutrients():
    poor = Bed(Soil(0, 1, 1), 0)
    assert "sow root a1" not in position("sow", {"root-seed": 1, "nitrogen": 2}, a1=poor).legal_actions(0)
    state = play(position("sow", {"root-seed": 1, "nitrogen": 3, "fertilizer": 1}, a1=poor), "sow root a1")
    assert (bed(state, "a1"), state.valley.stock[0]) == (Bed(Soil(2, 2, 1), 0, "root"), {"nitrogen": 1})


def test_unsown_beds_go_free_and_free_beds_are_sown_in_turn():
    state = position("sow", {"legume-seed": 1}, {"root-seed": 3}, a1=MINE, b1=MINE, c1=reservoir())
    assert state.legal_actions(0) == ["sow legume a1", "sow legume b1", "done"]
    assert play(state, "sow legume a1", "sow root b1", "done").scores() == [2, 1]
    state = position("claim", {"root-seed": 2}, {"root-seed": 2})
    assert [play(state, f"sow root {name}").to_move for name in ("a1", "b1", "c1")] == [(1,), (0,), (1,)]


def test_a_plague_takes_a_matching_rival_crop_unless_a_pesticide_guards_it():
    beds = {"a1": crop("root"), "b1": crop("root"), "c1": crop("leaf"), "d1": crop("root", owner=1)}
    state = position("protect", {"root-pesticide": 1}, {"root-plague": 1}, **beds)
    assert state.legal_actions(0) == ["protect a1", "protect b1", "done"]
    assert play(state, "protect a1").legal_actions(1) == ["plague b1", "done"]
    play(state, "plague b1")
    assert (bed(state, "b1").crop, bed(state, "b1").owner, state.valley.stock) == (None, 0, [{}, {}])


@pytest.mark.parametrize(("cards", "water"), [((1, 1), [3, 4]), ((1, -1), [1, 3]), ((-1, -1), [0, 1])])
def test_rain_cards_are_chosen_at_once_and_summed_on_every_bed(cards, water):
    state = position("rain", a1=crop("root", water=1), b1=Bed(Soil(2, 2, 3)), f6=reservoir(), e6=Bed(Soil(2, 2, 0)))
    play(state, [f"rain {card}" for card in cards])
    assert [bed(state, name).soil.water for name in ("a1", "b1")] == water


def test_a_reservoir_gives_its_capacity_to_any_of_the_eight_beds_around_it():
    state = play(position("rain", b2=reservoir(3), c3=crop("root", owner=1)), NO_RAIN)
    reached = {action.split()[1] for action in state.legal_actions(0)[:-1]}
    assert reached == {"a1", "b1", "c1", "a2", "c2", "a3", "b3", "c3"}
    play(state, "irrigate c3 2 from b2")
    assert bed(state, "c3").soil.water == 4
    assert {action.split()[2] for action in state.legal_actions(0)[:-1]} == {"1"}


@pytest.mark.parametrize(
    ("kind", "right", "left"), [("root", 2, (0, 1, 1)), ("legume", 2, (3, 1, 2)), ("leaf", 3, (2, 2, 1))]
)
@pytest.mark.parametrize(("off", "harvest"), [(0, 3), (-1, 0), (1, 0)])
def test_only_exact_water_bears_and_the_leavings_are_the_same(kind, right, left, off, harvest):
    state = play(position("rain", a1=crop(kind, water=right + off, protected=True)), NO_RAIN)
    assert (state.valley.held(0, kind), bed(state, "a1").soil, bed(state, "a1").protected) == (harvest, left, False)


def test_an_unsown_bed_drifts_towards_two_of_each():
    assert Bed(Soil(0, 2, 4)).after_harvest().soil == (1, 2, 3)


def test_commerce_draws_five_counters_for_each_seat_and_five_for_auction():
    state = play(position("rain", {"gold": 9}, {"gold": 9}), NO_RAIN)
    drawn = Rng(1).shuffled(BAG)[:15]
    assert state.lots == drawn[:5]
    assert sum(sum(deals.values()) for deals in state.deals) == sum(amount for _, amount in drawn[5:])


def test_direct_business_is_whole_or_part_at_a_gold_apiece():
    state = position("business", {"root": 5}, deals={"root": 3, "nitrogen": 4})
    assert state.legal_actions(0) == ["sell 1 root", "sell 2 root", "sell 3 root", "done"]
    play(state, "sell 3 root", "buy 2 nitrogen")
    assert state.valley.stock[0] == {"root": 2, "gold": 1, "nitrogen": 2}
    assert state.legal_actions(0) == ["buy 1 nitrogen", "done"]


def test_a_reservoir_costs_its_capacity_and_needs_a_bed():
    deals = {"reservoir-4": 1}
    assert position("business", {"gold": 9}, deals=deals).phase != "business"
    landless = position("business", {"gold": 9}, deals={**deals, "nitrogen": 1})
    assert refusal(landless, "buy 1 reservoir-4") == "a reservoir needs a bed of your own that has none"
    state = play(position("business", {"gold": 9}, deals=deals, a1=MINE, b1=reservoir()), "buy 1 reservoir-4")
    assert state.legal_actions(0) == ["place a1"]
    assert (bed(play(state, "place a1"), "a1"), state.valley.stock[0]) == (reservoir(4), {"gold": 5})


def test_kept_counters_stay_out_of_the_bag():
    bag = position("rain", {"root-plague": 1, "root-seed": 3}, a1=reservoir(4), b1=reservoir()).valley.bag()
    assert Counter(BAG) - Counter(bag) == {("root-plague", 1): 1, ("reservoir-4", 1): 1}


@pytest.mark.parametrize(
    ("lot", "bids", "stock"),
    [
        (("leaf", 4), ("bid 3", "bid 5"), [{"gold": 9}, {"gold": 6, "leaf": 4}]),
        (("nitrogen", 2), ("bid 3", "bid 5"), [{"gold": 6, "leaf": 4}, {"gold": 1, "leaf": 4, "nitrogen": 2}]),
        (("leaf", 4), ("pass", "pass"), [{"gold": 6, "leaf": 4}] * 2),
    ],
)
def test_the_lowest_bid_wins_a_request_and_the_highest_an_offering(lot, bids, stock):
    assert play(position("auction", *[{"gold": 6, "leaf": 4}] * 2, lots=[lot]), bids).valley.stock == stock


def test_a_reservoir_won_at_auction_is_placed_at_once():
    state = position("auction", {"gold": 6}, {"gold": 6}, lots=[("reservoir-5", 1)], a1=MINE, b1=Bed(RESTED, 1))
    assert play(state, ("bid 1", "bid 2")).legal_actions(1) == ["place b1"]
    assert (bed(play(state, "place b1"), "b1").reservoir, state.valley.stock[1]) == (5, {"gold": 4})


def test_plagues_and_pesticides_are_kept_for_later_years():
    state = position("business", {"gold": 2}, deals={"root-plague": 1, "leaf-pesticide": 1})
    play(state, "buy 1 root-plague", "buy 1 leaf-pesticide")
    assert (state.year, state.valley.stock[0]) == (2, {"root-plague": 1, "leaf-pesticide": 1})


def test_only_a_seat_that_can_deliver_in_full_bids_on_a_request():
    state = position("auction", {"leaf": 3}, {"leaf": 4}, lots=[("leaf", 4)])
    assert (state.to_move, state.legal_actions(1)[-1]) == ((1,), "bid 8")


def test_a_tied_auction_goes_by_lot():
    ties = (position("auction", {"leaf": 4}, {"leaf": 4}, lots=[("leaf", 4)], seed=seed) for seed in range(9))
    assert {play(state, ("bid 2", "bid 2")).valley.held(0, "gold") for state in ties} == {0, 2}


def test_the_first_seat_moves_on_each_year():
    state = position("auction", {"root-seed": 1}, {"root-seed": 1})
    assert (state.year, state.to_move) == (2, (1,))


@pytest.mark.parametrize(("year", "can_end"), [(1, False), (2, False), (3, True)])
def test_the_end_counter_joins_the_bag_in_the_third_year(year, can_end):
    assert any(play(position("rain", year=year, seed=seed), NO_RAIN).outcome for seed in range(30)) == can_end


@pytest.mark.parametrize(
    ("beds", "gold", "ranks"),
    [
        ([MINE, MINE, reservoir(owner=1)], 0, [1, 2]),
        ([MINE, reservoir(owner=1)], 9, [2, 1]),
        ([MINE, Bed(RESTED, 1)], 9, [1, 2]),
        ([MINE, Bed(RESTED, 1)], 5, [1, 1]),
    ],
)
def test_beds_then_reservoirs_then_gold(beds, gold, ranks):
    state = position(
        "irrigate", {"gold": gold}, {"gold": 5}, year=YEAR_CAP, **dict(zip(GRID.names, beds, strict=False))
    )
    assert state.outcome.ranks == ranks


def test_the_bag_is_secret():
    state, twin = position("rain", seed=1), position("rain", seed=2)
    assert state.hidden_from(0) != twin.hidden_from(0)
    assert who_can_tell(state, twin) == set()


@pytest.mark.parametrize(("phase", "choice"), [("rain", "rain 1"), ("auction", "bid 3")])
def test_a_sealed_choice_shows_nowhere_until_all_have_chosen(phase, choice):
    state = position(phase, {"gold": 5}, {"gold": 5}, lots=[("nitrogen", 2)])
    before = [state.view(seat) for seat in (None, 0, 1)]
    with pytest.raises(IllegalAction, match="seat 1 must choose too"):
        state.apply({0: choice})
    assert [state.view(seat) for seat in (None, 0, 1)] == before


def test_self_play_meets_every_action_counter_and_ending():
    game, words, counters, endings = games.load("fierce-farmers", seats=2), set(), set(), set()
    for seed in range(41):
        state = game.start(seed)
        for actions in random_play(state, seed):
            words.update(*map(str.split, actions.values()))
            counters.update(state.lots)
        endings.add(state.outcome.reason)
        sample = game.sample_state(state.view(0), seed)
        assert (sample.outcome, sample.view(0)) == (state.outcome, state.view(0))
    verbs = {"place", "reserve", "sow", "protect", "plague", "rain", "irrigate", "sell", "buy", "bid", "pass", "done"}
    assert words >= verbs | set(COUNTERS)
    assert counters == set(BAG)
    assert endings == {"the end-of-game counter was drawn", "the turn cap was reached"}


@pytest.mark.parametrize(
    ("action", "why"),
    [
        ("sow root a1", "you have no root seed"),
        ("sow leaf b1", "you would have to add 1 nitrogen and 0 fertilizer"),
        ("sow leaf c1", "your own beds come first, and free ones after that"),
    ],
)
def test_a_refusal_names_the_rule(action, why):
    assert refusal(position("sow", {"leaf-seed": 1}, a1=Bed(Soil(3, 1, 2), 0), b1=MINE), action) == why
