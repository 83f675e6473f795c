"""Is this bot better than that one? Mirrored deals on every core, until a sequential test can tell."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from showring.errors import ShowringError
from showring.games import Game
from showring.local import pool
from showring.local.arena import play_match
from showring.local.lineup import build_bot
from showring.local.sprt import Sprt, Verdict
from showring.match import Clock, Match


class Deal(NamedTuple):
    """How the matches with one seed went."""

    score: float  # the new bot's, from 0 to 1
    new_forfeits: int
    old_forfeits: int


@dataclass(frozen=True)
class Tally:
    """A duel so far."""

    test: Sprt = field(default_factory=Sprt)
    matches: int = 0
    new_forfeits: int = 0
    old_forfeits: int = 0

    def after(self, deal: Deal, matches: int) -> "Tally":
        return Tally(
            self.test.after(deal.score),
            self.matches + matches,
            self.new_forfeits + deal.new_forfeits,
            self.old_forfeits + deal.old_forfeits,
        )


@dataclass(frozen=True)
class Duel:
    """Two bots, named as on a command line, since each worker process loads them for itself."""

    game: Game
    new: str
    old: str
    clock: Clock

    @property
    def seatings(self) -> list[list[bool]]:
        """For each match of a deal, whether each seat is the new bot's.

        It takes every side in turn against a table of the old bot. In a cooperative game each has a table to itself.
        """
        if self.game.cooperative:
            return [[True] * self.game.seats, [False] * self.game.seats]
        return [[side == taken for side in self.game.sides] for taken in sorted(set(self.game.sides))]

    def run(
        self,
        first_seed: int,
        max_matches: int,
        on_progress: Callable[[Tally], None] = lambda _: None,
        jobs: int | None = None,
    ) -> Tally:
        """Play until there is a verdict, or until one more deal would exceed `max_matches`."""
        matches_a_deal = len(self.seatings)
        if max_matches < matches_a_deal:
            raise ShowringError(f"one mirrored deal takes {matches_a_deal} matches; allow at least that many")
        for spec in (self.new, self.old):  # here, or the workers would all build at once
            build_bot(spec)
        tally = Tally()
        seeds = range(first_seed, first_seed + max_matches // matches_a_deal)
        with closing(pool.played(self.play_deal, seeds, jobs, "duel")) as deals:
            for deal in deals:
                tally = tally.after(deal, matches_a_deal)
                on_progress(tally)
                if tally.test.verdict != Verdict.UNDECIDED:
                    break
        return tally

    def play_deal(self, seed: int) -> Deal:
        new, old = pool.makers_of((self.new, self.old), self.game, self.clock)
        played = [
            (play_match(self.game, [new if is_new else old for is_new in seating], seed, self.clock), seating)
            for seating in self.seatings
        ]
        if self.game.cooperative:
            score = _points(*(_table_merit(match) for match, _ in played))
        else:
            score = fmean(_share_of_rivals_beaten(match, seating) for match, seating in played)
        forfeiters = [{seating[seat] for seat in match.forfeits} for match, seating in played]
        return Deal(score, sum(True in bots for bots in forfeiters), sum(False in bots for bots in forfeiters))


def _points(ours: tuple[float, ...], theirs: tuple[float, ...]) -> float:
    return 0.5 if ours == theirs else float(ours > theirs)


def _share_of_rivals_beaten(match: Match, seating: list[bool]) -> float:
    assert match.outcome
    merits = [((-rank,), is_new) for rank, is_new in zip(match.outcome.ranks, seating, strict=True)]
    return fmean(_points(ours, theirs) for ours, is_new in merits if is_new for theirs, too in merits if not too)


def _table_merit(match: Match) -> tuple[float, ...]:
    assert match.outcome
    return -len(match.forfeits), fmean(match.outcome.scores)
