"""Competitions, and the people in them.

A ladder, a bot, a match and a tournament may each belong to a competition. Their `competition_id` has no foreign key,
which SQLite can't add to a table that exists. No competition is ever deleted.
"""

from typing import Any

from sqlalchemy import JSON, UniqueConstraint
from sqlmodel import Field, SQLModel

from ladder.store.tables.columns import NEVER_REUSE_IDS, table_of


class Competition(SQLModel, table=True):
    id: int = Field(primary_key=True)
    #: Who created it.
    account_id: int = Field(foreign_key="account.id")
    private: bool
    status: str
    #: A `ladder.competitions.rules.Rules`.
    rules: dict[str, Any] = Field(sa_type=JSON)
    #: Each as its bot's id and its version's. A house bot has no fixed version.
    baselines: list[tuple[int, int | None]] = Field(sa_type=JSON)
    #: The latest run of its final.
    final_id: int | None = Field(default=None, foreign_key="tournament.id")


class Team(SQLModel, table=True):
    """A team is an account that nobody can log in to, so that its bot belongs to none of its members."""

    id: int = Field(primary_key=True, foreign_key="account.id")
    competition_id: int = Field(foreign_key="competition.id", index=True)
    bot_id: int = Field(foreign_key="bot.id")
    name: str
    #: The account whose name it bears, if the roster gave it none.
    named_after: int | None = Field(default=None, foreign_key="account.id")
    extended_to: float | None = None
    #: Why it is disqualified. Its account is banned meanwhile.
    disqualified: str = ""


class Member(SQLModel, table=True):
    """A row of a roster, or one of the staff."""

    __table_args__ = (UniqueConstraint("account_id", "competition_id"), NEVER_REUSE_IDS)

    id: int = Field(primary_key=True)
    competition_id: int = Field(foreign_key="competition.id", index=True)
    #: By the roster's own headings, in its order.
    cells: dict[str, str] = Field(sa_type=JSON)
    email: str = Field(index=True)
    staff: bool
    #: Of its invitation, until that is used or revoked.
    digest: bytes | None = Field(default=None, unique=True)
    account_id: int | None = Field(default=None, foreign_key="account.id")
    revoked: bool = False
    team_id: int | None = Field(default=None, foreign_key="team.id")
    #: The team that last asked this member to join it.
    asked_by: int | None = Field(default=None, foreign_key="team.id")


competitions, teams, members = table_of(Competition), table_of(Team), table_of(Member)
