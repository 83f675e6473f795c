"""Stored competitions."""

from dataclasses import dataclass
from enum import StrEnum

import msgspec
import sqlalchemy as sa
from sqlalchemy import ColumnElement, Connection

from ladder.competitions.rules import Rules
from ladder.errors import NotFound
from ladder.store.sight import visible
from ladder.store.tables.competitions import competitions, members, teams
from ladder.store.tournaments.tournaments import LARGEST_ID

GAME = competitions.c.rules["setup", "slug"].as_string()
#: In a query of teams. One with nobody left takes no part.
HAS_MEMBER = sa.exists().where(members.c.team_id == teams.c.id, ~members.c.revoked).correlate(teams)


class CompetitionStatus(StrEnum):
    OPEN = "open"
    #: Never stored: it is open, but past its deadline, and waits for extensions and trials.
    CLOSED = "closed"
    #: The final and the matches against the baselines are being played.
    FINAL = "final"
    FINISHED = "finished"


@dataclass(slots=True)
class StoredCompetition:
    id: int
    account_id: int
    private: bool
    status: CompetitionStatus
    rules: Rules
    baselines: list[tuple[int, int | None]]
    final_id: int | None


def create(connection: Connection, account_id: int, rules: Rules, *, private: bool) -> StoredCompetition:
    values = {"account_id": account_id, "rules": msgspec.to_builtins(rules), "private": private}
    new = sa.insert(competitions).values(status=CompetitionStatus.OPEN, baselines=[], **values)
    return hold(connection, connection.execute(new.returning(competitions.c.id)).scalar_one())


def get(connection: Connection, competition_id: int) -> StoredCompetition:
    if 0 < competition_id <= LARGEST_ID and (found := listed(connection, competitions.c.id == competition_id)):
        return found[0]
    raise NotFound(f"there is no competition {competition_id}")


def listed(connection: Connection, *conditions: ColumnElement[bool]) -> list[StoredCompetition]:
    """Newest first."""
    query = sa.select(competitions).where(*conditions, visible(connection, competitions.c.id))
    return [_stored(row) for row in connection.execute(query.order_by(competitions.c.id.desc())).mappings()]


def unfinished(connection: Connection, game: str) -> list[StoredCompetition]:
    return listed(connection, competitions.c.status != CompetitionStatus.FINISHED, game == GAME)


def is_past_every_deadline(now: ColumnElement[float]) -> ColumnElement[bool]:
    """And not yet finished."""
    extended = teams.c.competition_id == competitions.c.id, teams.c.extended_to > now, teams.c.disqualified == ""
    status, deadline = competitions.c.status, competitions.c.rules["deadline"].as_float()
    is_due = sa.and_(status == CompetitionStatus.OPEN, deadline < now, ~sa.exists().where(*extended, HAS_MEMBER))
    return sa.or_(status == CompetitionStatus.FINAL, is_due)


def has_closed(connection: Connection, competition_id: int, moment: float) -> bool:
    """Whether its deadline, and the extension of every team that takes part, had passed by then."""
    return bool(listed(connection, competitions.c.id == competition_id, is_past_every_deadline(sa.literal(moment))))


def baseline_versions(connection: Connection) -> set[int]:
    """The ids of the uploads that any unfinished competition plays against, even one that is hidden."""
    query = sa.select(competitions.c.baselines).where(competitions.c.status != CompetitionStatus.FINISHED)
    return {version_id for listed in connection.scalars(query) for _, version_id in listed if version_id}


def hold(connection: Connection, competition_id: int) -> StoredCompetition:
    """Changes to a competition take turns by this, so that no team, limit or deadline can be raced."""
    query = sa.select(competitions).where(competitions.c.id == competition_id).with_for_update(key_share=True)
    return _stored(connection.execute(query).mappings().one())


def change(connection: Connection, competition: StoredCompetition, **values: object) -> None:
    """Set fields of a competition, both stored and in hand."""
    this = sa.update(competitions).where(competitions.c.id == competition.id)
    connection.execute(this.values(msgspec.to_builtins(values)))
    for name, value in values.items():
        setattr(competition, name, value)


def _stored(row: sa.RowMapping) -> StoredCompetition:
    return msgspec.convert(dict(row), StoredCompetition)
