"""Adds up what a bot's sandboxes use."""

from collections.abc import Iterator
from contextlib import contextmanager

from workers.hosting.bot_clock import ThreadTimes
from workers.hosting.limits import BotFault, Limits
from workers.hosting.sandbox import Sandbox


class Meter:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        #: With the CPU time that each had used when it was last read.
        self._sandboxes: dict[Sandbox, float] = {}

    @contextmanager
    def watching(self, sandbox: Sandbox) -> Iterator[None]:
        self._sandboxes[sandbox] = 0.0
        try:
            yield
        finally:
            del self._sandboxes[sandbox]

    def thread_times(self) -> dict[str, ThreadTimes]:
        return {thread: times for sandbox in self._sandboxes for thread, times in sandbox.thread_times().items()}

    def read(self) -> float:
        """The CPU seconds used since the last reading. Raises `BotFault` for too much memory or too many files."""
        limits, usages = self._limits, {sandbox: sandbox.usage() for sandbox in self._sandboxes}
        if sum(usage.memory_bytes for usage in usages.values()) > limits.memory_mb << 20:
            raise BotFault(f"it used more than {limits.memory_mb} MiB of memory")
        if sum(usage.scratch_files for usage in usages.values()) > limits.scratch_files:
            raise BotFault(f"it made more than {limits.scratch_files:,} scratch files")
        before, self._sandboxes = self._sandboxes, {sandbox: usage.cpu_seconds for sandbox, usage in usages.items()}
        return sum(max(0, seconds - before[sandbox]) for sandbox, seconds in self._sandboxes.items())
