"""The server's two clocks: the date that all its machines share, and one for timing bots."""

import asyncio
import time
from collections.abc import Callable
from time import monotonic

#: A machine whose clock is this close to the database's keeps its own.
AGREEING_SECONDS = 0.5

TICK_SECONDS = 0.08
#: A longer gap between ticks means that the process was frozen or starved, and could not have read an answer.
LONGEST_GAP = 0.1

_behind_by = 0.0


def now() -> float:
    """Seconds since the Unix epoch, by the database's clock. So no two machines' clocks need agree."""
    return time.time() + _behind_by


def follow(read_other: Callable[[], float]) -> None:
    """Set `now` by another clock, unless that is too slow to read."""
    global _behind_by
    before, theirs, after = time.time_ns() / 1e9, read_other(), time.time_ns() / 1e9
    if after - before < 2 * AGREEING_SECONDS:
        gap = theirs - (before + after) / 2
        _behind_by = gap if abs(gap) > AGREEING_SECONDS else 0


class FairClock:
    """Stands still whenever this process does."""

    def __init__(self) -> None:
        self._ticked = monotonic()
        self._reading = 0.0

    def now(self) -> float:
        """Seconds for which this process has been able to listen."""
        return self._reading + min(monotonic() - self._ticked, LONGEST_GAP)

    async def run(self) -> None:
        while True:
            self._reading, self._ticked = self.now(), monotonic()
            await asyncio.sleep(TICK_SECONDS)
