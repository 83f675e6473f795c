"""The matches that people play in a browser."""

from sqlalchemy import BigInteger
from sqlmodel import Field, SQLModel

from ladder.store.tables.columns import table_of


class CasualMatch(SQLModel, table=True):
    """What a match with a person in it has beyond any other, until just after it has ended."""

    __tablename__ = "casual_match"

    match_id: int = Field(primary_key=True, foreign_key="match.id", ondelete="CASCADE", sa_type=BigInteger)
    #: The digest of the secret that the person's browser keeps.
    visitor: bytes
    rival_version_id: int
    #: If the rival is hosted, the copy of it that plays.
    copy_version_id: int | None = None
    #: The person's latest turn: its number, the `Turn` as the protocol encodes it, and the action chosen.
    turn: int = 0
    question: bytes | None = None
    asked_at: float = 0.0
    answer: str | None = None
    called_off_reason: str = ""


casual_matches = table_of(CasualMatch)
