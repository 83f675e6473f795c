"""Stored tournaments."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import msgspec
import sqlalchemy as sa
from sqlalchemy import ColumnElement, Connection, Row

from ladder.errors import NotFound
from ladder.store.ratings import ladders
from ladder.store.sight import visible
from ladder.store.tables.people import accounts
from ladder.store.tables.tournaments import tournaments
from ladder.tournaments.plan import Plan

LARGEST_ID = (1 << 31) - 1
#: The start of a note, which an account's name ends.
CANCELLED_BY = "cancelled by"
GAME = tournaments.c.plan["setup", "slug"].as_string()

_FACTS = sa.select(*(column for column in tournaments.c if column.name != "told"), accounts.c.name).join(accounts)


class TournamentStatus(StrEnum):
    SCHEDULED = "scheduled"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    MISSED = "missed"


LIVE = (TournamentStatus.SCHEDULED, TournamentStatus.RUNNING, TournamentStatus.PAUSED)
OVER = tuple(status for status in TournamentStatus if status not in LIVE)


@dataclass(slots=True)
class StoredTournament:
    id: int
    #: The id of the first tournament of its schedule, which may be its own.
    series_id: int
    account_id: int
    organiser: str
    plan: Plan
    status: TournamentStatus
    note: str
    round: int
    referees: list[str]
    excused_until: float
    starts_at: float
    started_at: float | None
    ended_at: float | None
    competition_id: int | None = None

    @property
    def entry_closes_at(self) -> float:
        return self.starts_at - 60 * self.plan.entry_closes_minutes

    def wait_ends(self, since: float) -> float:
        """When a round stops waiting for a bot that has been away since then."""
        return max(since, self.excused_until) + self.plan.wait_seconds


def create(connection: Connection, account_id: int, plan: Plan, starts_at: float, series_id: int | None = None) -> int:
    given = {
        "account_id": account_id,
        "plan": msgspec.to_builtins(plan),
        "starts_at": starts_at,
        "series_id": series_id,
        "competition_id": ladders.find(connection, plan.ladder).competition_id,
    }
    new = sa.insert(tournaments).values(status=TournamentStatus.SCHEDULED, referees=[], told={}, **given)
    return int(connection.execute(new.returning(tournaments.c.id)).scalar_one())


def get(connection: Connection, tournament_id: int) -> StoredTournament:
    if 0 < tournament_id <= LARGEST_ID and (found := _where(connection, tournaments.c.id == tournament_id)):
        return found[0]
    raise NotFound(f"there is no tournament {tournament_id}")


def with_status(connection: Connection, *statuses: TournamentStatus) -> list[StoredTournament]:
    """Oldest first."""
    return _where(connection, tournaments.c.status.in_(statuses))


def due_or_running(connection: Connection, game: str, now: float) -> list[StoredTournament]:
    return _where(connection, is_due_or_running(now) & (game == GAME))


def is_due_or_running(now: float | ColumnElement[float]) -> ColumnElement[bool]:
    is_due = sa.and_(tournaments.c.status == TournamentStatus.SCHEDULED, tournaments.c.starts_at <= now)
    return is_due | (tournaments.c.status == TournamentStatus.RUNNING)


def page(connection: Connection, limit: int, before_id: int, *statuses: TournamentStatus) -> list[StoredTournament]:
    """Newest first. With no statuses, of any."""
    earlier = tournaments.c.id < min(before_id or LARGEST_ID, LARGEST_ID)
    query = _FACTS.where(earlier, _seen(connection), tournaments.c.status.in_(statuses or list(TournamentStatus)))
    return list(map(_stored, connection.execute(query.order_by(tournaments.c.id.desc()).limit(limit))))


def change(connection: Connection, tournament: StoredTournament, **values: object) -> None:
    """Set fields of a tournament, both stored and in hand."""
    connection.execute(sa.update(tournaments).where(tournaments.c.id == tournament.id).values(values))
    for name, value in values.items():
        setattr(tournament, name, value)


def told(connection: Connection, tournament: StoredTournament) -> dict[str, int]:
    """By bot id, a checksum of the last notice that it was sent."""
    return dict(connection.execute(sa.select(tournaments.c.told).where(tournaments.c.id == tournament.id)).scalar_one())


def set_told(connection: Connection, tournament: StoredTournament, checksums: dict[str, int]) -> None:
    connection.execute(sa.update(tournaments).where(tournaments.c.id == tournament.id).values(told=checksums))


def count_by_status(connection: Connection) -> dict[TournamentStatus, int]:
    counts = sa.select(tournaments.c.status, sa.func.count()).group_by(tournaments.c.status)
    counted = dict(connection.execute(counts).all())
    return {status: counted.get(status, 0) for status in TournamentStatus}


def _seen(connection: Connection) -> ColumnElement[bool]:
    return visible(connection, tournaments.c.competition_id)


def _where(connection: Connection, condition: ColumnElement[bool]) -> list[StoredTournament]:
    return list(map(_stored, connection.execute(_FACTS.where(condition, _seen(connection)).order_by(tournaments.c.id))))


def _stored(row: Row[*tuple[Any, ...]]) -> StoredTournament:
    return StoredTournament(
        id=row.id,
        series_id=row.series_id or row.id,
        account_id=row.account_id,
        organiser=row.name,
        plan=msgspec.convert(row.plan, Plan),
        status=TournamentStatus(row.status),
        note=row.note,
        round=row.round,
        referees=row.referees,
        excused_until=row.excused_until,
        starts_at=row.starts_at,
        started_at=row.started_at,
        ended_at=row.ended_at,
        competition_id=row.competition_id,
    )
