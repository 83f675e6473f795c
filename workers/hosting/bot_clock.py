"""A hosted bot's clock, which leaves out the time for which the host denied it a core."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

#: The threads are read at most once in this long.
SAMPLE_SECONDS = 0.002


class ThreadTimes(NamedTuple):
    """Seconds that a thread has spent on a core, and ready to run but waiting for one."""

    running: float
    waiting: float


class BotClock:
    """A bot is owed one core. So it always pays for its CPU time, however many of its threads wait on one another."""

    def __init__(self, real_now: Callable[[], float]) -> None:
        #: By thread. Whoever starts the bot sets this.
        self.read_threads: Callable[[], Mapping[str, ThreadTimes]] = dict
        self._real_now = real_now
        self._threads: Mapping[str, ThreadTimes] = {}
        self._began_at = self._sampled_at = self._reading_then = real_now()
        self._running = self._waiting = 0.0

    def now(self) -> float:
        now = self._real_now()
        if now - self._sampled_at >= SAMPLE_SECONDS:
            self._sample(now)
        passed = now - self._began_at
        return self._reading_then + max(min(self._running, passed), passed - self._waiting)

    def begin_turn(self) -> None:
        """What it waited or ran before says nothing of the turn to come."""
        self._reading_then, self._began_at = self.now(), self._real_now()
        self._running = self._waiting = 0.0

    def _sample(self, now: float) -> None:
        before, self._threads, self._sampled_at = self._threads, self.read_threads(), now
        for thread, times in self._threads.items():
            earlier = before.get(thread, ThreadTimes(0, 0))
            self._running += max(0, times.running - earlier.running)
            self._waiting += max(0, times.waiting - earlier.waiting)
