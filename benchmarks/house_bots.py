"""One row for each game: how far apart the house bots are, and how the seats fare between champions. It uses one core.

python -m benchmarks.house_bots [--least N] [--most N] [--matches-a-seat N] [--effort X] [GAME...]
"""

import time
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

import typer

from benchmarks.house_play import LONG_CLOCK, as_on_a_ladder, play, wins_by_seat
from benchmarks.report import print_table
from showring import Turn, games
from showring.bots import HOUSE_BOTS, Greedy
from showring.bots.champion import Champion
from showring.games import Game
from showring.local.duel import Duel
from showring.local.sprt import Sprt, Verdict

MARKS = {Verdict.BETTER: "", Verdict.NOT_BETTER: " ✗", Verdict.UNDECIDED: " ?"}


def gap(game: Game, new: str, old: str, least: int, most: int) -> str:
    """A duel's estimate and matches. It plays on after an early verdict, which flatters the winner, to `least`."""
    duel, test, verdict = Duel(game, new, old, LONG_CLOCK), Sprt(), Verdict.UNDECIDED
    while (matches := test.count * len(duel.seatings)) < (most if verdict == Verdict.UNDECIDED else least):
        deal = duel.play_deal(test.count)
        if deal.new_forfeits or deal.old_forfeits:
            raise SystemExit(f"{game.slug}, seed {test.count}: a house bot forfeited")
        test = test.after(deal.score)
        verdict = test.verdict if verdict == Verdict.UNDECIDED else verdict
    return f"{test.elo:+.0f} ± {test.interval:.0f} ({matches}){MARKS[verdict]}"


def seat_shares(game: Game, matches_a_seat: int, effort: float) -> str:
    if game.cooperative:
        return "shared"
    champion = type("Hasty", (Champion,), {"effort": effort})
    outcomes = [play(game, [champion] * game.seats, seed) for seed in range(matches_a_seat * game.seats)]
    return " ".join(f"{100 * share:.0f}" for share in wins_by_seat(outcomes))


def slowest_decision(game: Game) -> float:
    """The champion's, in seconds of processor time, over two matches against `greedy`."""
    seconds = []

    class Timed(Champion):
        def act(self, turn: Turn) -> str:
            began, action = time.process_time(), super().act(turn)
            seconds.append(time.process_time() - began)
            return action

    for seed in range(2):
        play(game, [Timed if seat == seed else Greedy for seat in range(game.seats)], seed)
    return max(seconds)


def main(
    slugs: Annotated[list[str] | None, typer.Argument(metavar="[GAME]...")] = None,
    least: Annotated[int, typer.Option(min=1, help="The fewest matches in a duel.")] = 60,
    most: Annotated[int, typer.Option(min=1, help="A duel is undecided after this many matches.")] = 600,
    matches_a_seat: Annotated[int, typer.Option(min=1, help="Matches between champions, for each seat.")] = 25,
    effort: Annotated[float, typer.Option(min=0, help="The champions' in those matches. In duels it is 1.")] = 0.2,
) -> None:
    def row_of(game: Game) -> Sequence[object]:
        gaps = [gap(game, new, old, least, most) for old, new in pairwise(HOUSE_BOTS)]
        return f"`{game.slug}`", *gaps, seat_shares(game, matches_a_seat, effort), f"{slowest_decision(game):.2f}"

    headers = "game", *(f"`{new}` over `{old}`" for old, new in pairwise(HOUSE_BOTS)), "wins by seat, %", "slowest, s"
    print_table(headers, (row_of(as_on_a_ladder(slug)) for slug in slugs or games.slugs()))


if __name__ == "__main__":
    typer.run(main)
