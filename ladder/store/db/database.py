"""Connections and transactions, alike on SQLite and Postgres."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from copy import copy
from math import inf
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa
from sqlalchemy import Connection, Engine, ExceptionContext, Table
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, IntegrityError, ProgrammingError

from ladder import clock
from ladder.errors import Outage
from ladder.store.db.locks import Busy, Lock, statement_to_wait_for, try_lock
from showring.errors import ShowringError

#: A frozen process must not keep its locks, so Postgres ends a transaction that sits idle for this long.
IDLE_TRANSACTION_MS = 5_000
#: The same for a slow transaction, which may also wait this long for an answer.
SLOW_SECONDS = 120
SQLITE_BUSY_SECONDS = 30
#: What SQLite's log is cut back to, after a long snapshot has let it grow.
SQLITE_LOG_BYTES = 8 << 20
#: Reads work on a full disk, so a write that failed is remembered for this long.
FULL_DISK_SECONDS = 30
CLOCK_CHECK_SECONDS = 5

# A transaction's name tells `_END_FROZEN` how long it may wait on its client. A snapshot holds up nobody, and so has
# no limit. These settings are the transaction's, since a pooler would lose a session's.
_LIMITED = "SET LOCAL application_name = '{}'; SET LOCAL idle_in_transaction_session_timeout = {}"
_QUICK, _SLOW = _LIMITED.format("showring", IDLE_TRANSACTION_MS), _LIMITED.format("showring slow", 1000 * SLOW_SECONDS)
_SNAPSHOT = "SET LOCAL application_name = 'showring snapshot'"
_END_FROZEN = f"""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND state <> 'idle' AND wait_event_type = 'Client'
    AND now() - state_change > CASE application_name
        WHEN 'showring' THEN interval '{IDLE_TRANSACTION_MS} ms' WHEN 'showring slow' THEN interval '{SLOW_SECONDS} s'
    END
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

    #: For users, who are not told where the database is.
    public = "the server's database is away; try again shortly"


class DiskFull(DatabaseAway):
    public = "the server's disk is full; tell its operator"


class Database:
    def __init__(self, url: str) -> None:
        self.url = _parsed(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self._engines: dict[int, Engine] = {}
        self.options: dict[str, Any] = {}
        #: Shared with the copies that `with_options` makes, as the engines and the writer's lock are.
        self._until = {"disk is full": -inf, "clock is checked": -inf}
        # SQLite's own wait for its one write lock polls, ever more slowly. Threads of one process queue here instead.
        self.writer = threading.Lock()

    def __str__(self) -> str:
        """Where it is, without the password."""
        if self.is_sqlite:
            return str(self.url.database)
        return self.url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)

    @property
    def file(self) -> Path | None:
        return Path(str(self.url.database)) if self.is_sqlite else None

    def with_options(self, **options: object) -> Self:
        """The same database, whose connections carry these as their execution options."""
        other = copy(self)
        other.options = self.options | options
        return other

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Each statement stands alone, and sees all that has been committed."""
        try:
            with self._engine().connect() as connection:
                self._follow_clock(connection)
                yield connection.execution_options(**self.options) if self.options else connection
        except sa.exc.TimeoutError as error:
            raise self.away(error) from error

    @contextmanager
    def write_once(self) -> Iterator[Connection]:
        """For a write of one statement, which commits by itself in one round trip."""
        with self.writer if self.is_sqlite else nullcontext(), self.read() as connection:
            yield connection

    @contextmanager
    def write(self, *locks: Lock, slow: bool = False) -> Iterator[Connection]:
        """One transaction. A slow one may sit idle between its statements, and a migration may take any time."""
        if self.is_sqlite:
            with self.writer, self._transaction("BEGIN IMMEDIATE") as connection:
                yield connection
            return
        begin = ["BEGIN", _SLOW if slow else _QUICK]
        begin += map(statement_to_wait_for, locks)
        patience = inf if Lock.SCHEMA in locks else SLOW_SECONDS if slow else None
        with self._transaction("; ".join(begin), patience) as connection:
            yield connection

    @contextmanager
    def write_part(self, lock: Lock, *part: object) -> Iterator[Connection]:
        """A transaction that holds one part of a lock, such as a game's, or that of one ladder of a game.

        It excludes only the same part, and those that contain it or lie within it. It raises `Busy` and never waits,
        so that slow work on one part can't tie up every worker.
        """
        with self.write() as connection:
            if not try_lock(connection, lock, *part):
                raise Busy(f"{lock} is busy with {part}")
            yield connection

    def snapshot(self) -> AbstractContextManager[Connection]:
        """Reads that all see the same moment, and hold up nobody."""
        if self.is_sqlite:
            return self._transaction("BEGIN")
        return self._transaction(f"BEGIN ISOLATION LEVEL REPEATABLE READ; {_SNAPSHOT}", SLOW_SECONDS)

    def end_frozen_transactions(self) -> None:
        """Postgres's idle timer runs neither in a batch of statements nor after one. This covers that."""
        if not self.is_sqlite:
            with self.read() as connection:
                connection.exec_driver_sql(_END_FROZEN)

    def check(self) -> None:
        """Raise `DatabaseAway` unless it answers, and has had room for all that this process wrote of late."""
        if time.monotonic() < self._until["disk is full"]:
            raise self._disk_full()
        with self.read() as connection:
            connection.exec_driver_sql("SELECT 1")

    def close(self) -> None:
        if engine := self._engines.pop(os.getpid(), None):
            engine.dispose()

    def away(self, cause: BaseException) -> DatabaseAway:
        if getattr(cause, "sqlstate", None) == "53100" or getattr(cause, "sqlite_errorname", None) == "SQLITE_FULL":
            self._until["disk is full"] = time.monotonic() + FULL_DISK_SECONDS
            return self._disk_full()
        return DatabaseAway(f"can't use the database {self}: {str(cause).splitlines()[0]}")

    def driver_arguments(self) -> dict[str, Any]:
        """The drivers begin no transaction by themselves: `_transaction` does, in the way that each use needs."""
        if self.is_sqlite:
            return {"timeout": SQLITE_BUSY_SECONDS, "isolation_level": None, "check_same_thread": False}
        _, from_url = self.url.get_dialect()().create_connect_args(self.url)
        return {**_POSTGRES_ARGUMENTS, **from_url, "autocommit": True}

    def connect(self) -> Any:
        """A connection of the driver's own."""
        if not self.is_sqlite:
            from ladder.store.db import postgres  # slow to import, and a server on SQLite never needs it

            return postgres.connect(**self.driver_arguments())
        connection = sqlite3.connect(str(self.file), **self.driver_arguments())
        # In WAL mode, anything less than FULL lets a power cut undo commits.
        pragmas = (
            "journal_mode = WAL",
            "synchronous = FULL",
            "foreign_keys = ON",
            f"journal_size_limit = {SQLITE_LOG_BYTES}",
        )
        for pragma in pragmas:
            connection.execute(f"PRAGMA {pragma}")
        return connection

    @contextmanager
    def _transaction(self, begin: str, patience: float | None = None) -> Iterator[Connection]:
        with self.read() as connection, ExitStack() as stack:
            if patience:
                driver: Any = connection.connection.driver_connection
                driver.patience = patience
                stack.callback(delattr, driver, "patience")
            connection.exec_driver_sql(begin)
            yield connection  # on an error, the pool rolls back
            connection.commit()

    def _follow_clock(self, connection: Connection) -> None:
        if not self.is_sqlite and time.monotonic() > self._until["clock is checked"]:
            clock.follow(lambda: float(connection.exec_driver_sql("SELECT extract(epoch FROM now())").scalar_one()))
            self._until["clock is checked"] = time.monotonic() + CLOCK_CHECK_SECONDS

    def _disk_full(self) -> DiskFull:
        return DiskFull(f"can't use the database {self}: its disk is full")

    def _explain(self, context: ExceptionContext) -> ShowringError | None:
        """Here, where a statement fails, it is still known which of two open databases it was for."""
        error, cause = context.sqlalchemy_exception, context.original_exception
        if getattr(cause, "sqlstate", None) == "42501":
            lack = str(cause).splitlines()[0]
            return ShowringError(f"can't use the database {self}: {lack}; make its user the database's owner")
        is_lasting = isinstance(error, IntegrityError | DataError | ProgrammingError)  # trying again would never help
        return self.away(cause) if isinstance(error, DBAPIError) and not is_lasting else None

    def _engine(self) -> Engine:
        """One for each process: a forked child must not share its parent's connections."""
        if (engine := self._engines.get(os.getpid())) is None:
            pool = {"pool_size": 8, "max_overflow": 8, "pool_timeout": 10}
            engine = sa.create_engine(self.url, creator=self.connect, hide_parameters=True, **pool)
            sa.event.listen(engine, "handle_error", self._explain)
            engine = self._engines.setdefault(os.getpid(), engine)
        return engine


@contextmanager
def pausing(connection: Connection) -> Iterator[None]:
    """For long work inside a transaction that isn't slow, which would be taken for frozen and ended at every try."""
    is_postgres = connection.dialect.name == "postgresql"
    if is_postgres:
        connection.exec_driver_sql(_SLOW)
    yield
    if is_postgres:
        connection.exec_driver_sql(_QUICK)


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
