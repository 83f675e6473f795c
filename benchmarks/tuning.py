"""Tunes the weights of a game's champion by self-play, and prints them. It uses one core.

python -m benchmarks.tuning GAME [--steps N] [--effort X] [--only WEIGHT]... [--company BOT]

Each step raises some weights and lowers the rest, plays that bot against its opposite on one deal from both sides, and
moves towards the winner. This is simultaneous perturbation (SPSA), on the weights' logarithms.

At a large table of copies, the weights may settle on a habit that pays only there, such as spoiling every harvest. With
`--company`, the two bots have one seat each, and a house bot has the rest.
"""

from collections.abc import Mapping
from itertools import cycle
from math import exp, log, tanh
from random import Random
from statistics import fmean
from typing import Annotated

import typer

from benchmarks.house_play import play
from showring import Bot, games
from showring.bots import HOUSE_BOTS
from showring.bots.champion import strategy_for
from showring.games import Game, Outcome

#: How far apart the two bots of a step are set, and how far the first step moves, as logarithms.
SPREAD, RATE = 0.3, 0.12


def tuned(
    game: Game, weights: Mapping[str, float], steps: int, effort: float, seed: int, company: str | None
) -> dict[str, float]:
    """The mean of the second half of the steps, which is steadier than the last."""
    random, path = Random(seed), [{name: log(weight) for name, weight in weights.items()}]

    def bot(signs: Mapping[str, int], direction: int) -> type[Bot]:
        shifted = {name: exp(path[-1][name] + direction * sign * SPREAD) for name, sign in signs.items()}
        return type("Tuned", (strategy_for(game),), {**shifted, "effort": effort})

    for step in range(steps):
        signs = {name: random.choice((-1, 1)) for name in weights}
        lead = _lead(game, bot(signs, 1), bot(signs, -1), random.getrandbits(32), company)
        stride = RATE * (1 - 0.7 * step / steps) * lead
        path.append({name: path[-1][name] + stride * sign for name, sign in signs.items()})
    return {name: exp(fmean(point[name] for point in path[steps // 2 :])) for name in weights}


def _lead(game: Game, one: type[Bot], other: type[Bot], seed: int, company: str | None) -> float:
    """How much better the one does, from -1 to 1."""
    if game.cooperative:
        first, second = (play(game, [bot] * game.seats, seed).scores[0] for bot in (one, other))
        return tanh(2 * (first - second))
    seats = Random(seed).sample(range(game.seats), 2) if company else range(game.seats)

    def outcome(*pair: type[Bot]) -> Outcome:
        seated = dict(zip(seats, cycle(pair)))
        return play(game, [seated.get(seat) or HOUSE_BOTS[company or ""] for seat in range(game.seats)], seed)

    ours, theirs = outcome(one, other), outcome(other, one)
    places = fmean(theirs.ranks[seat] - ours.ranks[seat] for seat in seats[::2]) / (game.seats // 2)
    # The points tell more than the places do of a single deal.
    gains = [ours.scores[seat] - theirs.scores[seat] for seat in seats]
    points = fmean(gains[::2]) - fmean(gains[1::2])
    return (places + tanh(points / game.start(seed).useful_lead)) / 2


def main(
    slug: Annotated[str, typer.Argument(metavar="GAME")],
    steps: Annotated[int, typer.Option(min=2, help="Each is two matches.")] = 300,
    effort: Annotated[float, typer.Option(min=0, help="The champion's, which is kept low to save time.")] = 0.1,
    only: Annotated[list[str] | None, typer.Option(metavar="WEIGHT", help="Leave the others alone.")] = None,
    company: Annotated[str | None, typer.Option(metavar="BOT", help="A house bot, for all seats but two.")] = None,
    seed: int = 1,
) -> None:
    game = games.load(slug)
    weights = {name: value for name, value in vars(strategy_for(game)).items() if isinstance(value, float)}
    if unknown := set(only or ()) - weights.keys():
        raise typer.BadParameter(f"no weight is called {min(unknown)}; there are {', '.join(weights)}")
    if company not in (None, *HOUSE_BOTS):
        raise typer.BadParameter(f"the house bots are {', '.join(HOUSE_BOTS)}")
    chosen = {name: weights[name] for name in only or weights}
    for name, weight in tuned(game, chosen, steps, effort, seed, company).items():
        print(f"{name} = {float(f'{weight:.2g}')}")


if __name__ == "__main__":
    typer.run(main)
