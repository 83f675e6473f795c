"""Uploaded bots, the hosts that run them, and what they print."""

from sqlalchemy import JSON, BigInteger, false
from sqlmodel import Field, SQLModel

from ladder.store.tables.columns import BIG_ID, table_of


class Bundle(SQLModel, table=True):
    __table_args__ = ({"info": {"rows_a_batch": 2}},)

    digest: str = Field(primary_key=True)
    size: int
    archive: bytes


class Build(SQLModel, table=True):
    """A version's folder as its `build` left it, zipped."""

    __table_args__ = ({"info": {"rows_a_batch": 2}},)

    version_id: int = Field(primary_key=True, foreign_key="version.id")
    size: int
    archive: bytes


class Upload(SQLModel, table=True):
    """What an uploaded version has beyond any other."""

    version_id: int = Field(primary_key=True, foreign_key="version.id")
    #: The ladder that it plays on while it is active.
    ladder: str
    on_trial: bool = Field(default=True, index=True)
    #: Why it failed its trial, or was taken off its ladder for forfeits.
    reason: str = ""
    #: Forfeits up to this match no longer count towards a pause.
    forgiven_through: int = Field(default=0, sa_type=BigInteger)
    #: Passing its trial doesn't make it active.
    draft: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    #: It arrived after its team's deadline, and plays only if the staff accept it.
    late: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    #: When it arrived, or was last rolled back to or accepted. None once it has failed its trial.
    chosen_at: float | None = None


class Challenge(SQLModel, table=True):
    """One unrated match that an owner has asked for. Each try at it is a stored match."""

    id: int = Field(primary_key=True)
    account_id: int = Field(foreign_key="account.id", index=True)
    setup_id: int = Field(foreign_key="setup.id")
    #: By seat, the bot's id and the version's.
    players: list[tuple[int, int]] = Field(sa_type=JSON)
    waiting: bool = Field(default=True, index=True)
    #: Why it was called off.
    reason: str = ""
    created_at: float


class Host(SQLModel, table=True):
    """A lease, which a process in the host role renews."""

    name: str = Field(primary_key=True)
    capacity: int
    #: Why its sandbox doesn't work.
    problem: str | None = None
    seen_at: float
    #: A `ladder.languages.Offer`, as JSON.
    offer: str | None = None


class Slot(SQLModel, table=True):
    """Room for one version to run. It lasts no longer than the lease of the host that takes it."""

    __tablename__ = "berth"

    version_id: int = Field(primary_key=True, foreign_key="version.id")
    host: str | None = Field(default=None, foreign_key="host.name", ondelete="CASCADE")
    #: Its bot gets no new match until the slot has been given up.
    closing: bool = False


class BotLog(SQLModel, table=True):
    __tablename__ = "bot_log"

    id: int = Field(primary_key=True, sa_type=BIG_ID)
    version_id: int = Field(foreign_key="version.id", index=True)
    #: No foreign key, since a match that never starts is deleted.
    match_id: int = Field(sa_type=BigInteger)
    fault: bool
    text: str
    time: float = Field(index=True)


bundles, uploads, hosts = table_of(Bundle), table_of(Upload), table_of(Host)
builds, slots, bot_logs = table_of(Build), table_of(Slot), table_of(BotLog)
challenges = table_of(Challenge)
