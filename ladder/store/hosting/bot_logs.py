"""What only a bot's owner may read: its output, and its faults."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder import clock
from ladder.store.hosting import bundles
from ladder.store.matches.matches import LARGEST_ID
from ladder.store.matches.records import Record
from ladder.store.matches.status import DECIDED
from ladder.store.tables.hosting import bot_logs
from ladder.store.tables.people import versions
from ladder.store.tables.play import matches, seats
from showring.match import AWAY_MS_TO_FORFEIT, ILLEGAL_ACTIONS_TO_FORFEIT, Cause

#: Of a version's matches, and of the entries of each.
MATCHES_KEPT, ENTRIES_KEPT = 100, 50
#: The most that one reading gives, so that it fits in a message.
ENTRIES_READ, BYTES_READ = 2_000, 2_000_000
DAYS_KEPT = 14
MATCHES_SEARCHED = 100
LARGEST_NUMBER = (1 << 31) - 1
FORFEITS: dict[str, str] = {
    Cause.TIMEOUT: "it ran out of time",
    Cause.ILLEGAL: f"it sent {ILLEGAL_ACTIONS_TO_FORFEIT} illegal actions",
    Cause.AWAY: f"it was away for {AWAY_MS_TO_FORFEIT // 1000} s",
    Cause.CRASH: "it crashed",
}


class Entry(NamedTuple):
    version: int
    match_id: int
    fault: bool
    text: str
    time: float


def add(connection: Connection, version_id: int, entries: Sequence[tuple[int, bool, str]]) -> None:
    """Add entries, each as (match id, whether it is a fault, text), and drop the version's oldest."""
    if bundles.is_deleted(connection, version_id):
        return
    shared = {"version_id": version_id, "time": clock.now()}
    # Postgres can't store a NUL.
    rows = [
        {"match_id": match_id, "fault": fault, "text": text.replace("\0", "\ufffd"), **shared}
        for match_id, fault, text in entries
    ]
    connection.execute(sa.insert(bot_logs), rows)
    own = bot_logs.c.version_id == version_id
    for match_id in {match_id for match_id, _, _ in entries}:
        of_match = own, bot_logs.c.match_id == match_id
        kept = sa.select(bot_logs.c.id).where(*of_match).order_by(bot_logs.c.id.desc()).limit(ENTRIES_KEPT)
        connection.execute(sa.delete(bot_logs).where(*of_match, bot_logs.c.id.not_in(kept)))
    latest = sa.select(bot_logs.c.match_id).where(own).distinct().order_by(bot_logs.c.match_id.desc())
    connection.execute(
        sa.delete(bot_logs).where(own, bot_logs.c.match_id.not_in([0, *connection.scalars(latest.limit(MATCHES_KEPT))]))
    )


def expire(connection: Connection) -> None:
    connection.execute(sa.delete(bot_logs).where(bot_logs.c.time < clock.now() - DAYS_KEPT * 86_400))


def first_fault(connection: Connection, version_id: int) -> str | None:
    faults = sa.select(bot_logs.c.text).where(bot_logs.c.version_id == version_id, bot_logs.c.fault)
    text: str | None = connection.scalar(faults.order_by(bot_logs.c.id).limit(1))
    return text


def read(connection: Connection, bot_id: int, version: int = 0, match_id: int = 0) -> list[Entry]:
    """By match, oldest first. A version's number and a match's id narrow it."""
    version, match_id = min(version, LARGEST_NUMBER), min(match_id, LARGEST_ID)
    which = sa.and_(versions.c.bot_id == bot_id, versions.c.number == version if version else sa.true())
    columns = bot_logs.c
    written = sa.select(versions.c.number, columns.match_id, columns.fault, columns.text, columns.time)
    written = written.join(versions).where(which, columns.match_id == match_id if match_id else sa.true())
    rows = connection.execute(written.order_by(columns.id.desc()).limit(ENTRIES_READ)).all()
    sizes = accumulate(len(row.text.encode()) for row in rows)
    newest = [row for row, size in zip(rows, sizes, strict=True) if size <= BYTES_READ]
    own_seats = sa.and_(which, seats.c.bot_id == bot_id, seats.c.match_id == match_id if match_id else sa.true())
    entries = [*map(Entry._make, reversed(newest)), *_judged(connection, own_seats)]
    began: dict[int, float] = {}
    for entry in entries:
        began.setdefault(entry.match_id, entry.time)
    return sorted(entries, key=lambda entry: began[entry.match_id] if entry.match_id else entry.time)


def _judged(connection: Connection, which: sa.ColumnElement[bool]) -> Iterator[Entry]:
    """The referee's refusals and forfeits."""
    query = sa.select(seats, versions.c.number, matches.c.record, matches.c.ended_at).select_from(seats)
    query = query.join(versions).join(matches).where(which, matches.c.status.in_(DECIDED))
    for row in connection.execute(query.order_by(seats.c.match_id.desc()).limit(MATCHES_SEARCHED)).all():
        record = Record.unpack(row.record)
        faults = [refusal for seat, refusal in record.refusals if seat == row.seat]
        faults += [
            f"forfeited seat {seat} at move {moves + 1}: {FORFEITS[cause]}"
            for seat, cause, moves in record.forfeits
            if seat == row.seat
        ]
        yield from (Entry(row.number, row.match_id, True, fault, row.ended_at) for fault in faults)
