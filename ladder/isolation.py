"""Keeps one bad game, ladder, match or tournament from stopping a loop over many."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from threading import Lock

from prometheus_client import Counter
from sqlalchemy import Connection

from ladder.errors import Outage
from showring.errors import ShowringError

log = logging.getLogger(__name__)

SKIPPED = Counter("showring_skipped_total", "Times that a loop passed over something that raised", ["kind"])
# A series that first appears at 1 shows no increase, and so would raise no alert.
for _kind in ("competition", "game", "ladder", "match", "tournament", "upload"):
    SKIPPED.labels(_kind)

#: For each fault, a lock that its first report takes for good.
_unreported = lru_cache(1_000)(lambda *_fault: Lock())


@contextmanager
def isolated(kind: str, name: object, transaction: Connection | None = None) -> Iterator[None]:
    """If the block raises, undo what it wrote in the transaction, count it, say so once, and go on.

    An outage is not this thing's fault, and is left to end the whole loop.
    """
    try:
        with transaction.begin_nested() if transaction else nullcontext():
            yield
    except Outage:
        raise
    except Exception as error:
        SKIPPED.labels(kind).inc()
        if _unreported(kind, name, type(error).__name__).acquire(blocking=False):
            log.error("%s %s is passed over: %s", kind, name, error, exc_info=not isinstance(error, ShowringError))
