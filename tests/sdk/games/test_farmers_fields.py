from collections import Counter

import pytest

from showring import games
from showring.games.farmers_fields.fields import FIELDS, REGIONS, squares_under
from showring.games.farmers_fields.goals import AVERAGE, QUALITY, QUANTITY, Haul
from showring.games.farmers_fields.rules import MOST_ROUNDS, FieldsState
from showring.match import Clock, Match
from tests.sdk.games.tables import play, refusal, who_can_tell

GAME = games.load("farmers-fields", seats=5)


def position(bottom_row="LLLLLCRLCRLCR", small="LCR" * 21, seats=5):
    """The large field is all leeks above its bottom row."""
    return FieldsState(seats, bottom_row.ljust(13 * 9, "L") + small.ljust(7 * 9, "."))


def pick(state, *picks):
    """One step of picks, from seat 0 on. The other seats skip."""
    return play(state, [*picks, *["skip"] * (len(state.to_move) - len(picks))])


def harvest(state, *picks):
    return pick(pick(state, *picks))


def totals(state, kind="quantity"):
    return [getattr(guardian.hauls[-1], kind) for guardian in state.guardians]


def shapes(state, seat=0):
    return list(dict.fromkeys(action.split()[0] for action in state.legal_actions(seat)))


def ended_with(*hauls):
    """The match just after a last round in which nobody picked. Each seat has one earlier haul, or a list of them."""
    state = position(seats=len(hauls))
    state.round = MOST_ROUNDS
    for guardian, own in zip(state.guardians, hauls, strict=True):
        guardian.hauls = tuple(own) if isinstance(own, list) else (Haul(), own)
    return harvest(state)


def test_the_fields_hold_equal_crops_and_a_tenth_stones():
    fields = GAME.start(1).view(None)["fields"]
    assert [(len(rows[0]), len(rows)) for rows in fields.values()] == [(13, 9), (7, 9)]
    assert Counter("".join(fields["large"])) == {"L": 35, "C": 35, "R": 35, "#": 12}
    assert Counter("".join(fields["small"])) == {"L": 19, "C": 19, "R": 19, "#": 6}


@pytest.mark.parametrize(
    ("shape", "squares"),
    [
        ("across", "c4 d4"),
        ("down", "c4 c5"),
        ("line", "c4 d4 e4"),
        ("ell", "c4 d4 c5"),
        ("square", "c4 d4 c5 d5"),
        ("tee", "d4 c5 d5 e5"),
        ("plus", "d4 c5 d5 e5 d6"),
        ("cup", "c4 d4 e4 c5 e5"),
    ],
)
def test_shapes(shape, squares):
    assert [FIELDS["large"].grid.names[square] for square in squares_under([f"{shape} large c4"])] == squares.split()


def test_two_regions_differ_in_size_and_lie_in_different_fields():
    state = position()
    assert {REGIONS[action].field for action in state.legal_actions(0)[:-1]} == {"large"}
    assert "wholly in that field" in refusal(state, "across large m1")
    pick(state, "line large a1")
    assert refusal(state, "ell small a1") == "your two regions must differ in size"
    assert refusal(state, "plus large a1").startswith("while both fields have all three crops")


def test_once_a_field_lacks_a_crop_both_regions_may_share_a_field():
    state = pick(pick(position(small="LC"), "line large a1"), "across large c1")
    assert totals(state) == [4, 0, 0, 0, 0]


def test_a_shape_rests_until_the_other_of_its_size_is_used():
    state = harvest(harvest(position(), "across large a3"), "plus large a5")
    assert shapes(state) == ["down", "line", "ell", "square", "tee", "cup", "skip"]
    assert refusal(state, "across large a1") == "use the other shape of size 2 before across again"
    assert harvest(state, "down large a1").view(0)["own"]["resting"] == ["down", "plus"]


@pytest.mark.parametrize(
    ("row", "picks", "crops", "stones", "after"),
    [
        ("LCRL", ["across a1", "line a1"], [2, 1], [0, 0], "...L"),  # the smaller region comes first
        ("LCRL", ["across a1", "across b1"], [1, 1], [0, 0], ".C.L"),  # equal sizes both miss
        ("LCRL", ["across a1", "across a1", "line a1"], [0, 0, 3], [0, 0, 0], "...L"),  # and a larger one may not
        ("L..L", ["line a1"], [1], [0], "...L"),
        ("#C#L", ["line a1"], [0], [2], ".C.L"),
        ("#CRL", ["across a1", "line a1", "line b1"], [0, 0, 3], [1, 1, 0], "...."),
        ("LCRL", ["across a1"] * 4, [0] * 4, [0] * 4, "LCRL"),
        ("LCRL", ["across a1"] * 3 + ["line a1"] * 2, [0] * 5, [0] * 5, "..RL"),  # trampled
        ("LC#L", ["across a1"] * 4 + ["line a1"], [0] * 5, [0, 0, 0, 0, 1], "LC.L"),  # a stone stops the attempt
    ],
)
def test_a_harvest(row, picks, crops, stones, after):
    state = harvest(position(row + "LCR"), *(choice.replace(" ", " large ") for choice in picks))
    assert (totals(state)[: len(picks)], totals(state, "stones")[: len(picks)]) == (crops, stones)
    assert state.view(None)["fields"]["large"][0][:4] == after


@pytest.mark.parametrize(("second_picks", "ends"), [(3, True), (2, False)])
def test_the_game_ends_when_three_seats_made_both_picks_and_got_nothing(second_picks, ends):
    state = pick(pick(position(), *["across large a1"] * 3), *["line small a1"] * second_picks)
    assert (state.reckoning is not None) == ends


def test_the_game_ends_when_no_crop_is_left():
    state = harvest(FieldsState(5, "LC#".ljust(180, ".")), "across large a1")
    assert state.view(None)["reckoning"]["ending"] == "no crop was left"


def test_a_late_or_illegal_pick_harvests_nothing_and_forfeits_nothing():
    match = Match(GAME, 1, Clock())
    match.time_out(0)
    for seat in range(1, 5):
        match.answer(seat, "plough", 1)
    assert (match.moves, match.forfeits) == ([(seat, "skip") for seat in range(5)], {})


def test_the_three_scores():
    haul = Haul(leek=2, carrot=7, radish=1)
    assert (haul.quality, haul.quantity, haul.average) == (21 - 2 - 2, 10, 13.5)


@pytest.mark.parametrize(
    ("goal", "hauls", "winners"),
    [
        (QUALITY, [[Haul(2)], [Haul(3, 3)], [Haul(1)]], [0, 1]),  # two share, whatever the tie-break says
        (QUALITY, [[Haul(2)], [Haul(3, 3)], [Haul(3, 1, 1)]], [0]),
        (QUANTITY, [[Haul(4)], [Haul(2, 2)], [Haul(3, 1)]], [1]),
        (AVERAGE, [[Haul(2, stones=1)], [Haul(2)], [Haul(2, stones=1)]], [0, 2]),
        (AVERAGE, [[Haul(1), Haul(), Haul(2)], [Haul(), Haul(2), Haul(1)], [Haul(), Haul(), Haul(3)]], [1]),
        (AVERAGE, [[Haul(2)]] * 3, [0, 1, 2]),
    ],
)
def test_a_goal_and_its_tie_breaks(goal, hauls, winners):
    assert goal.winners(hauls) == winners


@pytest.mark.parametrize(
    ("votes", "tokens", "ranks"),
    [
        (["vote 4", "vote 4", "skip"], [0, 1, 2, 4], [1, 1, 3, 5, 4]),
        (["vote 4", "vote 3", "skip"], [0, 1, 2], [1, 1, 3, 4, 5]),
    ],
)
def test_exactly_three_token_holders_may_elect_a_fourth(votes, tokens, ranks):
    state = ended_with(Haul(9), Haul(9), Haul(4, 4, 4), Haul(5), Haul(1))
    assert (state.to_move, state.legal_actions(0)) == ((0, 1, 2), ["vote 3", "vote 4", "skip"])
    assert refusal(state, "vote 0") == "the vote is on seats 3, 4"
    assert play(state, votes).view(None)["reckoning"]["tokens"] == tokens
    assert state.outcome.ranks == ranks
    assert GAME.sample_state(state.view(0), 1).view(0) == state.view(0)


def test_the_lowest_average_is_the_candidate_and_the_lower_single_score_breaks_a_tie():
    state = ended_with(Haul(9), Haul(8), Haul(7), Haul(2), Haul(2, 2))
    assert state.outcome.scores == [18, 16, 14, 4, 4]
    assert state.outcome.reason == (
        "the turn cap was reached; quality: seat 0; quantity: seat 0; average: seat 0; Tokens of Life: seat 0; "
        "elimination candidate: seat 3"
    )


@pytest.mark.parametrize(
    ("last", "vote", "ranks"),
    [([Haul(1), Haul()], "vote 4", [4, 5]), ([Haul(1), Haul()], "skip", [5, 4]), (Haul(1), "skip", [4, 4])],
)
def test_the_token_holders_vote_on_a_tie_for_last_and_then_earlier_rounds_decide(last, vote, ranks):
    state = ended_with(Haul(9), Haul(8), Haul(7), Haul(1), last)
    assert state.legal_actions(0) == ["vote 3", "vote 4", "skip"]
    assert play(state, vote).outcome.ranks[3:] == ranks


def test_a_seat_elected_to_a_token_is_not_the_candidate():
    state = play(ended_with(Haul(9), Haul(9), Haul(4, 4, 4), Haul(5), Haul(1)), ["vote 4"] * 3)
    assert state.view(None)["reckoning"]["candidates"] == [3]


def test_scores_are_shown_only_when_the_harvest_is_over():
    assert harvest(position(), "across large a1").view(None)["reckoning"] is None
    results = ended_with(Haul(9), Haul(8), Haul(7), Haul(2), Haul(2, 2)).view(None)["reckoning"]["results"]
    assert [results[4][goal] for goal in ("quality", "quantity", "average")] == [4, 4, 4]


def test_artefacts_go_to_two_seats_by_lot():
    deals = [games.load("farmers-fields", artefacts=True).start(seed) for seed in range(5)]
    assert all(deal.light != deal.dark for deal in deals)
    assert len({deal.light for deal in deals}) > 1
    assert (GAME.start(0).light, GAME.start(0).dark) == (None, None)


def test_the_power_of_light_picks_single_squares_in_any_round():
    state = position()
    state.light = 1
    assert refusal(state, "single large a1") == "that takes the Power of Light"
    assert totals(harvest(state, "across large a1", "single large a1")) == [1, 1, 0, 0, 0]
    assert "single" in shapes(state, 1)


def test_the_power_of_dark_harvests_first_once_at_a_price():
    state = position("LCRLLCR")
    state.dark = 0
    pick(pick(state, "square large a1", "across large a1"), "across small a1")
    assert state.legal_actions(0) == [
        *("rush carrot carrot leek", "rush carrot leek leek", "rush leek leek leek"),
        "skip",
    ]
    play(state, "rush carrot carrot leek")
    assert (state.guardians[0].hauls, totals(state)[1]) == ((Haul(leek=3),), 0)
    assert harvest(state).legal_actions(0) == ["skip"]


@pytest.mark.parametrize(
    ("secret", "value"),
    [("picks", ("plus large a1",)), ("last_picks", ("skip",)), ("resting", ("cup",)), ("hauls", (Haul(4),))],
)
def test_a_seats_secrets_are_kept(secret, value):
    state = pick(harvest(position()))
    other = state.clone()
    setattr(other.guardians[1], secret, value)
    assert who_can_tell(state, other) == {1}


def test_a_rush_is_kept_secret():
    state = position()
    state.dark = 1
    harvest(state)
    assert who_can_tell(harvest(play(state.clone(), "rush")), harvest(play(state, "skip"))) == {1}


def test_a_rush_or_a_vote_out_of_its_time_is_refused_with_the_cause():
    state = position()
    assert refusal(state, "rush") == "that takes the Power of Dark"
    assert refusal(state, "vote 1") == "votes come after the last harvest"
    state.dark = 0
    assert refusal(state, "rush") == "you are asked whether to rush once both picks are made"
    assert refusal(harvest(state, "line large a1"), "across small a1") == "the picks are made, so rush or skip"


def test_only_its_holder_is_told_that_the_power_of_dark_is_spent():
    for dark, why in enumerate(["the Power of Dark is spent", "that takes the Power of Dark"]):
        state = position()
        state.dark = dark
        assert refusal(play(harvest(state), "rush"), "rush") == why


def test_a_rush_with_the_wrong_discards_is_refused_with_the_cause():
    state = position()
    state.dark = 0
    assert refusal(harvest(state, "line large a1"), "rush leek") == (
        "name the discards in alphabetical order, two from each region but never its last crop, as in rush leek leek"
    )
