"""Renaming an account, and erasing one.

Results refer to accounts, bots and versions by id, and a replay is given its players' names as it is read. So those
rows stay, emptied of all that their owner wrote, and nobody's rating changes.
"""

import msgspec
import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.errors import AlreadyExists
from ladder.store.accounts.accounts import Role, exists
from ladder.store.hosting import bundles
from ladder.store.matches import queue
from ladder.store.matches.records import Record
from ladder.store.matches.status import OPEN, Status
from ladder.store.tables.hosting import bot_logs, challenges, slots, uploads
from ladder.store.tables.people import accounts, bots, identities, invitations, tokens, versions
from ladder.store.tables.play import matches, seats
from ladder.store.tables.tournaments import entrants, tournaments
from ladder.store.tournaments.tournaments import CANCELLED_BY, LIVE

RECORDS_A_BATCH = 500
_NAMELESS_REASON = "one of its bots could not play"


def rename(connection: Connection, account_id: int, name: str) -> None:
    """Also where the server has quoted the old name."""
    old = connection.execute(sa.select(accounts.c.name).where(accounts.c.id == account_id)).scalar_one()
    if name != old and exists(connection, name):
        raise AlreadyExists(f'the name "{name}" is taken; choose another')
    connection.execute(sa.update(accounts).where(accounts.c.id == account_id).values(name=name))
    cancelled = sa.update(tournaments).where(tournaments.c.note == f"{CANCELLED_BY} {old}")
    connection.execute(cancelled.values(note=f"{CANCELLED_BY} {name}"))
    quoting = (" " + challenges.c.reason).contains(f" {old}/", autoescape=True)
    connection.execute(sa.update(challenges).where(quoting).values(reason=_NAMELESS_REASON))
    own = sa.select(seats.c.match_id).join(bots).where(bots.c.account_id == account_id)
    voided = matches.c.id.in_(own), matches.c.status == Status.VOID, matches.c.reason.contains(old, autoescape=True)
    connection.execute(sa.update(matches).where(*voided).values(reason=_NAMELESS_REASON))


def erase(connection: Connection, account_id: int) -> str:
    """Needs its games' matchmaking locked out. Returns what it is called from now on, which no account can be named."""
    rename(connection, account_id, name := f"erased:{account_id}")
    connection.execute(sa.update(accounts).where(accounts.c.id == account_id).values(role=Role.ERASED))
    connection.execute(sa.delete(identities).where(identities.c.account_id == account_id))
    connection.execute(sa.delete(invitations).where(invitations.c.used_by == account_id))
    connection.execute(sa.delete(tokens).where(tokens.c.account_id == account_id))
    asked = sa.update(challenges).where(challenges.c.account_id == account_id)
    connection.execute(asked.values(waiting=False, reason=""))
    for bot_id in connection.scalars(sa.select(bots.c.id).where(bots.c.account_id == account_id)).all():
        _stop(connection, bot_id)
        _erase_bot(connection, bot_id)
        _erase_notes(connection, bot_id)
    return name


def _stop(connection: Connection, bot_id: int) -> None:
    seated = sa.exists().where(seats.c.match_id == matches.c.id, seats.c.bot_id == bot_id)
    for match_id in connection.scalars(sa.select(matches.c.id).where(matches.c.status.in_(OPEN), seated)).all():
        queue.void(connection, match_id, "the owner of one of its bots has left", again=False)
    connection.execute(sa.update(matches).where(matches.c.status == Status.VOID, seated).values(progress=None))
    live = entrants.c.tournament_id.in_(sa.select(tournaments.c.id).where(tournaments.c.status.in_(LIVE)))
    connection.execute(sa.update(entrants).where(entrants.c.bot_id == bot_id, live).values(withdrawn=True))


def _erase_bot(connection: Connection, bot_id: int) -> None:
    own = sa.select(versions.c.id).where(versions.c.bot_id == bot_id)
    unnamed = sa.update(bots).where(bots.c.id == bot_id).values(name=f"bot:{bot_id}")
    connection.execute(unnamed.values(active_version_id=None, paused_reason=None))
    connection.execute(sa.update(versions).where(versions.c.bot_id == bot_id).values(label=""))
    connection.execute(sa.update(uploads).where(uploads.c.version_id.in_(own)).values(on_trial=False, reason=""))
    connection.execute(
        sa.update(entrants)
        .where(entrants.c.bot_id == bot_id, entrants.c.disqualified != "")
        .values(disqualified="erased")
    )
    connection.execute(sa.delete(slots).where(slots.c.version_id.in_(own)))
    connection.execute(sa.delete(bot_logs).where(bot_logs.c.version_id.in_(own)))
    bundles.delete(connection, connection.scalars(own).all())


def _erase_notes(connection: Connection, bot_id: int) -> None:
    """A finished match keeps what its bots said of their moves, and the actions of theirs that were refused."""
    held: dict[int, set[int]] = {}
    for match_id, seat in connection.execute(sa.select(seats.c.match_id, seats.c.seat).where(seats.c.bot_id == bot_id)):
        held.setdefault(match_id, set()).add(seat)
    ids, stored = sorted(held), sa.select(matches.c.id, matches.c.record).where(matches.c.record.is_not(None))
    for first in range(0, len(ids), RECORDS_A_BATCH):
        for match_id, packed in connection.execute(stored.where(matches.c.id.in_(ids[first:][:RECORDS_A_BATCH]))).all():
            record = Record.unpack(packed)
            notes = [note for note in record.notes if note.seat not in held[match_id]]
            refusals = [(seat, text) for seat, text in record.refusals if seat not in held[match_id]]
            if (notes, refusals) != (record.notes, record.refusals):
                kept = msgspec.structs.replace(record, notes=notes, refusals=refusals)
                connection.execute(sa.update(matches).where(matches.c.id == match_id).values(record=kept.pack()))
