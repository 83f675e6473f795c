"""The bots that could start a match now."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.bus import Presence, route_key_of
from ladder.store.accounts.accounts import Role
from ladder.store.accounts.bots import READY
from ladder.store.db.database import among
from ladder.store.hosting import hosts
from ladder.store.matches import queue
from ladder.store.tables.hosting import slots
from ladder.store.tables.people import accounts, bots, versions

#: Matches at once for a hosted bot, which has no stream to say so until it has a match.
HOSTED_CONCURRENCY = 1


@dataclass(slots=True)
class Player:
    bot_id: int
    version_id: int
    owner_id: int
    game: str
    ladder: str
    house: bool
    hosted: bool
    due_at: float
    #: Further matches that it can take. Whoever gives it one counts this down.
    free: int
    is_champion: bool = False


def read(connection: Connection, present: Mapping[str, Presence]) -> dict[int, Player]:
    """By bot id: those whose active version is connected, or hosted and able to run."""
    connected = {presence.bot_id for presence in present.values()}
    closing = sa.exists().where(slots.c.version_id == versions.c.id, slots.c.closing)
    runnable = sa.and_(versions.c.bundle.is_not(None), sa.exists().where(hosts.working()))
    query = (
        sa.select(bots, accounts.c.role, versions.c.bundle, closing.label("closing"))
        .select_from(bots)
        .join(accounts)
        .join(versions, versions.c.id == bots.c.active_version_id)
        .where(
            (among(connection, bots.c.id, connected) & versions.c.bundle.is_(None)) | runnable,
            bots.c.paused_reason.is_(None),
            ~accounts.c.banned,
        )
    )
    rows = connection.execute(query).all()
    busy = queue.open_matches_by_bot(connection) if rows else {}
    roster = {}
    for row in rows:
        hosted, version_id = row.bundle is not None, row.active_version_id
        stream = present.get(route_key_of(row.id, version_id, hosted=False))
        if hosted:
            concurrency = 0 if row.closing else HOSTED_CONCURRENCY  # busy, which a tournament mustn't take for absent
        elif stream and stream.version_id == version_id:
            concurrency = stream.concurrency
        else:
            continue
        free = max(0, concurrency - busy.get(row.id, 0))
        house = row.role == Role.HOUSE
        roster[row.id] = Player(
            *(row.id, version_id, row.account_id, row.game, row.ladder, house, hosted, row.due_at, free),
            is_champion=house and row.name == "champion",
        )
    return roster


def include(connection: Connection, roster: dict[int, Player], version_ids: Collection[int]) -> None:
    """Add the bots of these uploads, if they could run. A competition plays even those that are paused."""
    closing = sa.exists().where(slots.c.version_id == versions.c.id, slots.c.closing)
    query = sa.select(bots, versions.c.id.label("version_id"), closing.label("closing")).select_from(bots)
    query = query.join(accounts).join(versions).where(among(connection, versions.c.id, version_ids))
    fit = versions.c.status == READY, ~accounts.c.banned, sa.exists().where(hosts.working())
    rows = [row for row in connection.execute(query.where(*fit)) if row.id not in roster] if version_ids else []
    busy = queue.open_matches_by_bot(connection) if rows else {}
    for row in rows:
        free = 0 if row.closing else max(0, HOSTED_CONCURRENCY - busy.get(row.id, 0))
        roster[row.id] = Player(row.id, row.version_id, row.account_id, row.game, "", False, True, row.due_at, free)


def set_due(connection: Connection, due_at: Mapping[int, float]) -> None:
    """By bot id, when its pace next allows it a ladder match."""
    by_time = defaultdict(list)
    for bot, moment in due_at.items():
        by_time[moment].append(bot)
    for moment, ids in by_time.items():
        connection.execute(sa.update(bots).where(among(connection, bots.c.id, ids)).values(due_at=moment))
