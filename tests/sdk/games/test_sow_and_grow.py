import pytest

from showring import games
from showring.games import Rng
from showring.games.cards import Deck
from showring.games.fantaseeds import DECK, total
from showring.games.sow_and_grow.rules import SowState
from showring.match import Clock
from showring.protocol.messages import game_of, setup_message
from showring.testing.play import random_play
from tests.sdk.games.tables import play, refusal, who_can_tell

GAME = games.load("sow-and-grow", seats=3)


def cards(text):
    return text.split(", ") if text else []


def position(own, left="circle 2", right="circle 3", deck=20):
    return SowState([cards(own), cards(left), cards(right)], Deck(["triangle 5"] * deck), Rng(0))


@pytest.mark.parametrize(("seats", "deck"), [(3, 33), (6, 12)])
def test_seven_cards_each_from_the_whole_deck(seats, deck):
    view = games.load("sow-and-grow", seats=seats).start(0).view(0)
    assert (view["hand_sizes"], view["deck_size"], view["to_move"]) == ([7] * seats, deck, [0])


@pytest.mark.parametrize(
    ("hand", "moves", "garden", "left"),
    [
        ("star 7, star 3, star 4, star 5", "plant star 7, pay star 3, pay star 4", "star 7", "star 5"),
        ("star 7, star 9, star 2", "plant star 7, pay star 9", "star 7", "star 2"),
        ("star 12, shoo", "plant star 12, pay shoo", "star 12", ""),
        ("star 0, star 2, star 3", "plant star 0, done", "star 0", "star 2, star 3"),
        ("star 0, star 2, star 3", "plant star 0, plant star 2, pay star 3", "star 0, star 2", ""),
        ("star 1, square 1", "plant star 1, pay square 1", "star 1", ""),
        ("star 1, star 0", "plant star 1, pay star 0", "star 1", ""),
        ("star 2, star 0, star 3", "plant star 2, pay star 0, pay star 3", "star 2", ""),
        ("star 1", "pass", "", "star 1"),
    ],
)
def test_a_turn(hand, moves, garden, left):
    state = play(position(hand), *cards(moves))
    assert (state.gardens[0], state.hands[0], state.to_move) == (cards(garden), cards(left), (1,))
    assert state.deck.discards == [move[4:] for move in cards(moves) if move.startswith("pay")]


def test_a_seat_draws_up_to_seven_when_its_turn_begins():
    assert play(position("star 0"), "plant star 0", "done").view(None)["hand_sizes"] == [0, 7, 1]


@pytest.mark.parametrize(
    ("moves", "action", "why"),
    [
        ("", "plant star 9", "your other cards don't add up to 9"),
        ("", "plant star 8", "that card is not in your hand"),
        ("", "pass", "you must plant a card if you can"),
        ("", "pay star 2", "first choose the card to plant"),
        ("plant star 0", "plant circle 0", "one Ono a turn"),
        ("plant star 0", "pass", "after an Ono, end your turn with done"),
        ("plant star 2", "done", "you still owe 2 for star 2, so pay with a card"),
    ],
)
def test_a_refusal_names_the_rule(moves, action, why):
    assert refusal(play(position("star 0, circle 0, star 2, star 9"), *cards(moves)), action) == why


def test_a_seat_with_no_play_is_told_to_pass():
    assert refusal(position("star 1"), "done") == "you have no play, so pass"


@pytest.mark.parametrize(
    ("left", "right", "payments"),
    [
        ("circle 6", "circle 7", []),
        ("shoo", "", []),
        ("circle 6", "circle 6", ["pay star 2"]),
        ("circle 6", "circle 1", ["pay star 2", "pay star 4"]),
    ],
)
def test_rivals_pay_for_a_shoo_and_its_owner_makes_up_the_rest(left, right, payments):
    state = play(position("shoo, star 2, star 4", left, right), "plant shoo", *payments)
    assert (state.gardens[0], state.to_move, state.hands[2]) == (["shoo"], (1,), [])
    assert state.deck.discards == cards(left) + cards(right) + [payment[4:] for payment in payments]


def test_a_shoo_that_cannot_be_paid_for_is_lost_and_the_cards_go_back_in_sight_of_all():
    state = play(position("shoo, star 7"), "plant shoo")
    assert (state.gardens[0], state.deck.discards, state.to_move) == ([], ["shoo"], (1,))
    assert (state.hands[0], state.hands[2]) == (["star 7"], ["circle 3"])
    assert state.view(None)["shown"] == [[], ["circle 2"], ["circle 3"]]
    assert "circle 3" in GAME.sample_state(state.view(0), 1).hands[2]
    assert play(state, "plant circle 2", "pay triangle 5").view(None)["shown"] == [[], [], ["circle 3"]]


def test_a_lost_shoo_ends_the_turn_but_an_ono_planted_before_it_stays():
    state = play(position("shoo, star 0, star 2, star 3"), "plant star 0", "plant shoo")
    assert (state.gardens[0], state.deck.discards, state.to_move) == (["star 0"], ["shoo"], (1,))


def test_a_shoo_takes_any_card_of_a_hand():
    revealed = set()
    for seed in range(20):
        state = position("shoo, star 12", "circle 2, circle 4, circle 6")
        state.rng = Rng(seed)
        revealed.add(play(state, "plant shoo").turn.revealed[0])
    assert revealed == {"circle 2", "circle 4", "circle 6"}


@pytest.mark.parametrize(
    ("gardens", "scores"),
    [
        (["star 5, circle 5", "star 9, shoo", ""], [13, 22, 0]),
        (["star 2, circle 2, square 2", "shoo, shoo", "star 0, circle 0"], [19, 29, 3]),
        (["star 1, circle 1, square 1, triangle 1", "", ""], [20, 0, 0]),
    ],
)
def test_values_pairs_and_the_lush_garden(gardens, scores):
    state = position("star 3")
    state.gardens = [cards(garden) for garden in gardens]
    assert state.scores() == scores


def test_the_turn_in_which_the_deck_runs_out_is_finished():
    state = play(position("star 0", deck=1), "plant star 0", "done")
    assert state.outcome is None
    play(state, "plant circle 2", "pay triangle 5")
    assert (state.outcome.reason, state.outcome.ranks) == ("the deck ran out", [2, 1, 2])


def test_no_card_is_lost_nobody_passes_before_the_last_turn_and_a_sampled_debt_can_be_paid():
    for seed in range(15):
        state = GAME.start(seed)
        for actions in random_play(state, seed):
            assert state.outcome or "pass" not in actions.values()
            for world in (state, GAME.sample_state(state.view(0), seed)):
                piles = [*world.hands, *world.gardens, world.deck.pile, world.deck.discards, cards(world.turn.card)]
                assert sorted(card for pile in piles for card in pile) == sorted(DECK)
                assert max(total(world.hands[world.turn.seat]), 1) >= world.turn.owed


@pytest.mark.parametrize(("secret", "known_to"), [("hand", {1}), ("deck", set())])
def test_secrets_are_kept(secret, known_to):
    state = GAME.start(1)
    other = state.clone()
    pile = other.hands[1] if secret == "hand" else other.deck.pile
    pile[0], other.deck.pile[-1] = other.deck.pile[-1], pile[0]
    assert who_can_tell(state, other) == known_to


def test_each_seat_starts_a_hand_and_their_points_are_added():
    game = games.load("sow-and-grow", seats=3, **GAME.fair_options)
    state, starters = game.start(1), {}
    for _ in random_play(state, 1):
        starters.setdefault(len(state.earlier_hands), state.to_move)
    assert (starters[1], starters[2]) == ((1,), (2,))
    first, second = state.view(None)["earlier_hands"]
    assert state.outcome.scores == [sum(points) for points in zip(first, second, state.garden_points(), strict=True)]
    assert "hand 3 of 3" in game.text(state.view(0))

    single = GAME.start(1)
    list(random_play(single, 1))
    assert single.outcome.scores == first


def test_a_released_sdk_is_not_sent_the_option_that_it_would_refuse():
    setup = setup_message("sow-and-grow", 3, {"hands": 3}, Clock())
    assert setup.options_json == "{}"
    assert game_of(setup).options == {"hands": 3}
