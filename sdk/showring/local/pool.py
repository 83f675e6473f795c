"""Worker processes that play matches side by side, for a duel or a league."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from threading import Thread
from typing import TypeVar

from showring.errors import ShowringError
from showring.games import Game
from showring.local.arena import BotMaker
from showring.local.lineup import lined_up
from showring.match import Clock

T = TypeVar("T")

_MOST_WORKERS = 61  # as many as Windows can wait for
_DEALS_AHEAD = 4  # for each worker, so that one long deal doesn't leave the others idle

#: A worker's bots, by spec. They are kept for as long as it lives, and a program ends with it.
_makers: dict[str, BotMaker] = {}
_kept = ExitStack()


def makers_of(specs: Sequence[str], game: Game, clock: Clock) -> list[BotMaker]:
    if missing := [spec for spec in specs if spec not in _makers]:
        _makers.update(_kept.enter_context(lined_up(missing, game, clock, build=False)))
    return [_makers[spec] for spec in specs]


def played(
    play_deal: Callable[[int], T], seeds: Iterable[int], jobs: int | None, what: str
) -> Generator[T, None, None]:
    """In the order of the seeds. Taking them as they finish would favour whoever wins the short matches."""
    workers = min(jobs or _cores(), _MOST_WORKERS)
    context = get_context("spawn")
    lifeline, our_end = context.Pipe(duplex=False)
    pending: deque[Future[T]] = deque()
    try:
        with lifeline, ProcessPoolExecutor(workers, context, _prepare_worker, (lifeline,)) as pool, our_end:
            for seed in seeds:
                pending.append(pool.submit(play_deal, seed))
                if len(pending) == workers * _DEALS_AHEAD:
                    yield pending.popleft().result()
            yield from (deal.result() for deal in pending)
    except BrokenExecutor as error:
        raise ShowringError(f"a process that was playing the {what} died; a bot may have ended it") from error


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _prepare_worker(lifeline: Connection) -> None:
    """Keep what bots print out of the result, and leave as soon as the command lets go, even in mid-move."""

    def leave_when_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    Thread(target=leave_when_cut, daemon=True).start()
