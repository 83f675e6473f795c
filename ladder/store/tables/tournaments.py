"""Tournaments. No points are stored: standings are worked out from the matches each time."""

from typing import Any

from sqlalchemy import JSON, UniqueConstraint, false
from sqlmodel import Field, SQLModel

from ladder.store.tables.columns import NEVER_REUSE_IDS, table_of


class Tournament(SQLModel, table=True):
    """One tournament. One that repeats has a row for each start, made when the one before leaves `scheduled`."""

    __table_args__ = (UniqueConstraint("series_id", "starts_at"),)

    id: int = Field(primary_key=True)
    #: For a repeat, the id of the first of its kind.
    series_id: int | None = None
    account_id: int = Field(foreign_key="account.id")
    #: That of its ladder, if any.
    competition_id: int | None = None
    #: A `ladder.tournaments.plan.Plan`.
    plan: dict[str, Any] = Field(sa_type=JSON)
    status: str = Field(index=True)
    #: Why it was missed, or ended early.
    note: str = ""
    #: The round being played, from 1.
    round: int = 0
    #: The referees that were alive at the last look, and until when absences are excused because one has gone.
    referees: list[str] = Field(sa_type=JSON)
    excused_until: float = 0.0
    #: By bot, a checksum of the last notice that it was sent and the stream that took it.
    told: dict[str, int] = Field(sa_type=JSON)
    starts_at: float
    started_at: float | None = None
    ended_at: float | None = None


class Entrant(SQLModel, table=True):
    tournament_id: int = Field(primary_key=True, foreign_key="tournament.id")
    bot_id: int = Field(primary_key=True, foreign_key="bot.id")
    #: Until the start, the order of entry.
    seed: int
    #: Whether it keeps that place among the seeds, whatever its rating.
    seeded: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    #: Named as it was entered, or else frozen at the start.
    version_id: int | None = Field(default=None, foreign_key="version.id")
    withdrawn: bool = False
    #: Why the organiser has struck it out.
    disqualified: str = Field(default="", sa_column_kwargs={"server_default": ""})
    #: Since when this round has waited for it.
    away_since: float | None = None


class Pairing(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("tournament_id", "round", "number"),)

    id: int = Field(primary_key=True)
    tournament_id: int = Field(foreign_key="tournament.id")
    stage: int
    #: Counted on from stage to stage.
    round: int
    number: int
    bot_ids: list[int] = Field(sa_type=JSON)
    bracket: str
    through: int
    placing: list[int] = Field(sa_type=JSON)
    #: For a Swiss bye, whether its entrant turned up, once that is known.
    attended: bool | None = None


class Fixture(SQLModel, table=True):
    """One match of a pairing. The matches that try to play it name it as their `fixture`."""

    __table_args__ = (NEVER_REUSE_IDS,)

    id: int = Field(primary_key=True)
    pairing_id: int = Field(foreign_key="pairing.id", index=True)
    #: The bot on each side, or null where a house bot fills in.
    seating: list[int | None] = Field(sa_type=JSON)
    #: The entrants that didn't turn up.
    absent: list[int] = Field(sa_type=JSON)
    #: Those of them that had withdrawn. Null in the rows of release 0.1.
    withdrawn: list[int] | None = Field(default=None, sa_type=JSON)
    #: Settled without a match.
    walkover: bool = False


tournaments, entrants = table_of(Tournament), table_of(Entrant)
pairings, fixtures = table_of(Pairing), table_of(Fixture)
