"""The tasks of a server that is one process, and so needs no broker."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from time import monotonic

from workers.app import CONCURRENCY, HOST_QUEUE, LONGEST_QUEUE, QUEUE, STOP_SECONDS, Tasks
from workers.context import Context

log = logging.getLogger(__name__)


class ThreadTasks(Tasks):
    def __init__(self, context: Context) -> None:
        self._runs: dict[str, Callable[..., None]] = {}
        self._queues = {name: SimpleQueue[Callable[[], None]]() for name in (QUEUE, HOST_QUEUE)}
        super().__init__(context)

    def send(self, name: str, *arguments: object, queue: str = QUEUE) -> None:
        if self._queues[queue].qsize() < LONGEST_QUEUE:
            self._queues[queue].put(partial(self._runs[name], self._bus.time(), *arguments))

    @contextmanager
    def working(self, queue: str = QUEUE, concurrency: int = CONCURRENCY) -> Iterator[None]:
        """Unlike an executor's, these threads let the process end while a task is stuck."""
        waiting, stopping = self._queues[queue], threading.Event()

        def work() -> None:
            for task in iter(waiting.get, None):
                if stopping.is_set():
                    return
                try:
                    task()
                except Exception:
                    log.exception("a task failed")

        threads = [threading.Thread(target=work, name=queue, daemon=True) for _ in range(concurrency)]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stopping.set()
            for _ in threads:
                waiting.put(lambda: None)
            deadline = monotonic() + STOP_SECONDS
            for thread in threads:
                thread.join(deadline - monotonic())

    def _register(self, name: str, run: Callable[..., None]) -> None:
        self._runs[name] = run
