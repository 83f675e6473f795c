"""Ladders, matches, and the journal of those under way."""

from sqlalchemy import JSON, BigInteger, Index, SmallInteger, UniqueConstraint, text
from sqlmodel import Field, SQLModel

from ladder.store.tables.columns import BIG_ID, NEVER_REUSE_IDS, table_of


class Setup(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("slug", "seats", "options_json", "move_ms", "bank_ms"),)

    id: int = Field(primary_key=True)
    slug: str
    seats: int
    options_json: str
    move_ms: int
    bank_ms: int


class Ladder(SQLModel, table=True):
    """One season of a ladder."""

    __table_args__ = (UniqueConstraint("name", "season"),)

    id: int = Field(primary_key=True)
    name: str
    season: int
    setup_id: int = Field(foreign_key="setup.id")
    shared_owners: bool = False
    paused: bool = False
    closed_at: float | None = None
    #: The last `rating_order` given out.
    rated: int = Field(default=0, sa_type=BigInteger)
    #: How many of those matches have been voided since.
    struck: int = Field(default=0, sa_type=BigInteger)
    #: The fit is out of date while these two differ.
    revision: int = Field(default=0, sa_type=BigInteger)
    fitted_revision: int = Field(default=0, sa_type=BigInteger)
    refit_after: float = 0.0
    #: From the fit: each seat's (points, interval) at the ladder's own size of table.
    seat_advantages: list[list[float]] | None = Field(default=None, sa_type=JSON)
    #: Set if it is where a competition's teams practise.
    competition_id: int | None = None
    created_at: float


class Referee(SQLModel, table=True):
    """A lease. Its id is the fencing number: once the row is gone, nothing can be written under it."""

    __table_args__ = (NEVER_REUSE_IDS,)

    id: int = Field(primary_key=True)
    name: str
    beats: int = Field(default=0, sa_type=BigInteger)


class Match(SQLModel, table=True):
    __table_args__ = (
        Index(None, "ladder_id", "id"),
        Index("ix_match_rating_order", "ladder_id", "rating_order"),
        Index("ix_match_setup_id", "setup_id", "id"),
        Index(None, "fixture", postgresql_where=text("fixture IS NOT NULL"), sqlite_where=text("fixture IS NOT NULL")),
        NEVER_REUSE_IDS,
    )

    id: int = Field(primary_key=True, sa_type=BIG_ID)
    status: str = Field(index=True)
    kind: str
    #: For a match that isn't the ladder's own, the id of what asked for it, whose table depends on the kind.
    fixture: int | None = None
    setup_id: int = Field(foreign_key="setup.id")
    #: The ladder that rates it, if any does.
    ladder_id: int | None = Field(default=None, foreign_key="ladder.id")
    #: Set if a team's bot has a seat.
    competition_id: int | None = None
    rules_version: int
    seed: str
    attempt: int = Field(default=1, sa_type=SmallInteger)
    #: The lease that holds it, and how many have.
    referee_id: int | None = None
    claims: int = 0
    #: Its entries up to the last checkpoint while it runs; its record once it has finished.
    progress: bytes | None = None
    record: bytes | None = None
    reason: str | None = None
    rating_order: int | None = Field(default=None, sa_type=BigInteger)
    #: Its place among all matches that have ended. See `ladder.store.matches.feed`.
    result_order: int | None = Field(default=None, sa_type=BigInteger, index=True)
    elo_k: float | None = None
    created_at: float
    ended_at: float | None = None


class Seat(SQLModel, table=True):
    __table_args__ = (
        Index(None, "bot_id", "match_id"),
        Index("ix_seat_rated_on", "bot_id", "rated_on", "match_id"),
        {"sqlite_with_rowid": False},
    )

    match_id: int = Field(primary_key=True, foreign_key="match.id", ondelete="CASCADE", sa_type=BIG_ID)
    seat: int = Field(primary_key=True, sa_type=SmallInteger)
    bot_id: int = Field(foreign_key="bot.id")
    version_id: int = Field(foreign_key="version.id")
    rank: int | None = Field(default=None, sa_type=SmallInteger)
    score: float | None = None
    forfeit: str | None = None
    #: The bot's running Elo after the match.
    elo: float | None = None
    #: The id of the season that has rated the match, repeated here so that an index finds a bot's results in it.
    rated_on: int | None = None


class Journal(SQLModel, table=True):
    """One commit: the new entries of all the matches that a referee had waiting."""

    referee_id: int = Field(primary_key=True, foreign_key="referee.id")
    number: int = Field(primary_key=True, sa_type=BigInteger)
    entries: bytes


setups, ladders, referees = table_of(Setup), table_of(Ladder), table_of(Referee)
matches, seats, journal = table_of(Match), table_of(Seat), table_of(Journal)
