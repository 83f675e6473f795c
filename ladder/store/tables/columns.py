"""What the tables are declared with. Times are seconds since the Unix epoch."""

from typing import Any

from sqlalchemy import BigInteger, Integer, Table
from sqlmodel import SQLModel

SQLModel.metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}

#: SQLite numbers rows by itself only in a column called INTEGER, which has 64 bits there.
BIG_ID: Any = BigInteger().with_variant(Integer(), "sqlite")
#: Without this, SQLite would give a deleted row's number to the next.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


def table_of(model: type[SQLModel]) -> Table:
    """A model's table. Queries use these directly, since ORM objects cost several times as much."""
    return SQLModel.metadata.tables[str(model.__tablename__)]
