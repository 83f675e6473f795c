"""Clocks and forfeits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from showring import games
from showring.match import Cause, Clock, EntryKind, Match
from showring.replay import Replay

CLOCK = Clock(move_ms=100, bank_ms=1_000)


def new_match(slug="plant", seats=None):
    return Match(games.load(slug, seats), 1, CLOCK)


def move(match, ms=0):
    seat = match.waiting[0]
    assert match.answer(seat, match.state.legal_actions(seat)[0], ms) is None
    return seat


def play_out(match):
    while not match.outcome:
        move(match)
    return match


@pytest.mark.parametrize(("ms", "left"), [(0, 1_100), (100, 1_100), (101, 1_099), (1_100, 100)])
def test_only_time_beyond_the_decisions_own_comes_out_of_the_bank(ms, left):
    match = new_match()
    assert match.time_left_ms(move(match, ms)) == left


def test_an_answer_one_millisecond_late_forfeits():
    match = new_match()
    move(match, 1_101)
    assert (match.outcome.ranks, match.outcome.reason, match.moves) == ([1, 2], "seat 1 ran out of time", [])


def test_a_timeout_on_the_very_last_decision_forfeits_like_any_other():
    whole, match = play_out(new_match()), new_match()
    for _ in whole.moves[:-1]:
        move(match)
    late = move(match, 9_999)
    assert match.forfeits == {late: (Cause.TIMEOUT, len(whole.moves) - 1)}
    assert (match.outcome.ranks[late], match.outcome.ranks[1 - late]) == (2, 1)


def test_an_illegal_action_is_retried_on_the_same_clock_and_the_third_forfeits():
    match = new_match()
    assert "middle square" in match.answer(1, "farm c3", 300)
    assert (match.waiting, match.time_left_ms(1), match.turn_number(1)) == ([1], 800, 2)
    move(match, 300)
    assert match.time_left_ms(1) == 600
    move(match)
    move(match)
    match.answer(1, "", 0)
    assert match.outcome is None
    match.answer(1, "corn z9", 0)
    assert match.forfeits[1][0] is Cause.ILLEGAL


def test_thirty_seconds_away_in_total_forfeits_and_costs_no_clock():
    match = new_match()
    match.interrupt(1, 40)
    match.count_absence(1, 29_999)
    assert (match.outcome, match.time_left_ms(1)) == (None, 1_060)
    match.count_absence(1, 1)
    assert match.outcome.reason == "seat 1 was away for 30 s"


def test_the_survivor_of_three_forfeits_is_first_whatever_the_score_and_the_earliest_is_lowest():
    match = new_match(seats=4)
    for _ in range(7):
        move(match)
    assert match.state.scores()[3] == 0 < min(match.state.scores()[:3])
    for seat in (1, 2, 0):
        match.forfeit(seat, Cause.CRASH)
    assert match.outcome.ranks == [2, 4, 3, 1]


def test_a_stand_in_plays_on_while_two_sides_remain():
    match = new_match(seats=3)
    match.forfeit(2, Cause.CRASH)
    play_out(match)
    assert match.state.outcome
    assert match.outcome.ranks[2] == 3
    assert {entry.kind for entry in match.entries if entry.seat == 2} == {EntryKind.FORFEIT, EntryKind.SUPPLIED}


def test_a_team_plays_on_until_both_partners_have_forfeited():
    match = new_match("parched", 4)
    match.forfeit(0, Cause.CRASH)
    assert match.outcome is None
    match.forfeit(2, Cause.CRASH)
    assert match.outcome.ranks == [4, 1, 3, 1]


def test_a_games_own_rule_for_a_missed_move_applies_instead_of_a_forfeit():
    match = new_match("farmers-fields", 5)
    missed = match.state.missed_action(0)
    match.time_out(0)
    assert match.answer(1, "nonsense", 0)
    assert match.waiting == [2, 3, 4]
    for _ in range(3):
        move(match)
    assert (match.moves[:2], match.forfeits) == ([(0, missed), (1, missed)], {})


@given(
    st.sampled_from([("plant", 2), ("plant", 4), ("parched", 4), ("farmers-fields", 5), ("dung-and-dragons", 3)]),
    st.lists(
        st.tuples(
            st.sampled_from(["move"] * 6 + ["illegal", "break", "away", "crash"]),
            st.integers(0, 700),
            st.integers(0, 9),
        ),
        max_size=30,
    ),
)
def test_a_match_is_rebuilt_whole_from_its_entries(setup, events):
    match = new_match(*setup)
    for event, ms, pick in events:
        if match.outcome:
            break
        seat = match.waiting[pick % len(match.waiting)]
        if event in ("move", "illegal"):
            match.answer(seat, match.state.legal_actions(seat)[0] if event == "move" else "?", ms)
        elif event == "break":
            match.interrupt(seat, ms)
        elif event == "away":
            match.count_absence(seat, ms * 30)
        else:
            match.forfeit(seat, Cause.CRASH)

    def facts(of):
        seats = range(of.game.seats)
        return (
            of.outcome,
            of.waiting,
            of.moves,
            [(of.time_left_ms(s), of.turn_number(s), of.state.view(s)) for s in seats],
        )

    assert facts(Match.rebuild(match.game, match.seed, CLOCK, match.entries)) == facts(match)
    while not match.outcome:
        match.forfeit(match.waiting[-1], Cause.CRASH)
    Replay.of(match, ["bot"] * match.game.seats).verify()
