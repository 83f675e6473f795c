"""Tunes the weights of a game's champion by self-play, and prints them. It uses one core.

python -m benchmarks.tuning GAME [--steps N] [--effort X] [--only WEIGHT]...

Each step raises some weights and lowers the rest, plays that bot against its opposite on one deal from both sides, and
moves towards the winner. This is simultaneous perturbation (SPSA), on the weights' logarithms.
"""

from collections.abc import Mapping
from math import exp, log, tanh
from random import Random
from statistics import fmean
from typing import Annotated

import typer

from benchmarks.house_play import play
from showring import Bot, games
from showring.bots.champion import strategy_for
from showring.games import Game

#: How far apart the two bots of a step are set, and how far the first step moves, as logarithms.
SPREAD, RATE = 0.3, 0.12


def tuned(game: Game, weights: Mapping[str, float], steps: int, effort: float, seed: int) -> dict[str, float]:
    """The mean of the second half of the steps, which is steadier than the last."""
    random, path = Random(seed), [{name: log(weight) for name, weight in weights.items()}]

    def bot(signs: Mapping[str, int], direction: int) -> type[Bot]:
        shifted = {name: exp(path[-1][name] + direction * sign * SPREAD) for name, sign in signs.items()}
        return type("Tuned", (strategy_for(game),), {**shifted, "effort": effort})

    for step in range(steps):
        signs = {name: random.choice((-1, 1)) for name in weights}
        stride = RATE * (1 - 0.7 * step / steps) * _lead(game, bot(signs, 1), bot(signs, -1), random.getrandbits(32))
        path.append({name: path[-1][name] + stride * sign for name, sign in signs.items()})
    return {name: exp(fmean(point[name] for point in path[steps // 2 :])) for name in weights}


def _lead(game: Game, one: type[Bot], other: type[Bot], seed: int) -> float:
    """How much better the one does, from -1 to 1."""
    if game.cooperative:
        first, second = (play(game, [bot] * game.seats, seed).scores[0] for bot in (one, other))
        return tanh(2 * (first - second))
    ours, theirs = (
        play(game, [pair[seat % 2] for seat in range(game.seats)], seed) for pair in ((one, other), (other, one))
    )
    places = (fmean(theirs.ranks[::2]) - fmean(ours.ranks[::2])) / (game.seats // 2)
    # The points tell more than the places do of a single deal.
    points = fmean(ours.scores[::2]) - fmean(theirs.scores[::2]) + fmean(theirs.scores[1::2]) - fmean(ours.scores[1::2])
    return (places + tanh(points / game.start(seed).useful_lead)) / 2


def main(
    slug: Annotated[str, typer.Argument(metavar="GAME")],
    steps: Annotated[int, typer.Option(min=2, help="Each is two matches.")] = 300,
    effort: Annotated[float, typer.Option(min=0, help="The champion's, which is kept low to save time.")] = 0.1,
    only: Annotated[list[str] | None, typer.Option(metavar="WEIGHT", help="Leave the others alone.")] = None,
    seed: int = 1,
) -> None:
    game = games.load(slug)
    weights = {name: value for name, value in vars(strategy_for(game)).items() if isinstance(value, float)}
    if unknown := set(only or ()) - weights.keys():
        raise typer.BadParameter(f"no weight is called {min(unknown)}; there are {', '.join(weights)}")
    for name, weight in tuned(game, {name: weights[name] for name in only or weights}, steps, effort, seed).items():
        print(f"{name} = {float(f'{weight:.2g}')}")


if __name__ == "__main__":
    typer.run(main)
