"""Threads for bots to think in, so that the stream never waits for one."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Generic, TypeVar

Thought = TypeVar("Thought")


class Thinkers(Generic[Thought]):
    """Unlike an executor, hands results back in batches, and lets the process end while a bot is stuck.

    A job's clock is running, so it must never queue behind a slow one: while any job waits, a spare thread is on its
    way. Only one is, so that quick jobs don't cost a thread each.
    """

    def __init__(self, deliver: Callable[[Thought], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._deliver = deliver
        self._jobs: deque[Callable[[], Thought]] = deque()
        self._done: deque[Thought] = deque()
        self._lock = threading.Lock()
        #: Idle threads wait here, to be told whether to go on.
        self._calls: SimpleQueue[bool] = SimpleQueue()
        self._idle = 0
        self._spare_called = False
        self._collecting = False

    def submit(self, job: Callable[[], Thought]) -> None:
        with self._lock:
            self._jobs.append(job)
            self._call_spare()

    def close(self) -> None:
        self._calls.put(False)

    def _call_spare(self) -> None:
        if self._jobs and not self._spare_called:
            self._spare_called = True
            if self._idle:
                self._idle -= 1
                self._calls.put(True)
            else:
                threading.Thread(target=self._work, name="thinker", daemon=True).start()

    def _work(self) -> None:
        while True:
            self._spare_called = False
            while job := self._next_job():
                self._hand_back(job())
            if not self._calls.get():
                self._calls.put(False)  # for the next thread
                return

    def _next_job(self) -> Callable[[], Thought] | None:
        with self._lock:
            if not self._jobs:
                self._idle += 1
                return None
            job = self._jobs.popleft()
            self._call_spare()
            return job

    def _hand_back(self, thought: Thought) -> None:
        self._done.append(thought)
        if not self._collecting:
            self._collecting = True
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(self._collect)

    def _collect(self) -> None:
        self._collecting = False
        while self._done:
            self._deliver(self._done.popleft())
