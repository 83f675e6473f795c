"""Asks the workers to run a task now, without waiting for them or for their broker."""

import asyncio
import logging
from collections.abc import Callable

from referee_service.wakeup import Wakeup

log = logging.getLogger(__name__)


class Nudge:
    """The first goes at once. Those that follow are spaced out, so that a busy ladder's task gets a fair batch."""

    def __init__(self, task: str, start_task: Callable[[str], None], spacing: Callable[[], float]) -> None:
        self._task, self._start_task, self._spacing = task, start_task, spacing
        self._wakeup = Wakeup()

    def ask(self) -> None:
        self._wakeup.set()

    async def run(self) -> None:
        while True:
            await self._wakeup.wait()
            try:
                await asyncio.to_thread(self._start_task, self._task)
            except Exception as error:  # whatever the broker's trouble, the next sweep does the work
                log.debug("could not start %s: %s", self._task, error)
            await asyncio.sleep(self._spacing())
