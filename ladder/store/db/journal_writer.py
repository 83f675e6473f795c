"""One connection for the one statement that every move waits on.

It goes straight to the driver. For a lone move, SQLAlchemy, its pool and a thread took as long as the commit did.
"""

import asyncio
import sqlite3
from abc import ABC, abstractmethod
from functools import cache
from math import inf
from time import monotonic
from typing import TYPE_CHECKING

from ladder.store.db.database import SQLITE_BUSY_SECONDS, Database

if TYPE_CHECKING:
    from psycopg import AsyncCursor

#: Handing a commit to a thread and back can take this long, so a quicker one isn't worth it.
HANDOVER_SECONDS = 0.001


class BrokenConstraint(Exception):
    """The database refused the row."""


class JournalWriter(ABC):
    """For one caller at a time. It connects when it is first needed, and again after a failure."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @staticmethod
    def to(database: Database) -> "JournalWriter":
        return _ToSqlite(database) if database.is_sqlite else _ToPostgres(database)

    @abstractmethod
    async def write(self, statement: str, values: tuple[object, ...]) -> None:
        """Commit a statement that has a ? for each value, or raise `BrokenConstraint` or `DatabaseAway`."""

    @abstractmethod
    async def aclose(self) -> None: ...


class _ToPostgres(JournalWriter):
    """It keeps one cursor, which then keeps all that it has worked out about the statement."""

    _cursor: "AsyncCursor[object] | None" = None

    async def write(self, statement: str, values: tuple[object, ...]) -> None:
        import psycopg  # slow to import, and a server on SQLite never needs it

        from ladder.store.db import postgres

        try:
            if self._cursor is None:
                self._cursor = (await postgres.connect_async(**self._database.driver_arguments())).cursor()
            await self._cursor.execute(_for_psycopg(statement), values)
        except psycopg.IntegrityError as error:
            raise BrokenConstraint from error
        except (psycopg.DataError, psycopg.ProgrammingError):  # trying again would never help
            raise
        except psycopg.Error as error:
            await self.aclose()
            raise self._database.away(error) from error

    async def aclose(self) -> None:
        if self._cursor:
            await self._cursor.connection.close()
        self._cursor = None


@cache  # a cursor knows its last statement by identity
def _for_psycopg(statement: str) -> str:
    return statement.replace("?", "%s")


class _ToSqlite(JournalWriter):
    """While the disk is quick and nobody else is writing, it commits on the event loop. Otherwise a thread waits."""

    _connection: sqlite3.Connection | None = None
    _patience = SQLITE_BUSY_SECONDS
    _last_seconds = inf

    async def write(self, statement: str, values: tuple[object, ...]) -> None:
        try:
            if not (self._last_seconds < HANDOVER_SECONDS and self._write_if_free(statement, values)):
                await asyncio.to_thread(self._write_when_free, statement, values)
        except sqlite3.IntegrityError as error:
            raise BrokenConstraint from error
        except (sqlite3.DataError, sqlite3.ProgrammingError):  # trying again would never help
            raise
        except sqlite3.Error as error:
            raise self._database.away(error) from error

    async def aclose(self) -> None:
        await asyncio.to_thread(self._close)

    def _write_if_free(self, statement: str, values: tuple[object, ...]) -> bool:
        if not self._database.writer.acquire(blocking=False):
            return False
        try:
            self._execute(statement, values, patience=0)
        except sqlite3.OperationalError:  # such as another process's lock, which the thread will wait for
            return False
        finally:
            self._database.writer.release()
        return True

    def _write_when_free(self, statement: str, values: tuple[object, ...]) -> None:
        with self._database.writer:
            self._execute(statement, values, patience=SQLITE_BUSY_SECONDS)

    def _execute(self, statement: str, values: tuple[object, ...], patience: int) -> None:
        if self._connection is None:
            self._connection, self._patience = self._database.connect(), SQLITE_BUSY_SECONDS
        if patience != self._patience:
            self._connection.execute(f"PRAGMA busy_timeout = {1000 * patience}")
            self._patience = patience
        began = monotonic()
        self._connection.execute(statement, values)
        self._last_seconds = monotonic() - began

    def _close(self) -> None:
        with self._database.writer:  # a write whose caller was cancelled may still be under way
            if self._connection:
                self._connection.close()
            self._connection, self._last_seconds = None, inf
