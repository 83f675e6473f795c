import pytest

from showring import games
from showring.games.fantaseeds import DECK, SHAPE
from showring.testing.play import random_play
from tests.sdk.games.tables import play, refusal, who_can_tell

GAME = games.load("goody-two-shoos", seats=3)


def position(*hands, deck=(), shoos=(0, 0, 0)):
    state = GAME.start(0)
    state.hands = [hand.split(", ") for hand in hands]
    state.deck.pile, state.shoos = list(deck), list(shoos)
    return state


def trick(state, *cards):
    return play(state, *(f"play {card}" for card in cards))


def test_the_deck_has_four_shapes_of_thirteen_and_two_shoos():
    assert (len(DECK), len(set(DECK)), DECK.count("shoo")) == (54, 53, 2)


@pytest.mark.parametrize(("seats", "set_aside"), [(3, 1), (4, 0), (5, 2), (6, 4)])
def test_seven_cards_each_and_the_odd_ones_set_aside_are_never_stars(seats, set_aside):
    for seed in range(20):
        state = games.load("goody-two-shoos", seats=seats).start(seed)
        assert [len(hand) for hand in state.hands] == [7] * seats
        assert len(state.set_aside) == set_aside
        assert not any(card.startswith("star") for card in state.set_aside)
        assert sorted(state.set_aside + state.deck.pile + [c for hand in state.hands for c in hand]) == sorted(SHAPE)


def test_a_seat_follows_the_shape_if_it_can():
    state = trick(position("circle 5", "circle 2, square 9, circle 7", "star 1, square 3"), "circle 5")
    assert state.legal_actions(1) == ["play circle 2", "play circle 7"]
    assert refusal(state, "play square 9") == "you hold a circle, so you must follow with one"
    assert refusal(state, "play circle 3") == "that card is not in your hand"
    assert trick(state, "circle 2").legal_actions(2) == ["play star 1", "play square 3"]


@pytest.mark.parametrize(("thrown", "may_lead"), [("star 1", True), ("square 3", False)])
def test_stars_are_led_only_after_one_is_thrown(thrown, may_lead):
    state = position("circle 5, star 4, square 2", "circle 2, square 9", "star 1, square 3")
    assert refusal(state, "play star 4") == "a star can't be led until one has been thrown on another shape"
    trick(state, "circle 5", "circle 2", thrown)
    assert ("play star 4" in state.legal_actions(0)) == may_lead


def test_a_seat_with_only_stars_leads_one_and_stars_stay_closed():
    state = trick(position("star 4, star 5", "star 9, circle 2", "square 3, square 4"), "star 4", "star 9", "square 3")
    assert not state.view(None)["stars_broken"]


def test_the_highest_card_of_the_leading_shape_wins_and_its_seat_draws_first_and_leads():
    state = position("circle 5", "circle 10", "star 12", deck=["square 0", "square 2", "square 1"])
    trick(state, "circle 5", "circle 10", "star 12")
    assert state.to_move == (1,)
    assert state.hands == [["square 0"], ["square 1"], ["square 2"]]
    assert (state.view(None)["stars"], state.scores()) == ([0, 1, 0], [0, 2, 0])


@pytest.mark.parametrize(
    ("before", "choice", "after", "points"),
    [
        ([0, 0, 0], [], [1, 0, 0], 1),
        ([0, 1, 0], [], [1, 1, 0], 1),  # the centre comes first
        ([1, 0, 0], [], [2, 0, 0], 3),
        ([1, 0, 1], [], [2, 0, 0], 3),
        ([2, 0, 0], [], [2, 0, 0], 3),
        ([0, 2, 0], [], [1, 1, 0], 1),
        ([0, 1, 1], ["take 1"], [1, 0, 1], 1),
        ([0, 1, 1], ["take 2"], [1, 1, 0], 1),
    ],
)
def test_the_winner_takes_a_shoo_and_scores_three_with_both(before, choice, after, points):
    state = trick(position("circle 9", "circle 2", "circle 3", shoos=before), "circle 9", "circle 2", "circle 3")
    play(state, *choice)
    assert state.view(None)["shoos"] == after
    assert (state.outcome.scores, state.outcome.ranks) == ([points, 0, 0], [1, 2, 2])


def test_hands_stay_at_seven_until_the_deck_is_gone_and_every_card_is_played():
    state = games.load("goody-two-shoos").start(1)
    sizes = [len(state.hands[0]) for _ in random_play(state, 1) if not state.trick.cards]
    assert sizes == [7] * 6 + [6, 5, 4, 3, 2, 1, 0]


@pytest.mark.parametrize("rounds", [1, 2, 3])
def test_each_round_is_a_fresh_deal_with_the_next_leader(rounds):
    state, openings = games.load("goody-two-shoos", rounds=rounds).start(1), []
    for _ in random_play(state, 1):
        view = state.view(None)
        if not view["played"] and not view["trick"]["cards"]:
            openings.append((view["round"], view["to_move"], view["shoos"], view["stars_broken"]))
    assert openings == [(number, [number - 1], [0] * 4, False) for number in range(2, rounds + 1)]
    assert sum(state.view(None)["stars"]) == 13 * rounds


def test_a_shape_is_ruled_out_of_the_cards_held_then_but_not_of_those_drawn_later():
    state = position("circle 9, square 9", "square 1, square 2, star 3", "circle 3, square 3", deck=["star 0"] * 6)
    trick(state, "circle 9", "square 1", "circle 3")
    assert state.view(None)["ruled_out"][1]["circle"] == 2
    trick(state, "square 9", "square 2")
    assert state.view(None)["ruled_out"][1]["circle"] == 1


@pytest.mark.parametrize("seats", [3, 6])
def test_the_true_hands_and_the_sampled_ones_fit_what_is_ruled_out(seats):
    game, constraints = games.load("goody-two-shoos", seats=seats), 0
    for seed in range(6):
        state = game.start(seed)
        for step, _ in enumerate(random_play(state, seed)):
            sample = game.sample_state(state.view(0), step)
            assert not any(card.startswith("star") for card in sample.set_aside)
            for hand, ruled_out in zip(state.hands + sample.hands, state.ruled_out * 2, strict=True):
                assert all(sum(SHAPE[card] != shape for card in hand) >= count for shape, count in ruled_out.items())
                constraints += any(ruled_out.values())
    assert constraints


@pytest.mark.parametrize(("secret", "known_to"), [("hand", {1}), ("deck", set()), ("set aside", set())])
def test_secrets_are_kept(secret, known_to):
    state = GAME.start(1)
    other = state.clone()
    cards = {"hand": other.hands[1], "deck": other.deck.pile, "set aside": other.set_aside}[secret]
    cards[0], other.deck.pile[-1] = other.deck.pile[-1], cards[0]
    assert who_can_tell(state, other) == known_to


def test_a_shoo_is_neither_played_nor_taken_during_a_trick():
    state = position("circle 9", "circle 2", "circle 3", shoos=[0, 1, 1])
    assert refusal(state, "take 1") == "a Shoo is taken only by the winner of a finished trick"
    assert refusal(state, "play shoo") == "a Shoo is never played to a trick"
