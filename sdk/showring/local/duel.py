"""Is this bot better than that one? Mirrored deals on every core, until a sequential test can tell."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from multiprocessing import get_context
from multiprocessing.connection import Connection
from statistics import fmean
from threading import Thread
from typing import NamedTuple

from showring.errors import ShowringError
from showring.games import Game
from showring.local.arena import BotMaker, play_match
from showring.local.lineup import build_bot, lined_up
from showring.local.sprt import Sprt, Verdict
from showring.match import Clock, Match

_MOST_WORKERS = 61  # as many as Windows can wait for
_DEALS_AHEAD = 4  # for each worker, so that one long deal doesn't leave the others idle

#: A worker's bots, by spec. They are kept for as long as it lives, and a program ends with it.
_makers: dict[str, BotMaker] = {}
_kept = ExitStack()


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

    def run(self, first_seed: int, max_matches: int, on_progress: Callable[[Tally], None] = lambda _: None) -> Tally:
        """Play until there is a verdict, or until one more deal would exceed `max_matches`."""
        matches_a_deal = len(self.seatings)
        if max_matches < matches_a_deal:
            raise ShowringError(f"one mirrored deal takes {matches_a_deal} matches; allow at least that many")
        for spec in (self.new, self.old):  # here, or the workers would all build at once
            build_bot(spec)
        tally = Tally()
        with closing(self._deals(range(first_seed, first_seed + max_matches // matches_a_deal))) as deals:
            for deal in deals:
                tally = tally.after(deal, matches_a_deal)
                on_progress(tally)
                if tally.test.verdict != Verdict.UNDECIDED:
                    break
        return tally

    def play_deal(self, seed: int) -> Deal:
        if missing := [spec for spec in (self.new, self.old) if spec not in _makers]:
            _makers.update(_kept.enter_context(lined_up(missing, self.game, self.clock, build=False)))
        new, old = _makers[self.new], _makers[self.old]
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

    def _deals(self, seeds: range) -> Generator[Deal, None, None]:
        """In the order of the seeds. Taking them as they finish would favour whoever wins the short matches."""
        workers = min(_cores(), _MOST_WORKERS)
        context = get_context("spawn")
        lifeline, our_end = context.Pipe(duplex=False)
        pending: deque[Future[Deal]] = deque()
        try:
            with lifeline, ProcessPoolExecutor(workers, context, _prepare_worker, (lifeline,)) as pool, our_end:
                for seed in seeds:
                    pending.append(pool.submit(self.play_deal, seed))
                    if len(pending) == workers * _DEALS_AHEAD:
                        yield pending.popleft().result()
                yield from (deal.result() for deal in pending)
        except BrokenExecutor as error:
            raise ShowringError("a process that was playing the duel died; a bot may have ended it") from error


def _points(ours: tuple[float, ...], theirs: tuple[float, ...]) -> float:
    return 0.5 if ours == theirs else float(ours > theirs)


def _share_of_rivals_beaten(match: Match, seating: list[bool]) -> float:
    assert match.outcome
    merits = [((-rank,), is_new) for rank, is_new in zip(match.outcome.ranks, seating, strict=True)]
    return fmean(_points(ours, theirs) for ours, is_new in merits if is_new for theirs, too in merits if not too)


def _table_merit(match: Match) -> tuple[float, ...]:
    assert match.outcome
    return -len(match.forfeits), fmean(match.outcome.scores)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _prepare_worker(lifeline: Connection) -> None:
    """Keep what bots print out of the result, and leave as soon as the duel lets go, even in mid-move."""

    def leave_when_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    Thread(target=leave_when_cut, daemon=True).start()
