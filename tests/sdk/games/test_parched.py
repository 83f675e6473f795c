from collections import Counter

import pytest

from showring import games
from showring.games.game import BadSetup
from showring.games.parched.board import SQUARES, TILE_OF, TILES, routes, swaps_needed, with_tile
from showring.games.parched.rules import MOST_ROUNDS, ParchedState
from tests.sdk.games.tables import play, refusal, who_can_tell

CROSS = "ne-se-sw-nw"
#: Up the left side to b4, which touches the hops; and up the middle to c3, which touches both fields.
LEFT_SIDE = {"a2": "se-nw", "a3": "se-nw", "a4": "ne-se"}
MIDDLE = {"a2": "ne-se", "b2": "sw-nw", "b3": "ne-se"}


def position(tiles=(), reserves=("straight", "bend"), variant="basic"):
    """Squares that are not given hold a bend that leads back downhill."""
    board = tuple(dict(tiles).get(square, "se-sw") for square in SQUARES)
    return ParchedState(variant, board, [held.split("/") for held in reserves])


def teams():
    return play(position(reserves=("straight", "bend", "cross", "tee")), "choose b2")


@pytest.mark.parametrize(("seats", "variant", "held"), [(2, "basic", 1), (2, "two-in-reserve", 2), (4, "basic", 1)])
def test_a_deal_comes_from_the_box_and_no_single_tile_can_end_it(seats, variant, held):
    for seed in range(20):
        state = games.load("parched", seats=seats, variant=variant).start(seed)
        assert [len(tiles) for tiles in state.reserves] == [held] * seats
        dealt = [TILE_OF[layout] for layout in state.board] + [tile for tiles in state.reserves for tile in tiles]
        assert Counter(dealt) <= Counter(TILES)
        assert not any(routes(with_tile(state.board, square, CROSS)) for square in SQUARES)


@pytest.mark.parametrize(("bids", "winner"), [((3, 2), 0), ((2, 3), 1), ((3, 3), 0)])
def test_the_higher_card_wins_and_the_chooser_takes_a_tie(bids, winner):
    assert play(position(), "choose b2", [f"bid {card}" for card in bids]).to_move == (winner,)


def test_the_winner_swaps_and_the_other_seat_chooses_any_other_tile_and_takes_the_tie():
    state = play(position(), "choose b2", ["bid 2", "bid 1"])
    assert state.legal_actions(0) == ["place ne-sw", "place se-nw"]
    assert refusal(state, "place ne-se") == "that is a bend, and you hold none"
    view = play(state, "place se-nw").view(None)
    assert (view["board"]["b2"], view["reserves"][0], view["to_move"]) == ("se-nw", ["bend"], [1])
    assert refusal(state, "choose b2") == "that tile was chosen last round"
    assert len(state.legal_actions(1)) == 11
    assert refusal(play(state, "choose c2"), "bid 2") == "your cards are 1, 3, 4, 5"
    assert play(state, ["bid 5", "bid 5"]).to_move == (1,)


def test_cards_come_back_after_all_five_are_played():
    state, held = position(), []
    for card, square in enumerate(["a4", "d1"] * 2 + ["a4"], start=1):
        play(state, f"choose {square}", [f"bid {card}"] * 2)
        play(state, state.legal_actions(state.to_move[0])[0])
        held.append(len(state.cards[0]))
    assert held == [4, 3, 2, 1, 5]


@pytest.mark.parametrize(
    ("tiles", "square", "layout", "ranks", "reason"),
    [
        (LEFT_SIDE, "b4", "ne-sw", [1, 2], "a field was watered"),
        (MIDDLE, "c3", "ne-sw", [2, 1], "a field was watered"),  # whoever places the tile
        (MIDDLE, "c3", "ne-nw+se-sw", None, None),  # a double bend's channels don't join
        (MIDDLE, "c3", "ne-se+sw-nw", [1, 2], "a field was watered"),
        (MIDDLE, "c3", CROSS, [1, 1], "both fields were watered"),
        (
            {**MIDDLE, "c3": "ne-sw", "a3": "ne-nw", "a4": "ne-se", "b4": "ne-sw"},
            "b3",
            "ne-se-sw",
            [2, 1],  # the hops' route goes round by a4
            "both fields were watered",
        ),
    ],
)
def test_water_wins_and_the_shorter_route_breaks_a_tie(tiles, square, layout, ranks, reason):
    state = play(position(tiles, (TILE_OF[layout], "bend"), "no-cards"), f"choose {square}", f"place {layout}")
    assert (state.outcome and state.outcome.ranks, state.outcome and state.outcome.reason) == (ranks, reason)


def test_routes_and_distances_are_counted_in_tiles():
    assert routes(position({**LEFT_SIDE, "b4": "ne-sw"}).board) == {0: 4}
    assert swaps_needed(position(LEFT_SIDE).board)[0] == 1
    assert swaps_needed(position().board) == (4, 4)


def test_the_turn_cap_is_a_draw():
    state = position(variant="no-cards", reserves=("bend", "bend"))
    for square in ["a4", "d1"] * (MOST_ROUNDS // 2):
        play(state, f"choose {square}", "place se-sw")
    assert (state.outcome.ranks, state.outcome.reason) == ([1, 1], "the turn cap was reached")


def test_with_two_in_reserve_either_tile_may_be_placed():
    state = position(reserves=("cross/straight", "bend/tee"), variant="two-in-reserve")
    play(state, "choose b2", ["bid 1", "bid 1"])
    assert state.legal_actions(0) == [f"place {CROSS}", "place ne-sw", "place se-nw"]
    assert play(state, "place ne-sw").reserves[0] == ["bend", "cross"]
    with pytest.raises(BadSetup, match="too few tiles"):
        games.load("parched", seats=4, variant="two-in-reserve")


@pytest.mark.parametrize(
    ("bids", "winner", "cards_left"),
    [
        (["bid 1", "bid 2", "bid 5", "bid 5"], 1, [4, 4, 5, 5]),
        (["yield", "bid 2", "bid 2", "bid 5"], 2, [5, 4, 4, 5]),
        (["bid 4", "yield", "bid 5", "bid 5"], 3, [4, 5, 5, 4]),
    ],
)
def test_one_card_is_played_for_each_team(bids, winner, cards_left):
    state = play(teams(), bids)
    assert (state.to_move, [len(cards) for cards in state.cards]) == ((winner,), cards_left)


def test_a_partner_gets_its_own_cards_back_when_it_has_played_all_five():
    state = teams()
    state.cards[0], state.cards[2] = [4], [2]
    assert play(state, ["bid 4", "bid 1", "bid 2", "bid 1"]).cards[::2] == [[1, 2, 3, 4, 5], [2]]


def test_without_cards_the_chooser_places_and_the_seats_alternate():
    state = play(position(variant="no-cards"), "choose b2")
    assert (state.legal_actions(0), state.cards) == (["place ne-sw", "place se-nw"], [[], []])
    assert play(state, "place ne-sw", "choose c2").to_move == (1,)


def test_priority_rotates_and_partners_win_together():
    state = play(teams(), ["bid 1"] * 4, "place ne-sw", "choose c2")
    assert ["yield" in state.legal_actions(seat) for seat in range(4)] == [False, True, True, False]
    state = position(LEFT_SIDE, ("straight",) * 4)
    assert play(state, "choose b4", ["bid 1"] * 4, "place ne-sw").outcome.ranks == [1, 3, 1, 3]
    assert games.load("parched", seats=4).sides == (0, 1, 0, 1)


def test_a_card_that_is_not_played_stays_secret():
    one, other = (play(teams(), ["bid 1", "bid 2", unplayed, "bid 3"]) for unplayed in ("bid 1", "bid 5"))
    assert who_can_tell(one, other) == set()
