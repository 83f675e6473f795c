"""Stored events and their entrants."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import msgspec
import sqlalchemy as sa
from sqlalchemy import ColumnElement, Connection, Row

from ladder.errors import NotFound
from ladder.store.accounts.bots import FULL_NAME
from ladder.store.tables.people import accounts, bots, versions
from ladder.store.tables.tournaments import entrants, tournaments
from ladder.tournaments.formats.model import Field
from ladder.tournaments.plan import Plan

LARGEST_ID = (1 << 31) - 1

_EVENTS = sa.select(*(column for column in tournaments.c if column.name != "told"), accounts.c.name).join(accounts)
_ENTRANTS = (
    sa.select(entrants, FULL_NAME, bots.c.account_id, accounts.c.banned, versions.c.number, versions.c.label)
    .add_columns(versions.c.bundle.is_not(None).label("hosted"))
    .select_from(entrants)
    .join(bots, bots.c.id == entrants.c.bot_id)
    .join(accounts)
    .outerjoin(versions, versions.c.id == entrants.c.version_id)
    .order_by(entrants.c.seed)
)


class EventStatus(StrEnum):
    SCHEDULED = "scheduled"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    MISSED = "missed"


LIVE = (EventStatus.SCHEDULED, EventStatus.RUNNING, EventStatus.PAUSED)


@dataclass(slots=True)
class Event:
    id: int
    #: The id of the first event of its schedule, which may be its own.
    series_id: int
    account_id: int
    organiser: str
    plan: Plan
    status: EventStatus
    note: str
    round: int
    referees: list[str]
    excused_until: float
    starts_at: float
    started_at: float | None
    ended_at: float | None

    @property
    def entry_closes_at(self) -> float:
        return self.starts_at - 60 * self.plan.entry_closes_minutes


@dataclass(slots=True)
class Entrant:
    bot_id: int
    name: str
    owner_id: int
    seed: int
    #: The frozen version: its id, number and label. It has none before the start, or if the bot had none then.
    version_id: int | None
    version: int | None
    label: str | None
    hosted: bool
    #: Also true while its owner is banned.
    withdrawn: bool
    away_since: float | None


def where(
    connection: Connection, *conditions: ColumnElement[bool], limit: int | None = None, newest_first: bool = False
) -> list[Event]:
    order = tournaments.c.id.desc() if newest_first else tournaments.c.id
    return [_event(row) for row in connection.execute(_EVENTS.where(*conditions).order_by(order).limit(limit))]


def get(connection: Connection, event_id: int) -> Event:
    if 0 < event_id <= LARGEST_ID and (found := where(connection, tournaments.c.id == event_id)):
        return found[0]
    raise NotFound(f"there is no tournament {event_id}")


def change(connection: Connection, event: Event, **values: object) -> None:
    """Set fields of an event, both stored and in hand."""
    connection.execute(sa.update(tournaments).where(tournaments.c.id == event.id).values(values))
    for name, value in values.items():
        setattr(event, name, value)


def entrants_of(connection: Connection, event: Event) -> dict[int, Entrant]:
    """By bot id, best seed first."""
    return {
        r.bot_id: Entrant(
            r.bot_id,
            r.full_name,
            r.account_id,
            r.seed,
            r.version_id,
            r.number,
            r.label,
            bool(r.hosted),
            r.withdrawn or (r.banned and event.status in LIVE),
            r.away_since,
        )
        for r in connection.execute(_ENTRANTS.where(entrants.c.tournament_id == event.id))
    }


def change_entrants(connection: Connection, event: Event, bot_ids: list[int], **values: object) -> None:
    if bot_ids:
        theirs = sa.update(entrants).where(entrants.c.tournament_id == event.id, entrants.c.bot_id.in_(bot_ids))
        connection.execute(theirs.values(values))


def field_of(event: Event, entered: dict[int, Entrant]) -> Field:
    return Field(list(entered), event.plan.sides, {bot for bot, entrant in entered.items() if entrant.withdrawn})


def count_by_status(connection: Connection) -> dict[EventStatus, int]:
    counts = sa.select(tournaments.c.status, sa.func.count()).group_by(tournaments.c.status)
    counted = dict(connection.execute(counts).all())
    return {status: counted.get(status, 0) for status in EventStatus}


def _event(row: Row[*tuple[Any, ...]]) -> Event:
    return Event(
        id=row.id,
        series_id=row.series_id or row.id,
        account_id=row.account_id,
        organiser=row.name,
        plan=msgspec.convert(row.plan, Plan),
        status=EventStatus(row.status),
        note=row.note,
        round=row.round,
        referees=row.referees,
        excused_until=row.excused_until,
        starts_at=row.starts_at,
        started_at=row.started_at,
        ended_at=row.ended_at,
    )
