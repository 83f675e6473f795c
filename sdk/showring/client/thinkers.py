"""Threads for bots to think in, so that the stream never waits for one."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from queue import SimpleQueue
from typing import Generic, TypeVar

Thought = TypeVar("Thought")


class Thinkers(Generic[Thought]):
    """Unlike an executor, hands results back in batches, and lets the process end while a bot is stuck."""

    def __init__(self, deliver: Callable[[Thought], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._deliver = deliver
        self._jobs: SimpleQueue[Callable[[], Thought] | None] = SimpleQueue()
        self._done: deque[Thought] = deque()
        self._threads = 0
        self._unfinished = 0
        self._collecting = False

    def submit(self, job: Callable[[], Thought]) -> None:
        """Start a job at once: its clock is running, so it never queues behind a slow one."""
        self._unfinished += 1
        if self._unfinished > self._threads:
            self._threads += 1
            threading.Thread(target=self._work, name="thinker", daemon=True).start()
        self._jobs.put(job)

    def close(self) -> None:
        for _ in range(self._threads):
            self._jobs.put(None)

    def _work(self) -> None:
        while job := self._jobs.get():
            self._done.append(job())
            if not self._collecting:
                self._collecting = True
                try:
                    self._loop.call_soon_threadsafe(self._collect)
                except RuntimeError:  # the loop has closed
                    return

    def _collect(self) -> None:
        self._collecting = False
        while self._done:
            self._unfinished -= 1
            self._deliver(self._done.popleft())
