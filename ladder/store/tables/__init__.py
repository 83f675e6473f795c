"""Every table. A change here needs a migration beside it; a test compares the two."""

from sqlmodel import SQLModel

from ladder.store.tables import people, play, ratings

__all__ = ["metadata", "people", "play", "ratings"]

metadata = SQLModel.metadata
