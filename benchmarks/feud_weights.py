"""Fits the weights of Farm Feud's evaluation by self-play, and prints them. It uses one core.

python -m benchmarks.feud_weights [--rounds N] [--matches N] [--seed N]

It starts from the weights in use. Each round plays matches in which both seats take the turn that the evaluation likes
best, and then fits the evaluation to how the positions turned out: logistic regression on TD(λ) returns.
"""

import sys
from collections import deque
from collections.abc import Sequence
from random import Random
from typing import Annotated, NamedTuple

import numpy as np
import typer
from numpy.typing import NDArray
from scipy.special import expit

from showring import games
from showring.bots.champion.games.farm_feud.evaluation import FITTED, movers_chance
from showring.bots.champion.games.farm_feud.features import appraise
from showring.bots.champion.games.farm_feud.position import read
from showring.bots.champion.games.farm_feud.turns import Plan, plans
from showring.bots.champion.games.farm_feud.weights import WEIGHTS
from showring.games import State

Floats = NDArray[np.float64]

#: The λ: what a position's target takes from the next one's target, the rest being the next one's evaluation.
TRACE = 0.85
#: The rounds whose matches are fitted to.
MEMORY = 5
#: Holds each weight near its last value, since some features are rare and others move together.
RIDGE = 10.0
#: The most that is added by lot to a turn's chance, so that near misses get played too.
NOISE = 0.015


class Record(NamedTuple):
    """A match, as one seat saw it at the start of each turn."""

    shoots: Floats
    stuck: Floats
    features: Floats
    #: For the mover of the last of those turns.
    result: float
    #: Whether that turn was played out, and not cut short by a shot or a pen.
    capped: bool


def self_play(weights: Sequence[float], seed: int) -> list[Record]:
    state, random = games.load("farm-feud").start(seed), Random(seed)
    seen, mover = [], 0
    while not state.outcome:
        (mover,) = state.to_move
        readings = [read(state.view(seat)) for seat in (0, 1)]
        seen.append([appraise(*reading) for reading in readings])
        setting, position = readings[mover]
        options = {
            plan: 1 - movers_chance(setting, plan.leaves, weights) + NOISE * random.random() if plan.leaves else 2
            for plan in plans(setting, position, exact=True)
        }
        _play(state, mover, max(options, key=options.__getitem__, default=None))
    ranks = state.outcome.ranks
    result, capped = (1 + ranks[1 - mover] - ranks[mover]) / 2, "cap" in state.outcome.reason
    records = []
    for appraisals in zip(*seen, strict=True):
        shoots, stuck, features = (np.array(column, dtype=float) for column in zip(*appraisals, strict=True))
        records.append(Record(shoots, stuck, features, result, capped))
    return records


def _play(state: State, seat: int, plan: Plan | None) -> None:
    """One whole turn. With no plan the seat is penned in, and spends what it has."""
    actions = deque(plan.actions if plan else ())
    while state.to_move == (seat,):
        legal = state.legal_actions(seat)
        if actions and actions[0] in legal:
            state.apply({seat: actions.popleft()})
        else:
            state.apply({seat: next((each for each in ("plant tomato", "buy rifle") if each in legal), legal[0])})


def _examples(record: Record, weights: Floats) -> tuple[Floats, Floats]:
    """Features and targets. The weights judge only turns in which the mover moves and doesn't shoot its rival."""
    chances = record.shoots + (1 - record.shoots - record.stuck) * expit(record.features @ weights)
    targets = np.full(len(chances), record.result)
    for turn in range(len(chances) - 2, -1, -1):
        targets[turn] = 1 - (TRACE * targets[turn + 1] + (1 - TRACE) * chances[turn + 1])
    sudden = not record.capped and record.result == 1 and record.shoots[-1] > 0
    penned = not record.capped and record.result == 0
    judged = len(chances) - (sudden or penned)
    return record.features[:judged], targets[:judged]


def fitted(records: Sequence[Record], start: Floats) -> Floats:
    """A few of Newton's steps, with the targets worked out afresh for each."""
    weights = start
    for _ in range(3):
        features, targets = map(np.concatenate, zip(*(_examples(record, weights) for record in records), strict=True))
        chances = expit(features @ weights)
        slope = features.T @ (targets - chances) - RIDGE * (weights - start)
        curvature = (features.T * chances * (1 - chances)) @ features + RIDGE * np.eye(len(weights))
        weights = weights + np.linalg.solve(curvature, slope)
    return weights


def main(
    rounds: Annotated[int, typer.Option(min=1)] = 10,
    matches: Annotated[int, typer.Option(min=1, help="In each round.")] = 200,
    seed: Annotated[int, typer.Option(help="The first match's. Those of `benchmarks.house_bots` are from 0.")] = 10_000,
) -> None:
    weights = np.array(FITTED)
    records: deque[Record] = deque(maxlen=2 * MEMORY * matches)
    for first in range(seed, seed + rounds * matches, matches):
        for match in range(first, first + matches):
            records += self_play(weights.tolist(), match)
        weights = fitted(records, weights)
        print(f"{first + matches - seed} matches", file=sys.stderr)
    for name, movers, waiters in zip(WEIGHTS, *weights.reshape(2, -1), strict=True):
        print(f'    "{name}": ({movers:.3f}, {waiters:.3f}),')


if __name__ == "__main__":
    typer.run(main)
