"""Hosts, and the slots in which they run uploaded versions."""

from collections.abc import Collection

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder import clock
from ladder.store.accounts import accounts
from ladder.store.db.database import upsert
from ladder.store.tables.hosting import hosts, slots
from ladder.store.tables.people import bots, tokens, versions

LEASE_SECONDS = 12


def working() -> sa.ColumnElement[bool]:
    return sa.and_(hosts.c.problem.is_(None), ~_lapsed())


def renew(connection: Connection, name: str, capacity: int, problem: str | None, running: Collection[int]) -> None:
    """Say that a host lives, and give up the slots of all versions but those that it is running."""
    upsert(connection, hosts, [{"name": name, "capacity": capacity, "problem": problem, "seen_at": clock.now()}])
    _vacate(connection, slots.c.host == name, slots.c.version_id.not_in(running))


def leave(connection: Connection, name: str) -> None:
    _vacate(connection, slots.c.host == name)
    connection.execute(sa.delete(hosts).where(hosts.c.name == name))


def forget_lapsed(connection: Connection) -> None:
    for name in connection.scalars(sa.select(hosts.c.name).where(_lapsed())).all():
        leave(connection, name)


def capacity(connection: Connection) -> int:
    return int(connection.scalar(sa.select(sa.func.sum(hosts.c.capacity)).where(working())) or 0)


def why_none_works(connection: Connection) -> str | None:
    if capacity(connection):
        return None
    return connection.scalar(sa.select(hosts.c.problem).where(~_lapsed())) or "no host role is running"


def taken_slots(connection: Connection) -> dict[int, bool]:
    """By version, whether its slot is closing. No host can take another until this transaction ends."""
    connection.execute(sa.select(slots.c.version_id).where(slots.c.host.is_(None)).with_for_update())
    return dict(
        connection.execute(sa.select(slots.c.version_id, slots.c.closing).where(slots.c.host.is_not(None))).all()
    )


def offer_slots(connection: Connection, version_ids: set[int]) -> None:
    """Make these the slots that wait for a host."""
    waiting = set(connection.scalars(sa.select(slots.c.version_id).where(slots.c.host.is_(None))))
    if waiting - version_ids:
        connection.execute(sa.delete(slots).where(slots.c.version_id.in_(waiting - version_ids)))
    if version_ids - waiting:
        connection.execute(sa.insert(slots), [{"version_id": version_id} for version_id in version_ids - waiting])


def take_slot(connection: Connection, name: str, version_id: int) -> str | None:
    """Take a version's slot, if it has one that no host holds. Return a token that plays only as that version."""
    free = sa.update(slots).where(slots.c.version_id == version_id, slots.c.host.is_(None))
    if not connection.execute(free.where(sa.exists().where(hosts.c.name == name)).values(host=name)).rowcount:
        return None
    bot = connection.execute(sa.select(bots).join(versions).where(versions.c.id == version_id)).one()
    return accounts.issue_token(connection, bot.account_id, bot.id, version_id)


def is_closing(connection: Connection, name: str, version_id: int) -> bool | None:
    """None if this host has lost the slot."""
    own = sa.select(slots.c.closing).where(slots.c.version_id == version_id, slots.c.host == name)
    closing: bool | None = connection.scalar(own)
    return closing


def close(connection: Connection, version_ids: Collection[int]) -> None:
    connection.execute(sa.update(slots).where(slots.c.version_id.in_(version_ids)).values(closing=True))


def _lapsed() -> sa.ColumnElement[bool]:
    return hosts.c.seen_at < clock.now() - LEASE_SECONDS


def _vacate(connection: Connection, *which: sa.ColumnElement[bool]) -> None:
    """Without its token, a host that was taken for dead can no longer play as the version."""
    if vacated := connection.scalars(sa.delete(slots).where(*which).returning(slots.c.version_id)).all():
        connection.execute(sa.delete(tokens).where(tokens.c.version_id.in_(vacated)))
