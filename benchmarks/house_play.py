"""Matches between house bots, for the benchmarks of the games."""

from collections.abc import Sequence
from statistics import fmean

from showring import games
from showring.games import Game, Outcome
from showring.local.arena import BotMaker, play_match
from showring.match import Clock

#: So long that a busy machine changes no move.
LONG_CLOCK = Clock(move_ms=600_000, bank_ms=0)


def as_on_a_ladder(slug: str) -> Game:
    """A game as a new server sets it up."""
    return games.load(slug, None, **games.load(slug).fair_options)


def play(game: Game, bots: Sequence[BotMaker], seed: int) -> Outcome:
    match = play_match(game, bots, seed, LONG_CLOCK)
    if match.forfeits or match.outcome is None:
        raise SystemExit(f"{game.slug}, seed {seed}: a bot forfeited: {match.forfeits}")
    return match.outcome


def share_of_the_win(outcome: Outcome, seat: int) -> float:
    """Seats that tie for first place divide it."""
    return (outcome.ranks[seat] == 1) / outcome.ranks.count(1)


def wins_by_seat(outcomes: Sequence[Outcome]) -> list[float]:
    return [fmean(share_of_the_win(outcome, seat) for outcome in outcomes) for seat in range(len(outcomes[0].ranks))]
