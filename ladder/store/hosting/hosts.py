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
#: The share of all slots. It is under 1, since a few are always changing hands.
SCARCE = 0.75


def working() -> sa.ColumnElement[bool]:
    return sa.and_(hosts.c.problem.is_(None), ~_lapsed())


def renew(
    connection: Connection, name: str, capacity: int, problem: str | None, running: Collection[int], ahead: float = 0
) -> None:
    """Say that a host lives, for `ahead` seconds longer than usual, and give up the slots that it isn't using."""
    upsert(
        connection, hosts, [{"name": name, "capacity": capacity, "problem": problem, "seen_at": clock.now() + ahead}]
    )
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


def are_slots_scarce(connection: Connection) -> bool:
    return connection.execute(sa.select(sa.func.count()).select_from(slots)).scalar_one() > SCARCE * capacity(
        connection
    )


def hold_offers(connection: Connection) -> None:
    """No host can take a slot until this transaction ends."""
    connection.execute(sa.select(slots.c.version_id).where(slots.c.host.is_(None)).with_for_update())


def taken_slots(connection: Connection) -> dict[int, bool]:
    """By version, whether its slot is closing. Those taken first come first, as the ids of their tokens show."""
    taken = sa.select(slots.c.version_id, slots.c.closing).outerjoin(tokens, tokens.c.version_id == slots.c.version_id)
    return dict(connection.execute(taken.where(slots.c.host.is_not(None)).order_by(tokens.c.id)).all())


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
