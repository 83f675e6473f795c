"""The matches that a referee holds under one lease: claiming them, committing their moves, and letting them go."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import aclosing
from dataclasses import replace
from itertools import count, islice
from time import monotonic

from ladder.clock import FairClock
from ladder.isolation import isolated
from ladder.store.db.database import Database, DatabaseAway
from ladder.store.db.journal_writer import JournalWriter
from ladder.store.matches import journal
from ladder.store.matches.journal import Commit
from ladder.store.matches.matches import Seat, StoredMatch
from ladder.store.matches.status import Status
from referee_service import metrics, periodic
from referee_service.connections.directory import Directory
from referee_service.connections.relay import Relay
from referee_service.matches.live_match import LiveMatch
from referee_service.wakeup import Wakeup
from showring.match import Entry
from showring.protocol.session import Report

log = logging.getLogger(__name__)

CLAIM_SECONDS = 1.0
#: Seating thousands of matches in one go would hold up every stream's heartbeats.
SEATED_AT_ONCE = 100
#: The usual rest between visits to the matches, and the longest.
CHECK_SECONDS = 0.25, 2.0
#: A checkpoint writes every live match, so with thousands of them it comes less often.
CHECKPOINT_SECONDS, SECONDS_A_MATCH = 5.0, 0.01
RETRY_SECONDS = 0.25
#: About as many matches as can begin their next turns in the time that a commit takes.
LOOKED_AHEAD = 4


class _CommitQueue:
    def __init__(self) -> None:
        #: The matches with something to commit, and since when.
        self.waiting: dict[LiveMatch, float] = {}
        self.wakeup = Wakeup()

    def add(self, match: LiveMatch) -> None:
        self.waiting.setdefault(match, monotonic())
        self.wakeup.set()


def _look_ahead(matches: Iterable[LiveMatch]) -> None:
    for match in islice(matches, LOOKED_AHEAD):
        match.look_ahead()


class MatchRunner:
    """Its loops raise `journal.Fenced` once the lease has ended."""

    def __init__(
        self,
        lease: int,
        database: Database,
        directory: Directory,
        relay: Relay,
        clock: FairClock,
        on_ending: Callable[[StoredMatch], None],
    ) -> None:
        self.lease = lease
        self.claim_wakeup, self.people_wakeup = Wakeup(), Wakeup()
        #: By match, the seat of a person who plays in a browser.
        self.people: dict[int, Seat] = {}
        self._database, self._directory, self._relay, self._clock = database, directory, relay, clock
        self._writer = JournalWriter.to(database)
        self._on_ending = on_ending
        self._matches: dict[int, LiveMatch] = {}
        self._moves, self._endings = _CommitQueue(), _CommitQueue()
        self._committing: set[LiveMatch] = set()
        self._committed = Wakeup()
        self._numbers = count(1)
        self._is_folded = True
        self._claim_in_doubt = False

    def take(self, report: Report) -> None:
        if match := self._matches.get(report.match_id):
            match.take(report)
            self._queue(match)

    def offer_again(self, match_id: int) -> None:
        self._matches[match_id].reveal(self._clock.now())
        self._queue(self._matches[match_id])

    def call_off(self, match_id: int, reason: str) -> None:
        if match := self._matches.get(match_id):
            match.call_off(reason)
            self._queue(match)

    async def flush(self) -> None:
        """Wait until nothing is left to commit."""
        while self._moves.waiting or self._endings.waiting or self._committing:
            await self._committed.wait()

    async def commit_moves_forever(self) -> None:
        """A batch is whatever is waiting when the last one is done. No timer holds a lone move back."""
        async with aclosing(self._writer):
            while True:
                await self._moves.wakeup.wait()
                await self._commit(self._moves)
                self._is_folded = False

    async def commit_endings_forever(self) -> None:
        """These take several statements, as checkpoints do, so no move waits behind them."""
        folded_at = monotonic()
        while True:
            await self._endings.wakeup.wait(CHECKPOINT_SECONDS)
            await self._commit(self._endings)
            rest = max(CHECKPOINT_SECONDS, SECONDS_A_MATCH * len(self._matches))
            if not self._is_folded and monotonic() - folded_at >= rest:
                folded_at, self._is_folded = monotonic(), True
                await self._until_done(lambda: asyncio.to_thread(self._checkpoint))

    async def claim_forever(self) -> None:
        while True:
            try:
                claimed = await asyncio.to_thread(self._claim, set(self._matches))
            except DatabaseAway:
                self._claim_in_doubt = True
            else:
                self._claim_in_doubt = False
                for number, (stored, entries) in enumerate(claimed, 1):
                    with isolated("match", stored.id):
                        self._seat(stored, entries)
                    if number % SEATED_AT_ONCE == 0:
                        await asyncio.sleep(0)
            await self.claim_wakeup.wait(CLAIM_SECONDS)

    async def check_waiting_forever(self) -> None:
        now = self._clock.now()

        def check_waiting() -> None:
            nonlocal now
            before, now = now, self._clock.now()
            for match in self._matches.values():
                match.check_waiting(now, now - before)
                self._queue(match)

        await periodic.repeat(check_waiting, *CHECK_SECONDS, lambda: not self._matches)

    def _queue(self, match: LiveMatch) -> None:
        """A match is in one commit at a time, and is queued again after it."""
        if match.needs_commit and match not in self._committing:
            if match.ending:
                self._moves.waiting.pop(match, None)
            (self._endings if match.ending else self._moves).add(match)

    async def _commit(self, queue: _CommitQueue) -> None:
        if not queue.waiting:
            return
        batch, queue.waiting, commit = queue.waiting, {}, Commit(next(self._numbers))
        self._committing.update(batch)
        moves, began = sum(match.stage(commit) for match in batch), monotonic()
        if commit.ends_matches:
            await self._until_done(lambda: asyncio.to_thread(journal.write, self._database, self.lease, commit))
        else:
            asyncio.get_running_loop().call_soon(_look_ahead, batch)  # which runs once the statement has been sent
            await self._until_done(lambda: journal.append(self._writer, self.lease, commit))
        metrics.COMMIT_SECONDS.observe(monotonic() - began)
        metrics.MOVES.inc(moves)
        self._committing.difference_update(batch)
        now = self._clock.now()
        for match, since in batch.items():
            if match.confirm(now):
                del self._matches[match.id]
                self.people.pop(match.id, None)
                self._on_ending(match.stored)
            self._queue(match)
            metrics.MOVE_SECONDS.observe(monotonic() - since)
        self._committed.set()

    async def _until_done(self, write: Callable[[], Awaitable[None]]) -> None:
        """While the database is away, play pauses."""
        while True:
            try:
                return await write()
            except DatabaseAway as error:
                log.debug("trying a write again: %s", error)
                self._directory.note_trouble()
                await asyncio.sleep(RETRY_SECONDS)

    def _checkpoint(self) -> None:
        with self._database.write() as connection:
            journal.checkpoint(connection, self.lease)

    def _claim(self, held: set[int]) -> list[tuple[StoredMatch, list[Entry]]]:
        with self._database.read() as connection:
            found = journal.claimable(connection, self.lease if self._claim_in_doubt else None)
        wanted = {match.id: match for match in found if match.id not in held and self._suits(match)}
        if not wanted:
            return []
        with self._database.write() as connection:
            taken = journal.claim(connection, self.lease, list(wanted))
        return [(replace(wanted[match_id], claims=claims), entries) for match_id, (claims, entries) in taken.items()]

    def _suits(self, match: StoredMatch) -> bool:
        """A match starts once all its bots are there, on a referee that holds one of them. Anyone may resume one."""
        route_keys = [seat.route_key for seat in match.seats if not seat.person]
        is_here = any(route_key in self._directory.local for route_key in route_keys)
        return match.status is Status.RUNNING or (is_here and all(map(self._directory.find, route_keys)))

    def _seat(self, stored: StoredMatch, entries: list[Entry]) -> None:
        if stored.status is Status.RUNNING:
            self._directory.note_trouble()
            log.debug("match %d goes on from entry %d", stored.id, len(entries), extra={"match_id": stored.id})
        match = self._matches[stored.id] = LiveMatch(stored, entries, self._directory, self._relay)
        if person := next((seat for seat in stored.seats if seat.person), None):
            self.people[stored.id] = person
            self.people_wakeup.set()
        match.reveal(self._clock.now())
        self._queue(match)
