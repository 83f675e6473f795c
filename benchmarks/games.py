"""One row for each game: its size and its speed. It uses one core.

python -m benchmarks.games [--matches-a-seat N] [GAME...]
"""

import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Annotated

import msgspec
import typer

from benchmarks.report import print_table
from showring import games
from showring.games import Game, Outcome
from showring.games.outcome import TURN_CAP_REACHED

HEADERS = "game", "seats", "decisions", "branching", "view, kB", "moves/s", "capped"


@dataclass(frozen=True)
class SelfPlay:
    """One match between greedy bots."""

    outcome: Outcome
    #: The number of legal actions at each decision.
    choices: list[int]
    largest_view_bytes: int


def row_of(game: Game, matches_a_seat: int) -> Sequence[object]:
    matches = [_self_play(game, seed) for seed in range(matches_a_seat * game.seats)]
    outcomes = [match.outcome for match in matches]
    return (
        f"`{game.slug}`",
        game.seats,
        round(statistics.mean(len(match.choices) for match in matches)),
        round(statistics.mean(legal for match in matches for legal in match.choices)),
        f"{max(match.largest_view_bytes for match in matches) / 1000:.1f}",
        f"{round(random_moves_a_second(game, 2), -3):,.0f}",
        f"{statistics.mean(outcome.reason.startswith(TURN_CAP_REACHED) for outcome in outcomes):.0%}",
    )


def random_moves_a_second(game: Game, seconds: float) -> float:
    random, moves, began = Random(0), 0, time.process_time()
    while (took := time.process_time() - began) < seconds:
        state = game.start(moves)
        while state.outcome is None:
            moves += len(state.to_move)
            state.apply({seat: random.choice(state.legal_actions(seat)) for seat in state.to_move})
    return moves / took


def _self_play(game: Game, seed: int) -> SelfPlay:
    state, random, choices, largest = game.start(seed), Random(seed), [], 0
    while state.outcome is None:
        actions = {}
        for seat in state.to_move:
            view, legal = state.view(seat), state.legal_actions(seat)
            choices.append(len(legal))
            largest = max(largest, len(msgspec.json.encode(view)))
            actions[seat] = game.rule_of_thumb(view, legal, random)
        state.apply(actions)
    return SelfPlay(state.outcome, choices, largest)


def main(
    slugs: Annotated[list[str] | None, typer.Argument(metavar="[GAME]...")] = None,
    matches_a_seat: Annotated[int, typer.Option(min=1, help="Matches between greedy bots, for each seat.")] = 50,
) -> None:
    print_table(HEADERS, (row_of(games.load(slug), matches_a_seat) for slug in slugs or games.slugs()))


if __name__ == "__main__":
    typer.run(main)
