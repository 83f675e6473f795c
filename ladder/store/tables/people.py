"""Accounts, their tokens and their bots."""

from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel

from ladder.store.tables.columns import table_of


class Account(SQLModel, table=True):
    id: int = Field(primary_key=True)
    name: str = Field(unique=True)
    role: str
    banned: bool = False
    created_at: float


class Invitation(SQLModel, table=True):
    digest: bytes = Field(primary_key=True)
    label: str
    created_at: float
    used_by: int | None = Field(default=None, foreign_key="account.id")


class Identity(SQLModel, table=True):
    """Who an OpenID provider says that an account's owner is."""

    issuer: str = Field(primary_key=True)
    subject: str = Field(primary_key=True)
    account_id: int = Field(foreign_key="account.id", index=True)


class Bot(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("account_id", "name", "game"),)

    id: int = Field(primary_key=True)
    account_id: int = Field(foreign_key="account.id")
    name: str
    game: str
    #: By name, so that the bot stays on it from season to season.
    ladder: str
    #: No foreign key, which would make bots and versions depend on each other. The audit checks it.
    active_version_id: int | None = None
    #: Counts its streams, so that referees agree on the newest without comparing clocks.
    sessions: int = 0
    #: When its pace next allows a ladder match.
    due_at: float = 0.0
    paused_reason: str | None = None
    #: Set for a team's bot.
    competition_id: int | None = None
    created_at: float


class Version(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("bot_id", "number"),)

    id: int = Field(primary_key=True)
    bot_id: int = Field(foreign_key="bot.id")
    number: int
    label: str
    #: The content hash of an upload. A dial-in bot has none.
    bundle: str | None = Field(default=None, index=True)
    status: str
    created_at: float


class Token(SQLModel, table=True):
    id: int = Field(primary_key=True)
    digest: bytes = Field(unique=True)
    account_id: int = Field(foreign_key="account.id", index=True)
    #: With a bot, the token can only play as that bot; with a version too, only as that version.
    bot_id: int | None = Field(default=None, foreign_key="bot.id")
    version_id: int | None = Field(default=None, foreign_key="version.id")
    revoked: bool = False
    created_at: float
    label: str = ""


class BrowserSession(SQLModel, table=True):
    __tablename__ = "browser_session"

    digest: bytes = Field(primary_key=True)
    token_id: int = Field(foreign_key="token.id", ondelete="CASCADE", index=True)
    #: A link's secret does nothing but begin a session, once.
    is_link: bool
    expires_at: float


accounts, invitations, bots = table_of(Account), table_of(Invitation), table_of(Bot)
versions, tokens, browser_sessions = table_of(Version), table_of(Token), table_of(BrowserSession)
identities = table_of(Identity)
