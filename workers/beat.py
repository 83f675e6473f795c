"""The scheduler: it sends each sweep at its interval, and so makes up for any nudge that was lost."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ladder.bus import BusError
from workers.app import SWEEPS, Tasks

log = logging.getLogger(__name__)


@contextmanager
def beat(tasks: Tasks) -> Iterator[None]:
    """On a thread. Celery's own beat goes by the date, which may jump."""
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
