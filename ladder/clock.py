"""A clock for timing bots, which stands still whenever this process does."""

import asyncio
from time import monotonic

TICK_SECONDS = 0.05
#: A longer gap between ticks means that the process was frozen or starved, and could not have read an answer.
LONGEST_GAP = 0.1


class FairClock:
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
