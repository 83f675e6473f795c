"""One row for each game: its size, its speed, its fairness, and how the house bots do. It uses one core.

python -m benchmarks.games [--matches-a-seat N] [--trials N] [GAME...]
"""

import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from random import Random
from typing import Annotated

import msgspec
import typer
from scipy import stats

from benchmarks.report import print_table
from showring import games
from showring.bots import HOUSE_BOTS
from showring.games import Game, Outcome
from showring.games.outcome import TURN_CAP_REACHED
from showring.local.arena import play_match
from showring.match import Clock

HEADERS = (
    *("game", "seats", "decisions", "branching", "view, kB", "moves/s"),
    *("wins by seat, %", "capped", "`greedy`", "`search`"),
)


@dataclass(frozen=True)
class SelfPlay:
    """One match between greedy bots."""

    outcome: Outcome
    #: The number of legal actions at each decision.
    choices: list[int]
    largest_view_bytes: int


def row_of(game: Game, matches_a_seat: int, trials: int) -> Sequence[object]:
    matches = [_self_play(game, seed) for seed in range(matches_a_seat * game.seats)]
    outcomes = [match.outcome for match in matches]
    against_random = _gain_over_random if game.cooperative else _share_of_random_rivals_beaten
    return (
        f"`{game.slug}`",
        game.seats,
        round(statistics.mean(len(match.choices) for match in matches)),
        round(statistics.mean(count for match in matches for count in match.choices)),
        f"{max(match.largest_view_bytes for match in matches) / 1000:.1f}",
        f"{round(random_moves_a_second(game, 2), -3):,.0f}",
        "shared" if game.cooperative else " ".join(f"{100 * share:.0f}" for share in _wins_by_seat(outcomes)),
        f"{statistics.mean(outcome.reason.startswith(TURN_CAP_REACHED) for outcome in outcomes):.0%}",
        against_random(game, "greedy", trials),
        against_random(game, "search", trials),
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


def _wins_by_seat(outcomes: Sequence[Outcome]) -> list[float]:
    """Seats that tie for first place share the win."""
    shares = [[(rank == 1) / outcome.ranks.count(1) for rank in outcome.ranks] for outcome in outcomes]
    return [statistics.mean(seat) for seat in zip(*shares, strict=True)]


def _share_of_random_rivals_beaten(game: Game, bot: str, trials: int) -> str:
    """The bot takes each seat equally often, so that a lucky seat doesn't pass for skill."""
    shares = []
    for seed in range(ceil(trials / game.seats) * game.seats):
        seat = seed % game.seats
        ranks = _play(game, [bot if place == seat else "random" for place in range(game.seats)], seed).ranks
        rivals = [rank for rank, side in zip(ranks, game.sides, strict=True) if side != game.sides[seat]]
        shares.append(statistics.mean((ranks[seat] < rank) + (ranks[seat] == rank) / 2 for rank in rivals))
    share = statistics.mean(shares)
    return f"{share:.0%} (≥ {_wilson_floor(share, len(shares)):.0%})"


def _gain_over_random(game: Game, bot: str, trials: int) -> str:
    """What a table of this bot scores beyond a random table with the same seed."""
    gains = [
        _play(game, [bot] * game.seats, seed).scores[0] - _play(game, ["random"] * game.seats, seed).scores[0]
        for seed in range(trials)
    ]
    return f"{statistics.mean(gains):+.2f} (≥ {stats.ttest_1samp(gains, 0).confidence_interval().low:+.2f})"


def _play(game: Game, bots: Sequence[str], seed: int) -> Outcome:
    match = play_match(game, [HOUSE_BOTS[bot] for bot in bots], seed, Clock())
    if match.forfeits or match.outcome is None:
        raise SystemExit(f"{game.slug}, seed {seed}: a house bot forfeited: {match.forfeits}")
    return match.outcome


def _wilson_floor(share: float, trials: int, z: float = 1.96) -> float:
    """The low end of a 95% interval. A match counts as one trial however many rivals it has, which errs wide."""
    spread = z * sqrt(share * (1 - share) / trials + (z / (2 * trials)) ** 2)
    return (share + z * z / (2 * trials) - spread) / (1 + z * z / trials)


def main(
    slugs: Annotated[list[str] | None, typer.Argument(metavar="[GAME]...")] = None,
    matches_a_seat: Annotated[int, typer.Option(min=1, help="Matches between greedy bots, for each seat.")] = 50,
    trials: Annotated[int, typer.Option(min=2, help="Matches of each house bot against random ones.")] = 40,
) -> None:
    print_table(HEADERS, (row_of(games.load(slug), matches_a_seat, trials) for slug in slugs or games.slugs()))


if __name__ == "__main__":
    typer.run(main)
