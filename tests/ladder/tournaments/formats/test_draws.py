from collections import Counter
from functools import cache
from random import Random

import pytest

from benchmarks.swiss import play_swiss
from ladder.tournaments.formats import knockout, stages, swiss
from ladder.tournaments.formats.model import (
    Bracket,
    Field,
    Fixture,
    Format,
    Pairing,
    Stage,
    byes_in,
    fixtures_of,
    meetings_in,
)
from ladder.tournaments.formats.seating import seats_taken
from tests.ladder.tournaments.formats.playing import by_chance, by_seed, play_event


def tables(pairings):
    return [pairing.entrants for pairing in pairings]


def ranking(plan, field, history):
    return [(place.rank, place.score.entrant) for place in stages.standings(plan, field, history, over=True)]


def can_pair_afresh(entrants, met):
    """By trying every pairing."""

    @cache
    def can(left):
        return not left or any(
            can(tuple(each for each in left[1:] if each != other)) for other in left[1:] if not met[left[0], other]
        )

    return can(tuple(entrants))


@pytest.mark.parametrize("count", [2, 5, 8, 13])
@pytest.mark.parametrize("matches", [2, 4])
def test_a_round_robin_with_an_even_number_of_matches_shares_the_seats_exactly(count, matches):
    (rounds,) = play_event([Stage(Format.ROUND_ROBIN, matches)], Field(range(count), 2), by_seed)
    assert seats_taken(rounds) == {(e, seat): (count - 1) * matches // 2 for e in range(count) for seat in (0, 1)}


@pytest.mark.parametrize("seed", range(20))
def test_five_entrants_over_five_swiss_rounds_get_one_bye_each(seed):
    (rounds,) = play_event([Stage(Format.SWISS, rounds=5)], Field(range(5), 2), by_chance(Random(seed)))
    assert byes_in(rounds) == Counter(range(5))


def test_swiss_has_a_rematch_only_when_every_pairing_would():
    forced = 0
    for seed in range(40):
        count = 4 + seed % 9
        field = Field(range(count), 2)
        (rounds,) = play_event([Stage(Format.SWISS, rounds=count)], field, by_chance(Random(seed)))
        for number, pairings in enumerate(rounds):
            met, byes = meetings_in(rounds[:number]), byes_in(rounds[:number])
            if any(met[table] for table in tables(pairings)):
                forced += 1
                fewest = min(byes[entrant] for entrant in field.entrants)
                for resting in [e for e in field.entrants if byes[e] == fewest] if count % 2 else [None]:
                    assert not can_pair_afresh([e for e in field.entrants if e != resting], met), seed
    assert forced


def test_swiss_looks_past_its_near_neighbours_to_avoid_a_rematch():
    count = 4 * swiss.FIRST_REACH
    rounds = [[Pairing((0, rival), [Fixture((0, rival))])] for rival in range(1, count - 1)]
    assert (0, count - 1) in tables(swiss.next_round(Stage(Format.SWISS, rounds=99), Field(range(count), 2), rounds))


def test_swiss_opens_top_half_against_bottom_half_and_then_pairs_the_winners():
    (rounds,) = play_event([Stage(Format.SWISS)], Field(range(8), 2), by_seed)
    assert tables(rounds[0]) == [(0, 4), (1, 5), (2, 6), (3, 7)]
    assert all((one < 4) == (other < 4) for one, other in tables(rounds[1]))


@pytest.mark.parametrize("seats", [2, 4])
def test_a_swiss_of_500_has_no_rematch(seats):
    assert play_swiss(500, seats, 5)[1] == 0


def test_a_knockout_keeps_the_best_seeds_apart_and_ranks_by_the_round_reached():
    plan, field = [Stage(Format.KNOCKOUT)], Field(range(6), 2)
    history = play_event(plan, field, by_seed)
    assert [tables(pairings) for pairings in history[0]] == [[(0,), (3, 4), (1,), (2, 5)], [(0, 3), (1, 2)], [(0, 1)]]
    assert ranking(plan, field, history) == [(1, 0), (2, 1), (3, 2), (3, 3), (5, 4), (5, 5)]


def test_an_upset_leaves_the_bracket_as_it_was_drawn():
    def last_seed_wins(entrants):
        return {7: 1, min(entrants): 2} if 7 in entrants else by_seed(entrants)

    (rounds,) = play_event([Stage(Format.KNOCKOUT)], Field(range(8), 2), last_seed_wins)
    assert tables(rounds[1]) == [(7, 3), (1, 2)]


@pytest.mark.parametrize(("winners", "champion"), [("000", 0), ("1101", 1), ("01010", 0)])
def test_a_best_of_five_stops_once_it_is_decided(winners, champion):
    plan, field, script = [Stage(Format.KNOCKOUT, 5)], Field(range(2), 2), map(int, winners)
    history = play_event(plan, field, lambda _: {(winner := next(script)): 1, 1 - winner: 2})
    assert len(list(fixtures_of(history[0]))) == len(winners)
    assert ranking(plan, field, history)[0] == (1, champion)


def test_endless_draws_end_with_the_better_seed_going_through():
    plan, field = [Stage(Format.KNOCKOUT, 2)], Field([9, 4], 2)
    history = play_event(plan, field, lambda entrants: dict.fromkeys(entrants, 1))
    assert len(list(fixtures_of(history[0]))) == 2 + knockout.TIE_BREAK_MATCHES
    assert ranking(plan, field, history) == [(1, 9), (2, 4)]


@pytest.mark.parametrize(("winners", "finals"), [("00", 1), ("010", 2), ("011", 2)])
def test_a_double_knockout_plays_its_final_again_if_the_unbeaten_finalist_loses(winners, finals):
    plan, field, script = [Stage(Format.DOUBLE_KNOCKOUT)], Field(range(2), 2), map(int, winners)
    history = play_event(plan, field, lambda _: {(winner := next(script)): 1, 1 - winner: 2})
    assert sum(pairings[0].bracket is Bracket.FINAL for pairings in history[0]) == finals
    assert ranking(plan, field, history)[0] == (1, int(winners[-1]))


def test_the_loser_of_the_upper_final_waits_for_the_lower_final():
    def with_upsets(entrants):
        return {max(entrants): 1, min(entrants): 2} if set(entrants) in ({2, 4}, {1, 3}) else by_seed(entrants)

    plan, field = [Stage(Format.DOUBLE_KNOCKOUT)], Field(range(5), 2)
    (rounds,) = play_event(plan, field, with_upsets)
    lower = [[t.entrants for t in pairings if t.bracket is Bracket.LOWER and not t.is_bye] for pairings in rounds]
    assert lower[:5] == [[], [], [(2, 4)], [(4, 3)], [(1, 3)]]
    assert (3, 1) in ranking(plan, field, [rounds])


#: A double knockout of five as release 0.1 drew it, with each table's winner first.
RELEASED_BRACKET = [
    {"upper": [(0,), (3, 4), (1,), (2,)]},
    {"upper": [(0, 3), (1, 2)]},
    {"upper": [(0, 1)], "lower": [(3,), (4, 2)]},
    {"lower": [(4,), (3, 1)]},
    {"lower": [(3, 4)]},
    {"final": [(0, 3)]},
]


def released_rounds(count):
    def decided(table, bracket):
        fixtures = [Fixture(table, {table[0]: 1, table[1]: 2})] if table[1:] else []
        return Pairing(table, fixtures, Bracket(bracket), through=1, placing=table)

    return [[decided(table, side) for side in each for table in each[side]] for each in RELEASED_BRACKET[:count]]


@pytest.mark.parametrize("played", range(1, len(RELEASED_BRACKET)))
def test_a_double_knockout_that_a_released_server_began_is_played_out(played):
    plan, field = [Stage(Format.DOUBLE_KNOCKOUT)], Field(range(5), 2)
    history = play_event(plan, field, by_seed, [released_rounds(played)])
    assert len(list(fixtures_of(history[0]))) == 8
    assert [rank for rank, _ in ranking(plan, field, history)] == [1, 2, 3, 4, 5]


def test_a_double_knockout_that_a_released_server_finished_keeps_its_places():
    plan, field, history = [Stage(Format.DOUBLE_KNOCKOUT)], Field(range(5), 2), [released_rounds(6)]
    assert ranking(plan, field, history) == [(1, 0), (2, 3), (3, 4), (4, 1), (5, 2)]
    assert stages.draw(plan, field, history) == (1, [])


def test_a_qualifier_seeds_its_top_into_the_final_and_they_finish_above_the_rest():
    plan, field = [Stage(Format.ROUND_ROBIN), Stage(Format.KNOCKOUT, top=4)], Field([5, 4, 3, 2, 1, 0], 2)
    history = play_event(plan, field, by_seed)
    assert [tables(pairings) for pairings in history[1]] == [[(0, 3), (1, 2)], [(0, 1)]]
    assert ranking(plan, field, history) == [(1, 0), (2, 1), (3, 2), (3, 3), (5, 4), (6, 5)]


def test_a_withdrawn_qualifier_leaves_its_place_to_the_next():
    plan = [Stage(Format.ROUND_ROBIN), Stage(Format.KNOCKOUT, top=2)]
    qualifier = play_event(plan[:1], Field(range(4), 2), by_seed)
    _, (final,) = stages.draw(plan, Field(range(4), 2, withdrawn={0}), qualifier)
    assert tables(final) == [(1, 2)]


@pytest.mark.parametrize("kind", [Format.SWISS, Format.KNOCKOUT])
def test_the_first_rounds_seats_are_drawn_by_lot(kind):
    taken = Counter()
    for lots in range(400):
        taken += seats_taken(stages.draw([Stage(kind)], Field(range(4), 4, lots=lots), [])[1])
    assert len(taken) == 16
    assert 70 < min(taken.values()) <= max(taken.values()) < 130
