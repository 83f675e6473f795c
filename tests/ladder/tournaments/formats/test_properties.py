"""What holds for every format, with 2 to 65 entrants at tables of 2 to 11."""

from collections import Counter
from itertools import combinations
from math import comb
from random import Random

import pytest

from ladder.tournaments.formats import knockout, stages
from ladder.tournaments.formats.model import Bracket, Field, Format, Stage, byes_in, fixtures_of, meetings_in
from ladder.tournaments.formats.seating import seats_taken
from tests.ladder.tournaments.formats.playing import by_chance, play_event

LARGEST_FIELD = 65
SHARED_PLACES = {9: 4, 13: 4, 17: 8, 25: 8, 33: 16, 49: 16, 65: 32}


def spread(counts):
    counts = list(counts)
    return max(counts) - min(counts)


def seat_spread(rounds, field):
    taken = seats_taken(rounds)
    return max(spread(taken[entrant, seat] for seat in range(field.sides)) for entrant in field.entrants)


def tables_of(rounds):
    return [pairing for pairings in rounds for pairing in pairings if not pairing.is_bye]


def check_round_robin(stage, field, rounds):
    met, count = meetings_in(rounds), len(field.entrants)
    meetings = [met[pair] for pair in combinations(field.entrants, 2)]
    assert min(meetings) >= 1
    assert spread(meetings) <= (0 if field.sides == 2 else 2)
    assert field.sides > 2 or len(tables_of(rounds)) == comb(count, 2)
    assert spread(Counter(entrant for table in tables_of(rounds) for entrant in table.entrants).values()) == 0
    assert seat_spread(rounds, field) <= 1


def check_gauntlet(stage, field, rounds):
    played = Counter(entrant for table in tables_of(rounds) for entrant in table.entrants)
    assert played[0] == len(tables_of(rounds))
    assert spread(played[rival] for rival in field.entrants[1:]) == 0
    assert seat_spread(rounds, field) <= 1


def check_swiss(stage, field, rounds):
    for number, pairings in enumerate(rounds, 1):
        assert sorted(entrant for pairing in pairings for entrant in pairing.entrants) == list(field.entrants)
        assert sum(pairing.is_bye for pairing in pairings) < field.sides
        byes = byes_in(rounds[:number])
        assert spread(byes[entrant] for entrant in field.entrants) <= 1
    assert seat_spread(rounds, field) <= 2


def check_knockout(stage, field, rounds):
    lives, losses = 1 + (stage.format is Format.DOUBLE_KNOCKOUT), Counter()
    finals, (final,) = [table for table in tables_of(rounds) if table.bracket is Bracket.FINAL], rounds[-1]
    for pairing in (pairing for pairings in rounds for pairing in pairings):
        is_final_again = len(finals) == 2 and pairing is final
        assert is_final_again or all(losses[entrant] < lives for entrant in pairing.entrants)
        assert len(pairing.fixtures) <= stage.matches_per_pairing + knockout.TIE_BREAK_MATCHES
        losses.update(knockout.finishing_order(field, pairing)[pairing.through :])
        assert pairing.is_bye or seat_spread([[pairing]], Field(pairing.entrants, field.sides)) <= 1
    first, second, *_ = stages.standings([stage], field, [rounds], over=True)
    assert (first.score.entrant, second.rank) == (knockout.finishing_order(field, final)[0], 2)
    assert all(losses[entrant] == lives for entrant in field.entrants if entrant not in final.entrants)
    # In the upper bracket only the first round has byes, and they go to the best seeds.
    resting = sorted(
        byes_in([pairing for pairing in pairings if pairing.bracket is Bracket.UPPER] for pairings in rounds).elements()
    )
    assert resting == sorted(byes_in(rounds[:1])) == list(range(len(resting)))


def check_double_knockout(stage, field, rounds):
    check_knockout(stage, field, rounds)
    upper, lower = ([t for t in tables_of(rounds) if t.bracket is side] for side in (Bracket.UPPER, Bracket.LOWER))
    dropped_last = set(knockout.finishing_order(field, upper[-1])[upper[-1].through :])
    assert all(dropped_last.isdisjoint(table.entrants) for table in lower[:-1])
    assert not lower or dropped_last <= set(lower[-1].entrants)
    if field.sides == 2:
        check_standard_bracket(stage, field, rounds)


def check_standard_bracket(stage, field, rounds):
    """Places are shared as on any printed bracket, and a longer run in the upper one guarantees a better place."""
    ranks = {place.score.entrant: place.rank for place in stages.standings([stage], field, [rounds], over=True)}
    printed = [1, 2, 3, 4, 5, 5, 7, 7, *(first for first, sharing in SHARED_PLACES.items() for _ in range(sharing))]
    assert sorted(ranks.values()) == printed[: len(ranks)]
    upper_rounds = [upper for each in rounds if (upper := [t for t in each if t.bracket is Bracket.UPPER])]
    for worst, pairings in zip([3, 5, 9, 17, 33, 65], reversed(upper_rounds[1:]), strict=False):
        assert all(ranks[entrant] <= worst for pairing in pairings for entrant in pairing.entrants)
    # Nobody meets, on dropping from the second round, an entrant whom it beat in the first.
    if len(ranks) > 4:
        first = {frozenset(table.entrants) for table in rounds[0]}
        assert not any(frozenset(table.entrants) in first for table in tables_of(rounds[2:3]))


def field_sizes(random, sides):
    """All of them for duels. For larger tables, all up to two tables' worth, and some of the rest."""
    sizes = range(2, LARGEST_FIELD + 1)
    return sizes if sides == 2 else [*sizes[: 2 * sides], *random.sample(sizes[2 * sides :], 8)]


CHECKS = {
    Format.ROUND_ROBIN: check_round_robin,
    Format.GAUNTLET: check_gauntlet,
    Format.SWISS: check_swiss,
    Format.KNOCKOUT: check_knockout,
    Format.DOUBLE_KNOCKOUT: check_double_knockout,
}


@pytest.mark.parametrize("sides", range(2, 12))
@pytest.mark.parametrize("kind", Format)
def test_an_event_ends_and_is_fair(kind, sides):
    for count in field_sizes(Random(f"{kind} {sides}"), sides):
        random = Random(f"{kind} {sides} {count}")
        stage, field = Stage(kind, random.choice([1, 2, 3]) if count < 24 else 1), Field(range(count), sides)
        (rounds,) = play_event([stage], field, by_chance(random))
        for pairings in rounds:
            seated = [entrant for pairing in pairings for entrant in pairing.entrants]
            assert len(seated) == len(set(seated)), count
        for table in tables_of(rounds):
            for fixture in table.fixtures:
                assert (len(fixture.seating), sorted(fixture.entrants)) == (sides, sorted(table.entrants)), count
        announced = stages.match_count(stage, count, sides)
        if kind.eliminates:
            assert announced // stage.matches_per_pairing - len(tables_of(rounds)) in (0, 1), count
        else:
            assert announced == len(list(fixtures_of(rounds))), count
        CHECKS[kind](stage, field, rounds)
