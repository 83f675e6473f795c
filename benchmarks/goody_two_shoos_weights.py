"""Learns the weights of the Goody Two Shoos champion from nothing by self-play, and prints them. It uses one core.

python -m benchmarks.goody_two_shoos_weights [--matches N] [--first-seed N] > weights.json

Cards are drawn by lot, the weightier the more often, and a card's traits gain weight when its seat goes on to do better
than usual. This is a policy gradient (REINFORCE), in steps that shrink for each trait as it is seen (AdaGrad).
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from math import exp, sqrt
from random import Random
from typing import Annotated, NamedTuple

import typer

from showring import games
from showring.bots.champion.games.goody_two_shoos.deal import Deal, Trait, lead_of
from showring.games.goody_two_shoos.rules import GoodyState

RATE = 0.15
#: How far the usual result of a position moves towards each new one.
FORGETTING = 0.02


class Choice(NamedTuple):
    seat: int
    lead_so_far: float
    #: By option.
    traits: Sequence[Sequence[Trait]]
    chances: Sequence[float]
    chosen: int


class Learner:
    def __init__(self) -> None:
        self.weights: dict[Trait, float] = defaultdict(float)
        self._squares: dict[Trait, float] = defaultdict(lambda: 25.0)
        self._usual: dict[Trait, float] = defaultdict(float)

    def play(self, state: GoodyState, random: Random) -> None:
        deal, choices = Deal(state, self.weights), []
        while options := deal.options():
            chosen = 0
            if len(options) > 1:
                traits = [deal.traits(option) for option in options]
                odds = [exp(sum(map(self.weights.__getitem__, own))) for own in traits]
                (chosen,) = random.choices(range(len(options)), odds)
                chances = [each / sum(odds) for each in odds]
                choices.append(Choice(deal.seat, lead_of(deal.seat, deal.points), traits, chances, chosen))
            deal.play(options[chosen][0])
        for choice in choices:
            self._learn(choice, lead_of(choice.seat, deal.points) - choice.lead_so_far)

    def _learn(self, choice: Choice, result: float) -> None:
        # A position is known by its likeliest card, since what is usual must not depend on the card that was drawn.
        position = choice.traits[choice.chances.index(max(choice.chances))]
        surprise = result - sum(map(self._usual.__getitem__, position))
        for trait in position:
            self._usual[trait] += FORGETTING * surprise / len(position)
        for option, (traits, chance) in enumerate(zip(choice.traits, choice.chances, strict=True)):
            slope = surprise * ((option == choice.chosen) - chance)
            for trait in traits:
                self._squares[trait] += slope * slope
                self.weights[trait] += RATE * slope / sqrt(self._squares[trait])


def main(matches: Annotated[int, typer.Option(min=1)] = 150_000, first_seed: int = 100_000) -> None:
    game, learner, random = games.load("goody-two-shoos"), Learner(), Random(first_seed)
    for seed in range(first_seed, first_seed + matches):
        state = game.start(seed)
        assert isinstance(state, GoodyState)
        learner.play(state, random)
    rows = (json.dumps([*trait, round(weight, 2)]) for trait, weight in sorted(learner.weights.items()))
    print("[", ",\n".join(rows), "]", sep="\n")


if __name__ == "__main__":
    typer.run(main)
