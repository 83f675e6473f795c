import pytest

from showring import games
from showring.games import IllegalAction
from showring.games.plant.rules import SUPPLY

KINDS = {kind[0].upper(): kind for kind in SUPPLY}


def position(picture, holds=None, to_move=(0,)):
    """A two-seat state from rows such as "F0 . C1 . .", top row first."""
    rows = [row.split() for row in picture.split("/")]
    board = {
        f"{'abcde'[column]}{len(rows) - row}": {"kind": KINDS[cell[0]], "owner": int(cell[1])}
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells)
        if cell != "."
    }
    supply = [{**SUPPLY, "farm": 0}, {**dict.fromkeys(SUPPLY, 0), **holds} if holds else {**SUPPLY, "farm": 0}]
    return games.load("plant").sample_state({"board": board, "supply": supply, "to_move": list(to_move)}, seed=0)


def sites(state, kind):
    return {action.split()[1] for action in state.legal_actions(0) if action.startswith(kind)}


@pytest.mark.parametrize(("seats", "size", "farm_sites"), [(2, 5, 24), (3, 6, 36), (4, 7, 49)])
def test_board_grows_with_the_seats_and_only_two_seats_close_the_middle(seats, size, farm_sites):
    state = games.load("plant", seats=seats).start(0)
    assert state.view(0)["size"] == size
    assert len(state.legal_actions(seats - 1)) == farm_sites


def test_farms_go_down_backwards_and_fields_forwards():
    state, order = games.load("plant", seats=3).start(0), []
    for _ in range(7):
        (seat,) = state.to_move
        action = state.legal_actions(seat)[0]
        order.append((seat, action.startswith("farm")))
        state.apply({seat: action})
    assert order == [(2, True), (1, True), (0, True), (0, False), (1, False), (2, False), (0, False)]


@pytest.mark.parametrize("crop", ["corn", "wheat", "rye", "beets", "potatoes"])
def test_a_crop_keeps_off_all_eight_squares_around_its_own_kind(crop):
    state = position(f"F0 . . . F1 / . . . . . / . . {crop[0].upper()}1 . . / . . . . . / . . . . .")
    assert sites(state, "sheep") - sites(state, crop) == {f"{column}{row}" for column in "bcd" for row in "234"}


@pytest.mark.parametrize(("crop", "relative"), [("wheat", "R"), ("rye", "W"), ("beets", "P"), ("potatoes", "B")])
def test_relatives_may_meet_only_at_corners(crop, relative):
    state = position(f"F0 . . . F1 / . . . . . / . . {relative}0 . . / . . . . . / . . . . .")
    assert sites(state, "sheep") - sites(state, crop) == {"c3", "b3", "d3", "c2", "c4"}


def test_neighbours_do_not_wrap_round_the_edge():
    assert {"a1", "a2", "a3"} <= sites(position("F0 . . . F1 / . . . . . / . . . . . / . . . . C1 / . . . . ."), "corn")


@pytest.mark.parametrize(
    ("standing", "covered_by"),
    [
        ("C", {"beets", "potatoes", "sheep"}),
        ("B", {"wheat", "rye", "sheep"}),
        ("P", {"wheat", "rye", "sheep"}),
        ("W", {"corn", "sheep"}),
        ("R", {"corn", "sheep"}),
        ("S", {"sheep"}),
        ("F", set()),
    ],
)
@pytest.mark.parametrize("owner", [0, 1])
def test_rotation(standing, covered_by, owner):
    state = position(f"F0 . . . F1 / . . . . . / . . {standing}{owner} . . / . . . . . / . . . . .")
    assert {action.split()[0] for action in state.legal_actions(0) if action.endswith("c3")} == covered_by


def test_a_covered_field_leaves_the_game():
    state = position("F0 . . . F1 / . . . . . / . . C1 . . / . . . . . / . . . . .")
    state.apply({0: "beets c3"})
    view = state.view(None)
    assert view["board"]["c3"] == {"kind": "beets", "owner": 0}
    assert view["scores"] == [1, 0]
    assert view["supply"][0]["beets"] == 2
    assert "corn c2" in state.legal_actions(1)


@pytest.mark.parametrize(
    ("picture", "scores"),
    [
        ("F0 . C0 . F1 / . . . . . / W0 . R0 . . / . . . . . / B0 . P0 . S0", [6, 0]),
        ("F0 S1 . . F1 / S1 C0 . . . / . . . . . / . . . . . / . . . . .", [0, 0]),  # corners are no route
        ("F0 S0 . . F1 / S1 C0 . . . / . . . . . / . . . . . / . . . . .", [2, 0]),  # own sheep carry one
        ("F0 F1 . . . / W1 C0 . . . / . . . . . / . . . . . / . . . . .", [0, 1]),  # a rival's farm blocks
    ],
)
def test_fields_score_by_a_route_to_the_farm(picture, scores):
    assert position(picture).scores() == scores


@pytest.mark.parametrize(
    ("row", "ranks"),
    [("C0 . W1 . .", [1, 2]), ("W0 B0 C1 . .", [2, 1]), ("W0 S0 B1 . .", [2, 1]), ("W0 . B1 . .", [1, 1])],
)
def test_points_then_more_corn_then_fewer_sheep(row, ranks):
    state = position(f"F0 . . . F1 / . . . . . / . . . . . / . . . . . / {row}", to_move=())
    assert state.outcome.ranks == ranks


@pytest.mark.parametrize("holds", [{"corn": 0}, {"corn": 1}])
def test_the_game_ends_when_the_seat_to_move_has_nothing_to_place_or_nowhere_to_put_it(holds):
    state = position("F0 . . . F1 / . C0 . C0 . / . . . . . / . C1 . C1 . / . . . . .", holds=holds)
    state.apply({0: "sheep a1"})
    assert state.outcome.reason == "no field could be placed"


@pytest.mark.parametrize(
    ("action", "why"),
    [
        ("corn b2", "there is corn next to it on a1"),
        ("rye e2", "it would share a side with the wheat on e1"),
        ("wheat a1", "wheat can't cover corn, only beets or potatoes"),
        ("sheep a5", "nothing may cover a farm"),
        ("farm c2", "you have no farm left"),
        ("corn f9", "the squares are a1 to e5"),
    ],
)
def test_a_refusal_names_the_rule(action, why):
    with pytest.raises(IllegalAction) as refusal:
        position("F0 . . . F1 / . . . . . / . . . . . / . . . . . / C1 . . . W1").apply({0: action})
    assert str(refusal.value) == f"{action} is not legal: {why}"
