"""Events as they were a moment ago. Reading one whole costs more the larger it is, so a large one is kept longer."""

import time
from dataclasses import dataclass
from functools import lru_cache

from ladder.store import tournaments
from ladder.store.database import Database
from ladder.store.tournaments import Tournament

EVENTS_KEPT = 16
#: An event is kept for this many times as long as it took to read.
REST_FACTOR = 20


@dataclass(slots=True)
class _Slot:
    tournament: Tournament | None = None
    until: float = 0


class RecentEvents:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._slot_of = lru_cache(EVENTS_KEPT)(lambda _event_id: _Slot())

    def get(self, event_id: int) -> Tournament:
        slot = self._slot_of(event_id)
        if slot.tournament is None or slot.until < time.monotonic():
            began = time.thread_time()
            with self._database.snapshot() as connection:
                slot.tournament = tournaments.whole(connection, event_id)
            slot.until = time.monotonic() + REST_FACTOR * (time.thread_time() - began)
        return slot.tournament
