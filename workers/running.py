"""The ways to run the tasks: an ordinary worker, a worker inside another process, and the beat."""

import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import billiard
from celery import Celery, signals
from celery.platforms import EX_OK
from celery.worker import WorkController, state

from ladder.bus import BusError
from workers.app import QUEUE, SWEEPS, Tasks

log = logging.getLogger(__name__)

#: Enough that a long fit holds up neither matchmaking nor rating.
CONCURRENCY = 3
STOP_SECONDS = 8
#: How long a prefork worker's tasks have to finish when it is stopped.
GRACE_SECONDS = 4
_SOLITARY: dict[str, Any] = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
#: A worker notes its queues on the app and reads them back as it starts, so two in one process must start in turn.
_choosing_queues = threading.Lock()


def run_worker(app: Celery, queues: Sequence[str] = (QUEUE,), concurrency: int = CONCURRENCY) -> None:
    """A prefork worker, until SIGTERM or Ctrl-C. It needs the main thread."""
    # As it stops, Celery writes a plain line straight to standard output, which would break a log of JSON.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    signals.worker_shutting_down.connect(_cut_short)
    name = f"showring-{os.getpid()}@{socket.gethostname()}"
    app.Worker(
        hostname=name, queues=list(queues), concurrency=concurrency, quiet=True, redirect_stdouts=False, **_SOLITARY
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
def embedded_worker(app: Celery, queues: Sequence[str] = (QUEUE,), concurrency: int = CONCURRENCY) -> Iterator[None]:
    """A worker on threads of this process."""
    app.set_default()  # the pool's threads look their tasks up there

    def work() -> None:
        _choosing_queues.acquire()
        options = {"queues": list(queues), "concurrency": concurrency, **_SOLITARY}
        WorkController(
            app=app, pool_cls="threads", ready_callback=lambda _: _choosing_queues.release(), **options
        ).start()

    thread = threading.Thread(target=work, name="celery", daemon=True)
    thread.start()
    try:
        yield
    finally:
        # What SIGTERM does to an ordinary worker: tasks under way get to finish.
        state.should_stop = EX_OK  # type: ignore[assignment]
        thread.join(STOP_SECONDS)


@contextmanager
def beat(tasks: Tasks) -> Iterator[None]:
    """Sends each sweep at its interval, on a thread. Celery's own beat goes by the date, which may jump."""
    stop = threading.Event()

    def tick_forever() -> None:
        due = dict.fromkeys(SWEEPS, time.monotonic())
        while not stop.wait(min(due.values()) - time.monotonic()):
            name = min(due, key=due.__getitem__)
            try:
                tasks.send(name)
            except BusError as error:
                log.debug("%s waits for its next beat: %s", name, error)
            except Exception:  # were this thread to end, play would stop without a word
                log.exception("could not send %s", name)
            due[name] = time.monotonic() + SWEEPS[name].every_seconds

    thread = threading.Thread(target=tick_forever, name="beat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(1)
