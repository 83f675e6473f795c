"""Asks the workers to run a task for a ladder now, without waiting for them or for their broker."""

import asyncio
import logging
from collections.abc import Callable
from typing import Generic, TypeVar

from referee_service.wakeup import Wakeup

log = logging.getLogger(__name__)

Ladder = TypeVar("Ladder", str, int)


class Nudges(Generic[Ladder]):
    """A ladder's first goes at once. Those that follow are spaced out, so that a busy one's task gets a fair batch."""

    def __init__(
        self, task: str, start_task: Callable[[str, Ladder], None], spacing: Callable[[Ladder], float]
    ) -> None:
        self._task = task
        self._start_task: Callable[[str, Ladder], None] = start_task
        self._spacing: Callable[[Ladder], float] = spacing
        self._asked: set[Ladder] = set()
        self._resting: set[Ladder] = set()
        self._wakeup = Wakeup()

    def ask(self, ladder: Ladder) -> None:
        self._asked.add(ladder)
        if ladder not in self._resting:
            self._wakeup.set()

    async def run(self) -> None:
        while True:
            await self._wakeup.wait()
            for ladder in self._asked - self._resting:
                self._asked.remove(ladder)
                self._resting.add(ladder)
                asyncio.get_running_loop().call_later(self._spacing(ladder), self._end_rest, ladder)
                try:
                    await asyncio.to_thread(self._start_task, self._task, ladder)
                except Exception as error:  # whatever the broker's trouble, the next sweep does the work
                    log.debug("could not start %s: %s", self._task, error)

    def _end_rest(self, ladder: Ladder) -> None:
        self._resting.remove(ladder)
        if ladder in self._asked:
            self._wakeup.set()
