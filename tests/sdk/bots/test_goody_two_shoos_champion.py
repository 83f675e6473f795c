"""The champion of Goody Two Shoos: its light model of a round, and its learnt weights."""

import json
from random import Random

import pytest

from benchmarks.goody_two_shoos_weights import Learner
from showring import Turn, games
from showring.bots import Champion
from showring.bots.champion.games.goody_two_shoos.cards import BIT
from showring.bots.champion.games.goody_two_shoos.deal import Deal, lead_of
from showring.bots.champion.games.goody_two_shoos.weights import learnt_weights

GAME = games.load("goody-two-shoos")
ACTION = {bit: f"play {card}" for card, bit in BIT.items()}


def mean_lead(weights, rivals_weights, deals):
    """One seat in turn plays by the first weights, without playouts."""
    total = 0
    for seed in range(deals):
        seat, state = seed % GAME.seats, GAME.start(seed // GAME.seats)
        ours, theirs = Deal(state, weights), Deal(state, rivals_weights)
        while options := ours.options():
            card, _ = max(options, key=(ours if ours.seat == seat else theirs).worth)
            ours.play(card)
            theirs.play(card)
        total += lead_of(seat, ours.points)
    return total / deals


@pytest.mark.parametrize("seats", GAME.seat_counts)
def test_the_model_plays_legal_cards_and_scores_as_the_rules_do(seats):
    for seed in range(5):
        state, random = games.load(GAME.slug, seats).start(seed), Random(seed)
        deal, winners = Deal(state, {}), []
        while options := deal.options():
            assert set(Deal(state, {}).options()) == set(options)
            assert {ACTION[card] for card, _ in options} <= set(state.legal_actions(deal.seat))
            card, _ = random.choice(options)
            state.apply({deal.seat: ACTION[card]})
            deal.play(card)
            if state.trick.winner is not None:  # the model takes the Shoo that was won the longer ago
                state.apply({deal.seat: f"take {winners[-2]}"})
            if not state.trick.cards:
                winners.append(deal.seat)
        assert deal.points == state.outcome.scores


def test_a_playout_leaves_the_deal_as_it_was():
    deal = Deal(GAME.start(1), learnt_weights())
    card, _ = deal.options()[0]
    first = list(deal.play_out(card))
    assert sum(first) > 0
    assert deal.play_out(card) == first


def test_self_play_learns_and_the_stored_weights_have_learnt_more():
    learner, random = Learner(), Random(0)
    for seed in range(1000, 1200):
        learner.play(GAME.start(seed), random)
    assert mean_lead(learner.weights, {}, 80) > 1
    assert mean_lead(learnt_weights(), learner.weights, 80) > 1


def test_with_too_little_effort_for_playouts_it_plays_the_weightiest_card():
    state = GAME.start(1)
    deal, hasty = Deal(state, learnt_weights()), type("Hasty", (Champion,), {"effort": 0.001})
    turn = Turn(GAME, 0, json.dumps(state.view(0)), state.legal_actions(0), 600, Random(0))
    assert hasty().act(turn) == ACTION[max(deal.options(), key=deal.worth)[0]]
