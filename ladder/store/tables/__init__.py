"""Every table. A change here needs a migration beside it; a test compares the two."""

from sqlmodel import SQLModel

from ladder.store.tables import casual, competitions, hosting, people, play, ratings, tournaments

__all__ = ["casual", "competitions", "hosting", "metadata", "people", "play", "ratings", "tournaments"]

metadata = SQLModel.metadata
