from hypothesis import given, settings
from hypothesis import strategies as st

from showring.games import Rng
from showring.games.cards import Deck, copies, deal_unseen, without

piles = st.lists(st.integers(0, 5), max_size=12)


def test_cards_come_off_the_top_until_the_pile_is_empty():
    deck = Deck([1, 2, 3], discards=[4])
    assert deck.draw(2) == [3, 2]
    assert deck.draw(2) == [1]
    assert deck.discards == [4]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(piles, piles, st.integers(0, 30))
def test_a_reshuffle_waits_for_the_pile_to_run_out_and_loses_no_card(pile, discards, count):
    deck = Deck(list(pile), list(discards))
    drawn = deck.draw(count, reshuffle=Rng(1))
    assert len(drawn) == min(count, len(pile) + len(discards))
    assert drawn[: len(pile)] == pile[::-1][:count]
    assert sorted(drawn + deck.pile + deck.discards) == sorted(pile + discards)


def test_cards_are_taken_out_copy_for_copy():
    assert without(copies({"oats": 3, "rye": 1}), ["oats"], ["rye", "oats"]) == ["oats"]


def test_unseen_cards_fill_the_hands_and_then_the_pile():
    (first, second), pile = deal_unseen(range(10), [3, 0], Rng(1))
    assert (len(first), second) == (3, [])
    assert sorted(first + pile) == list(range(10))
    assert deal_unseen(range(10), [3, 0], Rng(2)) != ([first, second], pile)
