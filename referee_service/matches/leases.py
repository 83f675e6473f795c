"""Keeps this referee's lease alive, and ends those of referees that have stopped."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import monotonic

from ladder.clock import FairClock
from ladder.store.db.database import Database, DatabaseAway
from ladder.store.matches import journal
from referee_service import metrics
from referee_service.connections.directory import Directory
from referee_service.wakeup import Wakeup

log = logging.getLogger(__name__)

RENEW_SECONDS = 1.0
#: A lease ends when it has stood still while another was renewed this many times. No clocks need agree, and a
#: database that is away, or a watcher that is itself frozen, counts against nobody.
MISSED_RENEWALS = 8
#: A lease that nobody watches is renewed only this often, which is enough to notice a full disk.
LONE_RENEW_SECONDS = 20


class Leases:
    def __init__(
        self, name: str, database: Database, directory: Directory, clock: FairClock, on_takeover: Callable[[], None]
    ) -> None:
        self._database_answers, self.answered_at = True, clock.now()
        self._clock, self._renewed_at = clock, -inf
        self._name, self._database, self._directory = name, database, directory
        self._on_takeover = on_takeover
        #: By lease: its count of renewals, and for how many of ours that has stood still.
        self._seen: dict[int, tuple[int, int]] = {}
        self._renewed = Wakeup()

    async def take(self, *, alone: bool) -> int:
        """A new lease. A referee that has no peers needn't wait to see that earlier leases are dead."""
        while True:
            try:
                if alone:
                    await asyncio.to_thread(self._end_all)
                return await asyncio.to_thread(self._take)
            except DatabaseAway as error:
                self._note_away(error)
                await asyncio.sleep(RENEW_SECONDS)

    async def renew_forever(self, lease: int) -> None:
        while True:
            try:
                counts = await asyncio.to_thread(self._renew, lease)
            except DatabaseAway as error:
                self._note_away(error)
            else:
                if not self._database_answers:
                    log.warning("the database is back, and play goes on")
                self._database_answers, self.answered_at = True, self._clock.now()
                self._seen = {other: self._seen_again(other, beats) for other, beats in counts.items()}
                self._renewed.set()
            await asyncio.sleep(RENEW_SECONDS)

    async def take_over_forever(self) -> None:
        """Apart from renewing, since ending a lease may wait for a lock."""
        while True:
            await self._renewed.wait()
            for lease in [lease for lease, (_, missed) in self._seen.items() if missed >= MISSED_RENEWALS]:
                with suppress(DatabaseAway):
                    await asyncio.to_thread(self.end, lease)
                    log.warning("the referee with lease %d has stopped; its matches go on elsewhere", lease)
                    metrics.TAKEOVERS.inc()
                    self._seen.pop(lease, None)
                    self._on_takeover()

    def end(self, lease: int) -> None:
        with self._database.write() as connection:
            journal.end_lease(connection, lease)

    def _seen_again(self, lease: int, beats: int) -> tuple[int, int]:
        before, missed = self._seen.get(lease, (None, 0))
        return beats, missed + 1 if beats == before else 0

    def _note_away(self, error: DatabaseAway) -> None:
        if self._database_answers:
            log.warning("%s; play pauses until it is back", error)
        self._database_answers, self._seen = False, {}
        self._directory.note_trouble()

    def _take(self) -> int:
        with self._database.write() as connection:
            return journal.take_lease(connection, self._name)

    def _renew(self, lease: int) -> dict[int, int]:
        self._database.end_frozen_transactions()
        if self._database_answers and monotonic() < self._renewed_at + LONE_RENEW_SECONDS:
            with self._database.read() as connection:
                if journal.leases(connection).keys() == {lease}:
                    return {}
        with self._database.write_once() as connection:
            counts = journal.renew_lease(connection, lease)
        self._renewed_at = monotonic()
        return counts

    def _end_all(self) -> None:
        with self._database.write() as connection:
            for lease in journal.leases(connection):
                journal.end_lease(connection, lease)
