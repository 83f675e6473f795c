"""Asks the workers to look now, without waiting for them or for their broker."""

import asyncio
import logging
from collections.abc import Callable

from referee_service.wakeup import Wakeup

log = logging.getLogger(__name__)

#: The first nudge goes at once. Those that follow wait, so that a busy ladder's tasks each get a fair batch.
SPACING_SECONDS = 0.1
#: Matchmaking reads every bot that is connected, so in a crowd it is left to its beat.
SECONDS_A_BOT = 0.002


class Nudges:
    def __init__(self, start_task: Callable[[str], None], count_bots: Callable[[], int]) -> None:
        self._start_task, self._count_bots = start_task, count_bots
        self._wanted: set[str] = set()
        self._wakeup = Wakeup()

    def ask(self, *tasks: str) -> None:
        self._wanted.update(tasks)
        self._wakeup.set()

    async def run(self) -> None:
        while True:
            await self._wakeup.wait()
            wanted, self._wanted = sorted(self._wanted), set()
            for task in wanted:
                try:
                    await asyncio.to_thread(self._start_task, task)
                except Exception as error:  # whatever the broker's trouble, the next sweep does the work
                    log.debug("could not start %s: %s", task, error)
            await asyncio.sleep(max(SPACING_SECONDS, SECONDS_A_BOT * self._count_bots()))
