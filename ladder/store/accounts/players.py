"""The bots that could start a match now."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.bus import Presence, route_key_of
from ladder.store.accounts.accounts import Role
from ladder.store.accounts.bots import READY
from ladder.store.db.id_lists import among
from ladder.store.hosting import hosts
from ladder.store.matches import queue
from ladder.store.tables.hosting import slots
from ladder.store.tables.people import accounts, bots, versions

#: Matches at once for a hosted bot, which has no stream to say so until it has a match.
HOSTED_CONCURRENCY = 1
CHAMPION = "champion"

_ACTIVE = (
    sa.select(bots.c.id, bots.c.active_version_id, bots.c.account_id, bots.c.game, bots.c.ladder, bots.c.due_at)
    .add_columns(bots.c.name, accounts.c.role, versions.c.bundle, slots.c.closing)
    .select_from(bots.join(accounts).join(versions, versions.c.id == bots.c.active_version_id))
    .outerjoin(slots, slots.c.version_id == versions.c.id)
    .where(bots.c.paused_reason.is_(None), ~accounts.c.banned)
)
_CONNECTED = _ACTIVE.where(among(bots.c.id), versions.c.bundle.is_(None))
_SET_DUE = sa.update(bots).where(among(bots.c.id))
_HOSTED = _ACTIVE.where(bots.c.ladder.in_(sa.bindparam("ladders")), versions.c.bundle.is_not(None))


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
    has_slot: bool = False


def read(connection: Connection, present: Mapping[str, Presence], ladders: Collection[str]) -> dict[int, Player]:
    """By bot id: those whose active version is connected, and those on these ladders whose hosted one can run."""
    rows = [*connection.execute(_CONNECTED, {"ids": {presence.bot_id for presence in present.values()}})]
    hosted_rows = connection.execute(_HOSTED, {"ladders": list(ladders)}).all()
    if hosted_rows and hosts.capacity(connection):
        rows += hosted_rows
    busy = queue.open_matches_by_bot(connection, [row.id for row in rows]) if rows else {}
    roster = {}
    for bot_id, version_id, owner_id, game, ladder, due_at, name, role, bundle, closing in rows:
        hosted, stream = bundle is not None, present.get(route_key_of(bot_id, version_id, hosted=False))
        if hosted:
            concurrency = 0 if closing else HOSTED_CONCURRENCY  # busy, which a tournament mustn't take for absent
        elif stream and stream.version_id == version_id:
            concurrency = stream.concurrency
        else:
            continue
        free, house = max(0, concurrency - busy.get(bot_id, 0)), role == Role.HOUSE
        roster[bot_id] = Player(
            *(bot_id, version_id, owner_id, game, ladder, house, hosted, due_at, free),
            is_champion=house and name == CHAMPION,
            has_slot=closing is not None,
        )
    return roster


def include(connection: Connection, roster: dict[int, Player], version_ids: Collection[int]) -> None:
    """Add the bots of these uploads, if they could run. A competition plays even those that are paused."""
    closing = sa.exists().where(slots.c.version_id == versions.c.id, slots.c.closing)
    query = sa.select(bots, versions.c.id.label("version_id"), closing.label("closing")).select_from(bots)
    query = query.join(accounts).join(versions).where(among(versions.c.id, version_ids))
    fit = versions.c.status == READY, ~accounts.c.banned, sa.exists().where(hosts.working())
    rows = [row for row in connection.execute(query.where(*fit)) if row.id not in roster] if version_ids else []
    busy = queue.open_matches_by_bot(connection, [row.id for row in rows]) if rows else {}
    for row in rows:
        free = 0 if row.closing else max(0, HOSTED_CONCURRENCY - busy.get(row.id, 0))
        roster[row.id] = Player(row.id, row.version_id, row.account_id, row.game, "", False, True, row.due_at, free)


def champions(connection: Connection) -> Sequence[int]:
    """The house's, in every game."""
    named = sa.select(bots.c.id).join(accounts).where(accounts.c.name == Role.HOUSE, bots.c.name == CHAMPION)
    return connection.scalars(named).all()


def set_due(connection: Connection, due_at: Mapping[int, float]) -> None:
    """By bot id, when its pace next allows it a ladder match."""
    by_time = defaultdict(list)
    for bot, moment in due_at.items():
        by_time[moment].append(bot)
    for moment, ids in by_time.items():
        connection.execute(_SET_DUE, {"ids": ids, "due_at": moment})
