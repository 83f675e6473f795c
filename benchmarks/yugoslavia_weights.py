"""Fits the weights of Yugoslavia's champion to matches of self-play, and prints them. It uses one core.

python -m benchmarks.yugoslavia_weights [--matches N] [--effort X] [--first-seed N]

An estate's traits at the start of a round should predict its earnings in that round, plus what its traits predict at
the start of the next. This is least-squares temporal-difference learning (LSTD), with eligibility traces.
"""

import json
from collections.abc import Iterator, Sequence
from random import Random
from typing import Annotated, NamedTuple

import numpy as np
import typer

from showring import Turn, games
from showring.bots.champion.games.yugoslavia import YugoslaviaChampion
from showring.bots.champion.games.yugoslavia.traits import (
    EVERYWHERE,
    RESTING,
    crop_traits,
    kinds,
    land_traits,
    market_of,
    set_of,
)
from showring.bots.champion.games.yugoslavia.weights import WEIGHTS
from showring.games.yugoslavia.land import INCOME
from showring.games.yugoslavia.rules import YugoslaviaState

#: The share of a round's surprise that is credited to the round before.
TRACE = 0.5
#: Pulls the weights of rare traits towards 0.
RIDGE = 10.0
LONG = 600


class Round(NamedTuple):
    """One seat's."""

    terms: Sequence[float]
    earnings: int


def terms_of(state: YugoslaviaState, seat: int) -> list[float]:
    """Each trait, once and for each round left. Terms follow that no choice changes, so their weights aren't kept."""
    land, market = state.land(seat), market_of(EVERYWHERE ^ set_of(state.owner))
    traits = {
        **land_traits(set_of(land), market),
        **crop_traits(kinds(*land.values()), kinds(*state.all_counters(seat))),
        RESTING: sum(INCOME[crop] for tile, crop in state.fallow.items() if tile in land),
    }
    places = [(seat - state.active) % state.seats == place for place in range(state.seats)]
    amounts = [*(traits.get(name, 0) for name in WEIGHTS), *places, market.rounds]
    return [term for amount in amounts for term in (amount, amount * market.rounds)]


def self_play(seed: int, effort: float) -> Iterator[list[Round]]:
    """Each seat's rounds in one match."""
    game, champion, random = games.load("yugoslavia"), YugoslaviaChampion(), Random(seed)
    state, seats, terms, purses = game.start(seed), range(game.seats), [], []
    assert isinstance(state, YugoslaviaState)
    champion.effort = effort
    while not state.outcome:
        if state.phase == "look":
            terms.append([terms_of(state, seat) for seat in seats])
            purses.append(state.scores())
        (seat,) = state.to_move
        turn = Turn(game, seat, json.dumps(state.view(seat)), state.legal_actions(seat), LONG, random)
        state.apply({seat: champion.act(turn)})
    earnings = np.diff([*purses, state.scores()], axis=0)
    for seat in seats:
        yield [Round(each[seat], earned[seat]) for each, earned in zip(terms, earnings, strict=True)]


def fitted(histories: Sequence[Sequence[Round]]) -> list[float]:
    """A weight for each term."""
    size = len(histories[0][0].terms)
    left, right = RIDGE * np.eye(size), np.zeros(size)
    for rounds in histories:
        terms, trace = np.array([*(each.terms for each in rounds), [0] * size]), np.zeros(size)
        for number, each in enumerate(rounds):
            trace = TRACE * trace + terms[number]
            left += np.outer(trace, terms[number] - terms[number + 1])
            right += trace * each.earnings
    return [float(weight) for weight in np.linalg.solve(left, right)]


def main(
    matches: Annotated[int, typer.Option(min=1)] = 400,
    effort: Annotated[float, typer.Option(min=0.01, help="The champion's, which is kept low to save time.")] = 0.1,
    first_seed: int = 10_000,
) -> None:
    weights = fitted([rounds for seed in range(first_seed, first_seed + matches) for rounds in self_play(seed, effort)])
    for name, once, a_round in zip(WEIGHTS, weights[::2], weights[1::2], strict=False):
        print(f'"{name}": ({once:.2f}, {a_round:.3f}),')


if __name__ == "__main__":
    typer.run(main)
