"""Leases, and the journal of the matches played under them.

A referee writes all its waiting entries as one row. Every few seconds it folds those rows into each match's
`progress`; whoever ends its lease does the same. The rows point at the lease, so the database itself refuses a write
from a referee whose lease has ended.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import msgspec
import sqlalchemy as sa
from sqlalchemy import Connection

from ladder import clock
from ladder.store.db.database import Database, insert_into
from ladder.store.db.id_lists import among
from ladder.store.db.journal_writer import BrokenConstraint, JournalWriter
from ladder.store.matches import queue
from ladder.store.matches.matches import StoredMatch, where
from ladder.store.matches.records import pack_entries, unpack_entries
from ladder.store.matches.status import Status
from ladder.store.tables.play import journal, matches, referees, seats
from showring.games import Outcome
from showring.match import Entry

MOST_CLAIMABLE = 10_000

#: A match's id, the place of the first of these entries among all of its own, and the entries.
Stretch = tuple[int, int, list[Entry]]

_stretches_decoder = msgspec.msgpack.Decoder(list[Stretch])
# A commit whose answer was lost is sent again, so finding it there already is no fault.
_APPEND = "INSERT INTO journal VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
_BY_ID = matches.c.id == sa.bindparam("match")
_FINISH = (
    sa.update(matches)
    .where(_BY_ID, matches.c.status == Status.RUNNING)
    .values(status=Status.PLAYED, referee_id=None, progress=None)
)
_FINISH_SEAT = sa.update(seats).where(seats.c.match_id == sa.bindparam("match"), seats.c.seat == sa.bindparam("place"))
_UNCLAIMED = sa.or_(
    matches.c.status == Status.QUEUED, sa.and_(matches.c.status == Status.RUNNING, matches.c.referee_id.is_(None))
)
# Building a statement costs more than running it, so those that every match needs are built once.
_HOLD = (
    sa.select(referees.c.id).where(referees.c.id == sa.bindparam("lease")).with_for_update(read=True, key_share=True)
)
_OWN = sa.and_(matches.c.status == Status.RUNNING, matches.c.referee_id == sa.bindparam("lease"))
_FREE = sa.select(matches.c.id).where(among(matches.c.id), _UNCLAIMED | _OWN)
_CLAIM = (
    sa.update(matches)
    .where(matches.c.id.in_(_FREE.with_for_update(skip_locked=True, key_share=True)))
    .values(status=Status.RUNNING, referee_id=sa.bindparam("lease"), claims=matches.c.claims + 1)
    .returning(matches.c.id, matches.c.claims, matches.c.progress)
)


class Fenced(Exception):
    """This lease has ended, and its matches have passed to others."""


@dataclass(frozen=True, slots=True)
class Finish:
    match_id: int
    outcome: Outcome
    forfeits: dict[int, str]
    record: bytes


@dataclass(slots=True)
class Commit:
    """All that a referee has waiting. Writing one twice does no harm."""

    number: int
    stretches: list[Stretch] = field(default_factory=list)
    finishes: list[Finish] = field(default_factory=list)
    #: The reason, by match.
    voids: dict[int, str] = field(default_factory=dict)

    @property
    def ends_matches(self) -> bool:
        return bool(self.finishes or self.voids)


def take_lease(connection: Connection, name: str) -> int:
    return int(connection.execute(sa.insert(referees).values(name=name).returning(referees.c.id)).scalar_one())


def renew_lease(connection: Connection, lease: int) -> dict[int, int]:
    """Return how often each lease has been renewed. One whose count stands still has lost its referee."""
    if not connection.execute(
        sa.update(referees).where(referees.c.id == lease).values(beats=referees.c.beats + 1)
    ).rowcount:
        raise Fenced
    return leases(connection)


def leases(connection: Connection) -> dict[int, int]:
    return dict(connection.execute(sa.select(referees.c.id, referees.c.beats)).all())


def end_lease(connection: Connection, lease: int) -> None:
    """Fence a referee off, and leave its matches for any other to claim."""
    # This lock waits for the writes that are under way, and holds back all later ones until the row is gone.
    if connection.scalar(sa.select(referees.c.id).where(referees.c.id == lease).with_for_update()):
        _fold(connection, lease)
        connection.execute(sa.update(matches).where(_held_by(lease)).values(referee_id=None))
        connection.execute(sa.delete(referees).where(referees.c.id == lease))


def _held_by(lease: int) -> sa.ColumnElement[bool]:
    return sa.and_(matches.c.status == Status.RUNNING, matches.c.referee_id == lease)


def claimable(connection: Connection, in_doubt_under: int | None) -> list[StoredMatch]:
    """Those that nobody holds, and a lease's own if the answer to its last claim was lost."""
    which = _UNCLAIMED if in_doubt_under is None else _UNCLAIMED | _held_by(in_doubt_under)
    return where(connection, which, limit=MOST_CLAIMABLE)


def claim(connection: Connection, lease: int, match_ids: Collection[int]) -> dict[int, tuple[int, list[Entry]]]:
    """Take those of these matches that nobody else holds. Return, by match, its count of claims and its entries."""
    _hold(connection, lease)
    rows = connection.execute(_CLAIM, {"lease": lease, "ids": match_ids})
    return {match_id: (claims, unpack_entries(progress)) for match_id, claims, progress in rows}


async def append(writer: JournalWriter, lease: int, commit: Commit) -> None:
    """`write` for a commit that ends no match, as most are. It is one statement."""
    try:
        await writer.write(_APPEND, _row(lease, commit))
    except BrokenConstraint as error:
        raise Fenced from error


def write(database: Database, lease: int, commit: Commit) -> None:
    with database.write() as connection:
        _hold(connection, lease)
        if commit.stretches:
            connection.execute(insert_into(connection, journal).values(_row(lease, commit)).on_conflict_do_nothing())
        _finish(connection, commit.finishes)
        for match_id, reason in commit.voids.items():
            queue.void(connection, match_id, reason)


def checkpoint(connection: Connection, lease: int) -> None:
    _hold(connection, lease)
    _fold(connection, lease)


def entries_of(connection: Connection, match_id: int) -> list[Entry]:
    """The committed entries of a match under way. During a checkpoint, the last few may be missing."""
    lease = sa.select(matches.c.referee_id).where(matches.c.id == match_id).scalar_subquery()
    stretches = _stretches(connection, journal.c.referee_id == lease)
    progress = connection.scalar(sa.select(matches.c.progress).where(matches.c.id == match_id))
    return _extended(unpack_entries(progress), stretches[match_id])


def _hold(connection: Connection, lease: int) -> None:
    """Keep the lease from ending until this transaction does."""
    if not connection.scalar(_HOLD, {"lease": lease}):
        raise Fenced


def _row(lease: int, commit: Commit) -> tuple[int, int, bytes]:
    return lease, commit.number, msgspec.msgpack.encode(commit.stretches)


def _finish(connection: Connection, finishes: Sequence[Finish]) -> None:
    if not finishes:
        return
    now = clock.now()
    ended = [{"match": f.match_id, "record": f.record, "reason": f.outcome.reason, "ended_at": now} for f in finishes]
    connection.execute(_FINISH, ended)
    results = [
        {"match": finish.match_id, "place": seat, "rank": rank, "score": score, "forfeit": finish.forfeits.get(seat)}
        for finish in finishes
        for seat, (rank, score) in enumerate(zip(finish.outcome.ranks, finish.outcome.scores, strict=True))
    ]
    connection.execute(_FINISH_SEAT, results)


def _fold(connection: Connection, lease: int) -> None:
    """Its referee may be adding rows meanwhile, one at a time and in order. Those are left for the next fold."""
    own = journal.c.referee_id == lease
    so_far = own & (journal.c.number <= (connection.scalar(sa.select(sa.func.max(journal.c.number)).where(own)) or 0))
    stretches = _stretches(connection, so_far)
    folded = [
        {"match": match_id, "progress": pack_entries(_extended(unpack_entries(progress), stretches[match_id]))}
        for match_id, progress in connection.execute(sa.select(matches.c.id, matches.c.progress).where(_held_by(lease)))
        if match_id in stretches
    ]
    if folded:
        connection.execute(sa.update(matches).where(_BY_ID), folded)
    connection.execute(sa.delete(journal).where(so_far))


def _stretches(connection: Connection, which: sa.ColumnElement[bool]) -> defaultdict[int, list[Stretch]]:
    by_match = defaultdict(list)
    for stored in connection.scalars(sa.select(journal.c.entries).where(which).order_by(journal.c.number)).all():
        for stretch in _stretches_decoder.decode(stored):
            by_match[stretch[0]].append(stretch)
    return by_match


def _extended(entries: list[Entry], stretches: Iterable[Stretch]) -> list[Entry]:
    for _, first, more in stretches:
        if first <= len(entries):
            entries += more[len(entries) - first :]
    return entries
