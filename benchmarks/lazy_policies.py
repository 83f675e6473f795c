"""Searches each game for a lazy policy that wins more than its share against `greedy`. It uses one core.

python -m benchmarks.lazy_policies [--matches N] [GAME...]

A lazy policy is `greedy` but for one habit about one kind of action. The policies race in heats, on the same seeds, and
the winner is then measured on fresh ones. The run fails if its whole 95% interval lies above a fair share.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from random import Random
from statistics import fmean
from typing import Annotated, Literal, get_args

import typer

from benchmarks.house_play import as_on_a_ladder, share_of_the_win
from benchmarks.report import mean_and_margin, print_table
from showring import games
from showring.games import Game, Outcome

#: The matches that each policy plays in each heat. The best third go on.
HEATS = (4, 8, 16)
FRESH_SEEDS = 1000
#: The games' ways of doing nothing.
IDLE = ("pass", "done", "skip", "decline", "bid 0", "coordinate", "keep nothing")

Habit = Literal["never", "always", "always the first", "always the last"]
#: From the legal actions and `greedy`'s choice, the action to play.
Policy = Callable[[Sequence[str], str, Random], str]


@dataclass(frozen=True)
class Lazy:
    habit: Habit
    #: An action's first word.
    kind: str

    def __call__(self, legal: Sequence[str], hunch: str, random: Random) -> str:
        of_the_kind = [action for action in legal if _kind(action) == self.kind]
        if not of_the_kind:
            return hunch
        if self.habit == "never":
            others = [action for action in legal if action != hunch and action in IDLE]
            others = others or [action for action in legal if _kind(action) != self.kind]
            return random.choice(others) if others and hunch in of_the_kind else hunch
        if self.habit == "always":
            return hunch if hunch in of_the_kind else random.choice(of_the_kind)
        return of_the_kind[0 if self.habit == "always the first" else -1]

    def __str__(self) -> str:
        return f"{self.habit} `{self.kind}`"


def _kind(action: str) -> str:
    return action.partition(" ")[0]


def _greedy(legal: Sequence[str], hunch: str, random: Random) -> str:
    return hunch


def play(game: Game, policy: Policy, lazy_seat: int, seed: int) -> Outcome:
    state, randoms, whim = game.start(seed), [Random(f"{seed} {seat}") for seat in range(game.seats)], Random(seed)

    def action_of(seat: int) -> str:
        legal = state.legal_actions(seat)
        hunch = game.rule_of_thumb(state.view(seat), legal, randoms[seat]) if len(legal) > 1 else legal[0]
        return policy(legal, hunch, whim) if seat == lazy_seat else hunch

    while state.outcome is None:
        state.apply({seat: action_of(seat) for seat in state.to_move})
    return state.outcome


def policies_of(game: Game) -> list[Lazy]:
    """One for each way of departing from `greedy`, judged on the decisions of a few matches."""
    decisions: list[tuple[Sequence[str], str]] = []

    def watch(legal: Sequence[str], hunch: str, random: Random) -> str:
        decisions.append((legal, hunch))
        return hunch

    def answers(policy: Policy) -> tuple[str, ...]:
        random = Random(0)
        return tuple(policy(legal, hunch, random) for legal, hunch in decisions)

    for seed in range(HEATS[0]):
        play(game, watch, seed % game.seats, seed)
    kinds = sorted({_kind(action) for legal, _ in decisions for action in legal})
    policies = [Lazy(habit, kind) for habit in get_args(Habit) for kind in kinds]
    distinct = {answers(policy): policy for policy in reversed(policies)}
    distinct.pop(answers(_greedy), None)
    return sorted(distinct.values(), key=str)


def strongest(game: Game, policies: Sequence[Lazy]) -> Lazy:
    merits, first_seed = dict.fromkeys(policies, 0.0), 0
    for matches in HEATS:
        for seed in range(first_seed, first_seed := first_seed + matches):
            for policy in merits:
                merits[policy] += _merit(game, play(game, policy, seed % game.seats, seed), seed % game.seats)
        ranked = sorted(merits, key=merits.__getitem__, reverse=True)
        merits = {policy: merits[policy] for policy in ranked[: ceil(len(ranked) / 3)]}
    return ranked[0]


def _merit(game: Game, outcome: Outcome, seat: int) -> float:
    """Places count as well as wins, which are too rare to tell much in a short heat."""
    if game.cooperative:
        return outcome.scores[seat]
    return share_of_the_win(outcome, seat) - outcome.ranks[seat] / game.seats


def gains(game: Game, policy: Lazy, matches: int) -> Iterator[float]:
    """For each fresh seed, played from every seat: wins beyond a fair share, or a cooperative table's added score."""
    for seed in range(FRESH_SEEDS, FRESH_SEEDS + ceil(matches / game.seats)):
        outcomes = [play(game, policy, seat, seed) for seat in range(game.seats)]
        if game.cooperative:
            yield fmean(outcome.scores[0] for outcome in outcomes) - play(game, _greedy, 0, seed).scores[0]
        else:
            yield fmean(share_of_the_win(outcome, seat) for seat, outcome in enumerate(outcomes)) - 1 / game.seats


def main(
    slugs: Annotated[list[str] | None, typer.Argument(metavar="[GAME]...")] = None,
    matches: Annotated[int, typer.Option(min=22, help="For the winner of the heats.")] = 80,
) -> None:
    faulty = []

    def row_of(game: Game) -> Sequence[object]:
        policies = policies_of(game)
        policy = strongest(game, policies)
        gain, margin = mean_and_margin(list(gains(game, policy, matches)))
        if gain > margin:
            faulty.append(game.slug)
        fair = 1 / game.seats
        if game.cooperative:
            return f"`{game.slug}`", len(policies), policy, f"{gain:+.2f} ± {margin:.2f} in score", "0"
        return f"`{game.slug}`", len(policies), policy, f"{100 * (fair + gain):.0f} ± {margin:.0%}", f"{fair:.0%}"

    headers = "game", "policies", "the strongest", "its wins", "fair"
    print_table(headers, (row_of(as_on_a_ladder(slug)) for slug in slugs or games.slugs()))
    if faulty:
        raise SystemExit(f"a lazy policy takes more than its share in {', '.join(faulty)}")


if __name__ == "__main__":
    typer.run(main)
