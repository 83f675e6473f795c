"""What the results add up to."""

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from ladder.store.tables.columns import table_of


class Standing(SQLModel, table=True):
    """A bot's running totals on a ladder."""

    ladder_id: int = Field(primary_key=True, foreign_key="ladder.id")
    bot_id: int = Field(primary_key=True, foreign_key="bot.id")
    #: The version that played last, which a closed season goes on showing.
    version_id: int = Field(foreign_key="version.id")
    elo: float
    matches: int
    seat_counts: list[int] = Field(sa_type=JSON)


class VersionRating(SQLModel, table=True):
    """A version's place in the latest fit."""

    __tablename__ = "version_rating"

    ladder_id: int = Field(primary_key=True, foreign_key="ladder.id")
    version_id: int = Field(primary_key=True, foreign_key="version.id")
    rating: float
    interval: float
    matches: int


standings, version_ratings = table_of(Standing), table_of(VersionRating)
