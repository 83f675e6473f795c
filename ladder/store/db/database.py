"""Connections and transactions, alike on SQLite and Postgres."""

import os
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection, Engine, Table
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, IntegrityError, ProgrammingError

from ladder.errors import Outage
from showring.errors import ShowringError

#: A frozen process must not keep its locks, so Postgres ends a transaction that sits idle for this long.
IDLE_TRANSACTION_MS = 5_000
SQLITE_BUSY_SECONDS = 30
_END_FROZEN = f"""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND application_name = 'showring'
    AND state = 'active' AND wait_event_type = 'Client' AND now() - query_start > '{IDLE_TRANSACTION_MS} ms'
"""
_POSTGRES_ARGUMENTS = {
    "application_name": "showring",
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": 15_000,
}


class DatabaseAway(Outage):
    """The database can't be used for now. A write that raised this may or may not have been committed."""


class Lock(StrEnum):
    """Work that only one transaction does at a time. Several are taken in this order."""

    SCHEMA = "schema"
    SCHEDULING = "scheduling"
    RATING = "rating"


class Database:
    def __init__(self, url: str) -> None:
        self.url = _parsed(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self._engines: dict[int, Engine] = {}
        # SQLite's own wait for its one write lock polls, ever more slowly. Threads of one process queue here instead.
        self.writer: AbstractContextManager[object] = threading.Lock() if self.is_sqlite else nullcontext()

    def __str__(self) -> str:
        """Where it is, without the password."""
        if self.is_sqlite:
            return str(self.url.database)
        return self.url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)

    @property
    def file(self) -> Path | None:
        return Path(str(self.url.database)) if self.is_sqlite else None

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Each statement stands alone, and sees all that has been committed."""
        try:
            with self._engine().connect() as connection:
                yield connection
        except (DBAPIError, sa.exc.TimeoutError) as error:
            if not is_outage(error):
                raise
            raise self.away(error.orig if isinstance(error, DBAPIError) else error) from error

    @contextmanager
    def write_once(self) -> Iterator[Connection]:
        """For a write of one statement, which commits by itself in one round trip."""
        with self.writer, self.read() as connection:
            yield connection

    @contextmanager
    def write(self, *locks: Lock, slow: bool = False) -> Iterator[Connection]:
        """One transaction. A slow one may sit idle between its statements."""
        with self.writer, self._transaction("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN", slow) as connection:
            for lock in () if self.is_sqlite else locks:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({zlib.crc32(f'showring {lock}'.encode())})")
            yield connection

    def snapshot(self) -> AbstractContextManager[Connection]:
        """Reads that all see the same moment, and hold up nobody."""
        return self._transaction("BEGIN" if self.is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ", slow=True)

    def end_frozen_transactions(self) -> None:
        """Postgres's idle timer doesn't run while it waits for the rest of a batch of statements. This covers that."""
        if not self.is_sqlite:
            with self.read() as connection:
                connection.exec_driver_sql(_END_FROZEN)

    def check(self) -> None:
        """Raise `DatabaseAway` unless it answers."""
        with self.read() as connection:
            connection.exec_driver_sql("SELECT 1")

    def close(self) -> None:
        if engine := self._engines.pop(os.getpid(), None):
            engine.dispose()

    def away(self, cause: object) -> DatabaseAway:
        return DatabaseAway(f"can't use the database {self}: {str(cause).splitlines()[0]}")

    def driver_arguments(self) -> dict[str, Any]:
        """The drivers begin no transaction by themselves: `_transaction` does, in the way that each use needs."""
        if self.is_sqlite:
            return {"timeout": SQLITE_BUSY_SECONDS, "isolation_level": None, "check_same_thread": False}
        _, from_url = self.url.get_dialect()().create_connect_args(self.url)
        return {**_POSTGRES_ARGUMENTS, **from_url, "autocommit": True}

    def prepare(self, connection: Any) -> None:
        """Set up a connection of the driver's."""
        if self.is_sqlite:
            # In WAL mode, anything less than FULL lets a power cut undo commits.
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
                connection.execute(f"PRAGMA {pragma}")
        else:
            connection.execute(f"SET idle_in_transaction_session_timeout = {IDLE_TRANSACTION_MS}")

    @contextmanager
    def _transaction(self, begin: str, slow: bool) -> Iterator[Connection]:
        with self.read() as connection:
            connection.exec_driver_sql(begin)
            if slow and not self.is_sqlite:
                connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            yield connection  # on an error, the pool rolls back
            connection.commit()

    def _engine(self) -> Engine:
        """One for each process: a forked child must not share its parent's connections."""
        if (engine := self._engines.get(os.getpid())) is None:
            engine = sa.create_engine(
                self.url, connect_args=self.driver_arguments(), pool_size=8, max_overflow=8, hide_parameters=True
            )
            sa.event.listen(engine, "connect", lambda connection, _record: self.prepare(connection))
            engine = self._engines.setdefault(os.getpid(), engine)
        return engine


def is_outage(error: Exception) -> bool:
    """Whether trying again later could help."""
    is_lasting = isinstance(error, IntegrityError | DataError | ProgrammingError)
    return isinstance(error, Outage | DBAPIError | sa.exc.TimeoutError) and not is_lasting


def among(connection: Connection, column: sa.ColumnElement[int], ids: Iterable[int]) -> sa.ColumnElement[bool]:
    """IN, for any number of ids. They travel as one parameter, so the statement is compiled only once."""
    listed = ",".join(map(str, ids))
    if connection.dialect.name == "sqlite":
        return column.in_(sa.select(sa.func.json_each(f"[{listed}]").table_valued("value")))
    # With `= ANY`, a prepared statement would read the text again for every row.
    return column.in_(sa.select(sa.func.unnest(sa.cast(sa.literal(f"{{{listed}}}"), postgresql.ARRAY(sa.BigInteger)))))


def insert_into(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that takes ON CONFLICT."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def upsert(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    """Insert rows, or overwrite those with the same primary key."""
    if rows:
        insert = insert_into(connection, table)
        changes = {name: insert.excluded[name] for name in rows[0] if name not in table.primary_key}
        connection.execute(insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes), rows)


def _parsed(url: str) -> sa.URL:
    try:
        parsed = sa.make_url(url)
    except (ArgumentError, ValueError):
        parsed = None
    if parsed and parsed.get_backend_name() in ("postgres", "postgresql"):
        return parsed.set(drivername="postgresql+psycopg")
    if parsed and parsed.get_backend_name() == "sqlite" and parsed.database not in (None, "", ":memory:"):
        return parsed
    raise ShowringError("a database URL looks like postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE")
