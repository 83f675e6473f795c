"""The ways to run a Celery worker: as a process of its own, or inside another."""

import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import billiard
from celery import Celery, signals
from celery.platforms import EX_OK
from celery.worker import WorkController, state

from workers.app import CONCURRENCY, QUEUE, STOP_SECONDS

#: How long a prefork worker's tasks have to finish when it is stopped.
GRACE_SECONDS = 4
_SOLITARY: dict[str, Any] = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}


def run_worker(app: Celery) -> None:
    """A prefork worker, until SIGTERM or Ctrl-C. It needs the main thread."""
    # As it stops, Celery writes a plain line straight to standard output, which would break a log of JSON.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    signals.worker_shutting_down.connect(_cut_short)
    name = f"showring-{os.getpid()}@{socket.gethostname()}"
    app.Worker(
        hostname=name, queues=[QUEUE], concurrency=CONCURRENCY, quiet=True, redirect_stdouts=False, **_SOLITARY
    ).start()


def _cut_short(**_: object) -> None:
    """Celery waits without limit for a task, and a child can sit for 30 s on a result that nobody will collect.

    Every task is a sweep that commits whole or not at all, so killing one loses nothing.
    """

    def kill_children() -> None:
        for pid in filter(None, (child.pid for child in billiard.active_children())):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    deadline = threading.Timer(GRACE_SECONDS, kill_children)
    deadline.daemon = True
    deadline.start()


@contextmanager
def embedded_worker(app: Celery, queue: str, concurrency: int) -> Iterator[None]:
    """A worker on threads of this process."""
    app.set_default()  # the pool's threads look their tasks up there

    def work() -> None:
        WorkController(app=app, pool_cls="threads", queues=[queue], concurrency=concurrency, **_SOLITARY).start()

    thread = threading.Thread(target=work, name="celery", daemon=True)
    thread.start()
    try:
        yield
    finally:
        # What SIGTERM does to an ordinary worker: tasks under way get to finish.
        state.should_stop = EX_OK  # type: ignore[assignment]
        thread.join(STOP_SECONDS)
