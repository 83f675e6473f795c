"""Whether this process can use the database and the bus, for /readyz and /metrics."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Lock

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from ladder.bus import Bus
from ladder.store.db.database import Database

#: A probe is answered within this long, however long the back end takes to fail.
ANSWER_SECONDS = 2


class BackendChecks(Collector):
    """`readers` has, by back end, a collector that reads it, and so is asked only while it works."""

    def __init__(self, database: Database, bus: Bus) -> None:
        self.readers: dict[str, Collector] = {}
        self._checks: dict[str, Callable[[], object]] = {"bus": bus.time, "database": database.check}
        self._latest: dict[str, Future[object]] = {}
        self._threads, self._lock = ThreadPoolExecutor(len(self._checks), "check"), Lock()

    def working(self) -> dict[str, bool]:
        with self._lock:
            for name, check in self._checks.items():
                if name not in self._latest or self._latest[name].done():
                    self._latest[name] = self._threads.submit(check)
            asked = dict(self._latest)
        wait(asked.values(), ANSWER_SECONDS)
        return {name: answer.done() and not answer.exception() for name, answer in asked.items()}

    def collect(self) -> Iterator[Metric]:
        up = GaugeMetricFamily("showring_backend_up", "Whether the database and the bus work", labels=["backend"])
        working = self.working()
        for name, works in working.items():
            up.add_metric([name], works)
        yield up
        for name, reader in self.readers.items():
            if working[name]:
                yield from reader.collect()
