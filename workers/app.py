"""The Celery application: its tasks, and the beat that sweeps up whatever a lost nudge dropped."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from celery import Celery
from kombu.exceptions import OperationalError
from prometheus_client import Counter, Histogram

from ladder.bus import BusError
from ladder.store.db.database import DatabaseAway
from workers import matchmaking, rating
from workers.context import Context
from workers.hosting import placing
from workers.tournaments import notices

log = logging.getLogger(__name__)

QUEUE = "showring"
#: Running an uploaded bot is the one long task, so it has a queue of its own.
HOST_QUEUE, HOST_TASK = "showring-hosts", "host"
#: A request that no host has taken by then is dropped, since `place` repeats it.
HOST_EXPIRY_SECONDS = 5
#: A sweep that has waited this long is dropped, since a newer one is behind it.
EXPIRY_SECONDS = 10
#: A task is not nudged again while an earlier nudge waits, unless that one seems to have been lost.
NUDGE_LOST_SECONDS = 2

TASKS = Counter("showring_tasks_total", "Celery tasks run, by outcome", ["task", "outcome"])
TASK_SECONDS = Histogram("showring_task_seconds", "How long tasks take", ["task"], buckets=(0.01, 0.05, 0.25, 1, 5, 30))


@dataclass(frozen=True)
class Sweep:
    run: Callable[[Context], None]
    every_seconds: float


SWEEPS = {
    "matchmake": Sweep(matchmaking.matchmake, 1),
    "announce": Sweep(notices.announce, 2),
    "rate": Sweep(rating.rate, 2),
    "refit": Sweep(rating.refit, 1),
    "place": Sweep(placing.place, 1),
    "expire_logs": Sweep(placing.expire_logs, 600),
}


class Tasks:
    def __init__(self, context: Context, redis_url: str | None) -> None:
        self.app = Celery("showring", broker=redis_url or "memory://localhost/", fixups=[])
        self._context = replace(context, start_hosting=self._start_hosting)
        self.app.conf.update(
            task_default_queue=QUEUE,
            task_ignore_result=True,
            task_publish_retry=False,
            broker_transport_options={"socket_timeout": 5, "socket_connect_timeout": 2, "max_retries": 1}
            if redis_url
            else {"polling_interval": 0.01},
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            broker_channel_error_retry=True,
            # On the memory broker, acknowledgements wait up to two seconds, so any limit would stall the worker.
            worker_prefetch_multiplier=2 if redis_url else 0,
            worker_enable_remote_control=False,
            worker_hijack_root_logger=False,
            beat_schedule={
                name: {"task": name, "schedule": sweep.every_seconds, "options": {"expires": EXPIRY_SECONDS}}
                for name, sweep in SWEEPS.items()
            },
        )
        for name, sweep in SWEEPS.items():
            self._register(name, sweep)

    def nudge(self, name: str) -> None:
        """Run a sweep now, without waiting for its beat."""
        if self._context.bus.raise_flag(name, NUDGE_LOST_SECONDS):
            self.app.send_task(name, expires=EXPIRY_SECONDS, ignore_result=True)

    def host_with(self, keep: Callable[[int], bool]) -> None:
        """`keep` takes a version's id from the hosts' queue, and returns whether a slot has now come free."""

        def run(version_id: int) -> None:
            if keep(version_id):
                with suppress(BusError, OperationalError):
                    self.nudge("place")

        self.app.task(name=HOST_TASK, shared=False, lazy=False)(run)

    def _start_hosting(self, version_id: int) -> None:
        self.app.send_task(HOST_TASK, (version_id,), queue=HOST_QUEUE, expires=HOST_EXPIRY_SECONDS, ignore_result=True)

    def _register(self, name: str, sweep: Sweep) -> None:
        for outcome in ("done", "postponed", "failed"):
            TASKS.labels(name, outcome)

        def run() -> None:
            began, outcome = time.monotonic(), "failed"
            with suppress(BusError):
                self._context.bus.lower_flag(name)
            try:
                sweep.run(self._context)
                outcome = "done"
            except (DatabaseAway, BusError, OperationalError) as error:
                log.debug("%s waits for its next beat: %s", name, error)
                outcome = "postponed"
            finally:
                TASKS.labels(name, outcome).inc()
                TASK_SECONDS.labels(name).observe(time.monotonic() - began)

        self.app.task(name=name, shared=False, lazy=False)(run)
