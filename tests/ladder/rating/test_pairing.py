from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladder.rating.pairing import Contender, choose_tables, pace_factor

PAIR, FOUR, TEAMS, TOGETHER = (0, 1), (0, 1, 2, 3), (0, 1, 0, 1), (0, 0, 0)
GUEST = Contender(0, 0, False, 1500, 50, matches=200, due=1, room=1, waited=0, seat_counts=())


def guest(bot, **changes):
    return replace(GUEST, **{"bot": bot, "owner": bot, **changes})


def house(bot, **changes):
    return guest(bot, **{"owner": -1, "house": True, "due": 0, "room": 1000, **changes})


def choose(contenders, sides, seed=0, shared_owners=False):
    return choose_tables(contenders, sides, shared_owners=shared_owners, random=Random(seed))


def many_choices(contenders, sides):
    return [table for seed in range(300) for table in choose(contenders, sides, seed)]


@st.composite
def lobbies(draw):
    contenders = []
    for bot in range(draw(st.integers(0, 16))):
        make, due = draw(st.sampled_from([guest, guest, guest, house])), draw(st.integers(0, 3))
        rating, interval = draw(st.floats(-5000, 9000)), draw(st.floats(0, 1000))
        contender = make(bot, rating=rating, interval=interval, due=due, room=due + draw(st.integers(0, 2)))
        contenders.append(contender if contender.house else replace(contender, owner=draw(st.integers(0, 5))))
    return contenders


@settings(derandomize=True, max_examples=300, deadline=None)
@given(lobbies(), st.sampled_from([PAIR, FOUR, TEAMS, TOGETHER, tuple(range(11))]), st.booleans())
def test_every_table_keeps_the_rules_and_no_possible_table_is_left_out(contenders, sides, shared_owners):
    tables = choose(contenders, sides, shared_owners=shared_owners)
    owners_apart = len(sides) > 2 and not shared_owners and sides != TOGETHER
    given_to = Counter()
    for table in tables:
        seated = [contenders[bot] for bot in table]
        guests = [bot.owner if owners_apart else bot.bot for bot in seated if not bot.house]
        assert len(table) == len(sides)
        assert len(set(table)) >= 2
        assert len(set(guests)) == len(guests)
        assert any(bot.due > given_to[bot.bot] for bot in seated)
        given_to.update(set(table))
    assert all(given_to[bot.bot] <= bot.room for bot in contenders)

    left = [bot for bot in contenders if given_to[bot.bot] < bot.room]
    if any(given_to[bot.bot] < bot.due for bot in left):
        if any(bot.house for bot in left):
            assert len(left) == 1
        else:
            assert len({bot.owner if owners_apart else bot.bot for bot in left}) < len(sides)


def test_one_house_bot_fills_a_lone_guests_table():
    (table,) = choose([guest(1), house(9)], FOUR)
    assert sorted(table) == [1, 9, 9, 9]


def test_one_owners_bots_share_a_large_table_only_where_allowed():
    bots = [guest(bot, owner=7) for bot in range(4)]
    assert choose(bots, FOUR) == []
    assert len(choose(bots, FOUR, shared_owners=True)) == 1
    assert len(choose(bots, PAIR)) == 2


def test_the_only_bot_of_another_owner_is_found_in_a_crowd():
    crowd = [guest(bot, owner=0, rating=bot) for bot in range(1, 2000)]
    (table,) = choose([*crowd, guest(5000, rating=700.5, due=0), guest(5001, rating=1400.5, due=0)], (0, 1, 2))
    assert {5000, 5001} < set(table)


def test_guests_mostly_meet_guests_but_stay_anchored():
    tables = many_choices([guest(1), guest(2, due=0), house(8), house(9)], PAIR)
    assert 0.05 < fmean(2 not in table for table in tables) < 0.2


@pytest.mark.parametrize("sides", [PAIR, FOUR])
def test_rivals_are_close_in_rating(sides):
    tables = many_choices([guest(bot, rating=1000 + 25 * bot) for bot in range(40)], sides)
    gap = fmean(25 * abs(one - other) for table in tables for one, other in combinations(table, 2))
    assert gap < 160  # at random it is 342


def test_of_two_equal_rivals_the_less_known_is_preferred():
    tables = many_choices([guest(0), guest(1, due=0), guest(2, due=0, interval=300)], PAIR)
    assert fmean(2 in table for table in tables) > 0.9


@pytest.mark.parametrize(("waited", "served"), [(30, 1), (600, 2)])
def test_a_new_version_goes_first_unless_another_bot_has_waited_long(waited, served):
    bots = [guest(1, owner=0, matches=0), guest(2, owner=0, waited=waited), house(9, room=1)]
    assert {frozenset(table) for table in many_choices(bots, FOUR)} == {frozenset({served, 9})}


def test_everybody_gets_one_match_before_anybody_gets_two():
    bots = [guest(bot, owner=0, due=5, room=5, waited=bot) for bot in range(3)]
    assert sorted(min(table) for table in choose([*bots, house(9, room=3)], FOUR)) == [0, 1, 2]


@pytest.mark.parametrize("sides", [PAIR, FOUR])
def test_seats_rotate(sides):
    counts = [[0] * len(sides) for _ in range(8)]
    for seed in range(200):
        for table in choose([guest(bot, seat_counts=tuple(counts[bot])) for bot in range(8)], sides, seed):
            for seat, bot in enumerate(table):
                counts[bot][seat] += 1
    assert max(max(seats) - min(seats) for seats in counts) <= 4


def test_partners_vary_in_teams():
    tables = choose([guest(bot, due=300, room=300) for bot in range(4)], TEAMS)
    partners = Counter(table[(table.index(0) + 2) % 4] for table in tables)
    assert min(partners[bot] for bot in (1, 2, 3)) > 60


def test_partners_vary_in_a_cooperative_game_whatever_their_ratings():
    tables = many_choices([guest(bot, rating=500 * bot) for bot in range(12)], TOGETHER)
    together = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    assert min(together[pair] for pair in combinations(range(12), 2)) > 20  # 55 each would be even


def test_the_pace_slows_as_a_rating_settles():
    assert [pace_factor(interval) for interval in (600, 100, 50, 25, 0)] == [1, 1, 0.5, 0.25, 0.25]
