"""The Celery application: its tasks, and the beat that sweeps up whatever a lost nudge dropped."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf

from celery import Celery
from kombu.exceptions import OperationalError
from prometheus_client import Counter, Histogram

from ladder.bus import BusError
from ladder.errors import Outage
from workers import broker, casual, matchmaking, rating
from workers.context import Context
from workers.hosting import placing
from workers.tournaments import notices

log = logging.getLogger(__name__)

QUEUE = "showring"
#: Running an uploaded bot is the one long task, so it has a queue of its own.
HOST_QUEUE, HOST_TASK = "showring-hosts", "host"
#: A task that has waited this long is dropped, since a newer one is behind it. Celery's own expiry compares the clocks
#: of two machines.
EXPIRY_SECONDS = 10
#: No task is sent to a queue this long, so one with no worker stops growing.
LONGEST_QUEUE = 200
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
    "tidy_casual": Sweep(casual.tidy, 5),
    "expire_logs": Sweep(placing.expire_logs, 600),
}


class Tasks:
    def __init__(self, context: Context, redis_url: str | None) -> None:
        for name in [name for name in os.environ if name.startswith("CELERY_")]:  # they would win over our settings
            del os.environ[name]
        self.app = Celery("showring", fixups=[])
        self._context, self._bus = replace(context, start_hosting=self._start_hosting), context.bus
        self.app.conf.update(
            **broker.settings_for(redis_url),
            task_default_queue=QUEUE,
            task_ignore_result=True,
            task_publish_retry=False,
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            broker_channel_error_retry=True,
            worker_enable_remote_control=False,
            worker_cancel_long_running_tasks_on_connection_loss=True,  # it bears on no task of ours, but warns if unset
            worker_hijack_root_logger=False,
        )
        for name, sweep in SWEEPS.items():
            self._register(name, sweep)

    def nudge(self, name: str) -> None:
        """Run a sweep now, without waiting for its beat."""
        if self._bus.raise_flag(name, NUDGE_LOST_SECONDS):
            self.send(name)

    def send(self, name: str, *arguments: object, queue: str = QUEUE) -> None:
        """Raises `BusError` if Redis is away."""
        if self._bus.backlog(queue) < LONGEST_QUEUE:
            try:
                self.app.send_task(name, (self._bus.time(), *arguments), queue=queue, ignore_result=True)
            except OperationalError as error:
                raise BusError(f"can't reach Redis: {error}") from error

    def host_with(self, keep: Callable[[int], bool]) -> None:
        """`keep` takes a version's id from the hosts' queue, and returns whether a slot has now come free."""

        def run(sent_at: float, version_id: int) -> None:
            with suppress(BusError):
                if self._is_fresh(sent_at) and keep(version_id):
                    self.nudge("place")

        self.app.task(name=HOST_TASK, shared=False, lazy=False)(run)

    def _start_hosting(self, version_id: int) -> None:
        self.send(HOST_TASK, version_id, queue=HOST_QUEUE)

    def _is_fresh(self, sent_at: float) -> bool:
        return self._bus.time() - sent_at < EXPIRY_SECONDS

    def _register(self, name: str, sweep: Sweep) -> None:
        for outcome in ("done", "postponed", "failed"):
            TASKS.labels(name, outcome)

        def run(sent_at: float = inf) -> None:
            began, outcome = time.monotonic(), "failed"
            with suppress(BusError):  # rating needs no Redis
                if not self._is_fresh(sent_at):
                    return
                self._bus.lower_flag(name)
            try:
                sweep.run(self._context)
                outcome = "done"
            except Outage as error:
                log.debug("%s waits for its next beat: %s", name, error)
                outcome = "postponed"
            finally:
                TASKS.labels(name, outcome).inc()
                TASK_SECONDS.labels(name).observe(time.monotonic() - began)

        self.app.task(name=name, shared=False, lazy=False)(run)
