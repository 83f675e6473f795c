"""The workers' tasks, and how one is asked for."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any

from prometheus_client import Counter, Histogram

from ladder.bus import BusError
from ladder.errors import Outage
from ladder.store.db.locks import Busy
from workers import casual, matchmaking, rating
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
#: Enough that a long fit holds up neither matchmaking nor rating.
CONCURRENCY = 3
STOP_SECONDS = 8

TASKS = Counter("showring_tasks_total", "Tasks run, by outcome", ["task", "outcome"])
TASK_SECONDS = Histogram("showring_task_seconds", "How long tasks take", ["task"], buckets=(0.01, 0.05, 0.25, 1, 5, 30))


@dataclass(frozen=True)
class Sweep:
    run: Callable[[Context], None]
    every_seconds: float


SWEEPS = {
    "matchmake": Sweep(matchmaking.matchmake, 1),
    "announce": Sweep(notices.announce, 2),
    "rate": Sweep(rating.rate, 2),
    "refit": Sweep(rating.refit, 2),
    "place": Sweep(placing.place, 1),
    "tidy_casual": Sweep(casual.tidy, 5),
    "expire_logs": Sweep(placing.expire_logs, 600),
}
#: The sweeps of the same names hand these out, one for each ladder that has work.
LADDER_TASKS: dict[str, Callable[[Context, Any], None]] = {
    "matchmake_ladder": matchmaking.matchmake_ladder,
    "rate_ladder": rating.rate_ladder,
}


class Tasks(ABC):
    def __init__(self, context: Context) -> None:
        self._context = replace(context, start_hosting=self._start_hosting, nudge=self.nudge)
        self._bus = context.bus
        for name, work in ({name: sweep.run for name, sweep in SWEEPS.items()} | LADDER_TASKS).items():
            for outcome in ("done", "postponed", "failed"):
                TASKS.labels(name, outcome)
            self._register(name, partial(self._run, name, work))

    @abstractmethod
    def send(self, name: str, *arguments: object, queue: str = QUEUE) -> None:
        """Raises `BusError` if Redis is away."""

    @abstractmethod
    def working(self, queue: str = QUEUE, concurrency: int = CONCURRENCY) -> AbstractContextManager[None]:
        """Run a queue's tasks on threads of this process."""

    @abstractmethod
    def _register(self, name: str, run: Callable[..., None]) -> None:
        """`run` takes the bus's time at which the task was sent, and then its arguments."""

    def nudge(self, name: str, *arguments: object) -> None:
        """Run a task now, without waiting for its beat."""
        if self._bus.raise_flag(f"{name} {arguments}", NUDGE_LOST_SECONDS):
            self.send(name, *arguments)

    def host_with(self, keep: Callable[[int], bool]) -> None:
        """`keep` takes a version's id from the hosts' queue, and returns whether a slot has now come free."""

        def run(sent_at: float, version_id: int) -> None:
            with suppress(BusError):
                if self._is_fresh(sent_at) and keep(version_id):
                    self.nudge("place")

        self._register(HOST_TASK, run)

    def _start_hosting(self, version_id: int) -> None:
        self.send(HOST_TASK, version_id, queue=HOST_QUEUE)

    def _is_fresh(self, sent_at: float) -> bool:
        return self._bus.time() - sent_at < EXPIRY_SECONDS

    def _run(self, name: str, work: Callable[..., None], sent_at: float = inf, *arguments: object) -> None:
        began, outcome, flag = time.monotonic(), "failed", f"{name} {arguments}"
        with suppress(BusError):  # rating needs no Redis
            if not self._is_fresh(sent_at):
                return
            self._bus.lower_flag(flag)
        try:
            work(self._context, *arguments)
            outcome = "done"
        except Busy:  # the run that has the lock may have begun too early to see our work, so it asks for another
            outcome = "postponed"
            with suppress(BusError):
                self._bus.raise_flag(f"{flag} again", NUDGE_LOST_SECONDS)
        except Outage as error:
            log.debug("%s waits for its next beat: %s", name, error)
            outcome = "postponed"
        else:
            with suppress(BusError):
                if arguments and self._bus.lower_flag(f"{flag} again"):
                    self.nudge(name, *arguments)
        finally:
            TASKS.labels(name, outcome).inc()
            TASK_SECONDS.labels(name).observe(time.monotonic() - began)
