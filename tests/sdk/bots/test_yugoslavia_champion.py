"""Yugoslavia's champion: its view of the land, its solving of an auction, and what it makes of hidden soil."""

import json
from random import Random

import pytest

from showring import Turn, games
from showring.bots import Champion, Search
from showring.bots.champion.games.yugoslavia.auction import PASSED, Auction, Bidders
from showring.bots.champion.games.yugoslavia.outlook import Outlook
from showring.bots.champion.games.yugoslavia.rough_bids import rough_bid
from showring.bots.champion.games.yugoslavia.traits import (
    EVERYWHERE,
    areas_of,
    crop_traits,
    land_traits,
    market_of,
    set_of,
)
from showring.games.yugoslavia.land import CHAINS, GRID, areas
from showring.testing.play import random_play
from tests.sdk.games.tables import play

GAME, TILE = games.load("yugoslavia"), GRID.by_name


def tiles(names):
    return set_of(TILE[name] for name in names.split())


def auction(gains, purses=(10, 10, 10)):
    """Between three seats that care only for their own gain and hardly stray. The opener is solving it."""
    if_won = [[gain * (place == winner) for place in (0, 1, 2, 0)] for winner, gain in enumerate(gains)]
    per_coin = [[-(place == payer) for place in (0, 1, 2, 0)] for payer in range(3)]
    return Auction(Bidders(0, purses, per_coin, 0.05), if_won)


def selling(soil):
    """Seat 0 puts up b1, beside its own land, and then c1. Seats 0 and 1 each hold a beet that has nowhere to grow."""
    state = GAME.start(1)
    state.face_up, state.counters[:2] = ["wheat", "wheat"], [["beet"], ["beet"]]
    state.owner[TILE["a1"]], state.soil[:4] = 0, ["poor", soil, "poor", "poor"]
    return play(state, "look b1 c1 d1", "auction b1 c1")


def word_of_the_champion(state):
    (seat,) = state.to_move
    return Champion().act(Turn(GAME, seat, json.dumps(state.view(seat)), state.legal_actions(seat), 600, Random(0)))


def test_areas_and_the_end_of_the_game_are_those_of_the_rules():
    random, ends = Random(0), 0
    for _ in range(200):
        some = set(random.sample(GRID.squares, random.randrange(16)))
        assert len(areas_of(set_of(some))) == areas(some)
        is_over = not any(map(some.issuperset, CHAINS))
        assert (market_of(set_of(some)).rounds == 0) == is_over
        ends += is_over
    assert 20 < ends < 180


@pytest.mark.parametrize(("sold", "joins"), [("e5", 1), ("b1", 0), ("b2", 0)], ids=["open", "sold", "stranded"])
def test_a_tile_joins_two_areas_only_if_it_can_still_be_bought(sold, joins):
    land = tiles("a1 c1")
    assert land_traits(land, market_of(EVERYWHERE ^ land ^ tiles(sold)))["joins by one tile"] == joins


def test_each_crop_takes_the_meanest_soil_that_bears_it():
    traits = crop_traits(("average", "poor", "rich"), ("beet", "beet", "wheat"))
    assert {name: n for name, n in traits.items() if n} == {"income": 6, "first idle average": 1, "first idle beet": 1}


@pytest.mark.parametrize(
    ("gains", "purses", "profit"),
    [
        ((8, -1, -1), (10, 10, 10), 8),  # it falls to the opener
        ((8, 2.5, 4.5), (10, 10, 10), 4),
        ((8, 2.5, 4.5), (10, 10, 1), 6),
        ((8, 2.5, 4.5), (3, 10, 10), 0),
    ],
)
def test_the_opener_pays_just_enough_to_keep_out_those_who_can_pay(gains, purses, profit):
    assert auction(gains, purses).worths[-1] == pytest.approx(profit, abs=0.01)


def test_a_word_is_likely_if_it_suits_the_speaker():
    keen, unwilling = auction((8, 2.5, 4.5)), auction((1, 2.5, 4.5))
    assert keen.chance_of([4]) > 0.99
    assert keen.chance_of([PASSED]) < 0.01
    assert unwilling.chance_of([4]) < 0.01


def test_a_rival_is_not_credited_with_the_sellers_knowledge():
    def to_seat_1_of_buying(soil, seen_by):
        state = selling(soil)
        state.seen_by[TILE["b1"]] = seen_by
        return Outlook(state.view(0), 0.6, 0, 6).auction([TILE["b1"]]).after([PASSED, 1, PASSED, PASSED])[1]

    assert to_seat_1_of_buying("rich", (0,)) == to_seat_1_of_buying("poor", (0,))
    assert to_seat_1_of_buying("rich", (0, 1)) > to_seat_1_of_buying("poor", (0, 1))


def test_it_bids_for_its_own_lot_only_if_it_saw_good_soil():
    assert word_of_the_champion(selling("rich")).startswith("bid")
    assert word_of_the_champion(selling("poor")) == "pass"


def test_search_makes_the_rough_bids_and_the_champion_does_not():
    turns = []
    for seed in range(3):
        state = GAME.start(seed)
        for _ in random_play(state, seed):
            if state.phase == "bid" and len(legal := state.legal_actions(seat := state.to_move[0])) > 1:
                turns.append(Turn(GAME, seat, json.dumps(state.view(seat)), legal, 600, Random(0)))
    rough = [rough_bid(turn) for turn in turns]
    assert [Search().act(turn) for turn in turns] == rough
    assert [Champion().act(turn) for turn in turns] != rough
