"""One connection for the one statement that every move waits on.

It goes straight to the driver. For a lone move, SQLAlchemy, its pool and a thread took as long as the commit did.
"""

import asyncio
import sqlite3
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from ladder.store.db.database import Database

if TYPE_CHECKING:
    from ladder.store.db.postgres import AsyncConnection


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
    _connection: "AsyncConnection | None" = None

    async def write(self, statement: str, values: tuple[object, ...]) -> None:
        import psycopg  # slow to import, and a server on SQLite never needs it

        from ladder.store.db import postgres

        try:
            if self._connection is None:
                self._connection = await postgres.connect_async(**self._database.driver_arguments())
            await self._connection.execute(statement.replace("?", "%s"), values)
        except psycopg.IntegrityError as error:
            raise BrokenConstraint from error
        except (psycopg.DataError, psycopg.ProgrammingError):  # trying again would never help
            raise
        except psycopg.Error as error:
            await self.aclose()
            raise self._database.away(error) from error

    async def aclose(self) -> None:
        if self._connection:
            await self._connection.close()
        self._connection = None


class _ToSqlite(JournalWriter):
    _connection: sqlite3.Connection | None = None

    async def write(self, statement: str, values: tuple[object, ...]) -> None:
        await asyncio.to_thread(self._write, statement, values)

    async def aclose(self) -> None:
        await asyncio.to_thread(self._close)

    def _write(self, statement: str, values: tuple[object, ...]) -> None:
        try:
            with self._database.writer:
                if self._connection is None:
                    self._connection = self._database.connect()
                self._connection.execute(statement, values)
        except sqlite3.IntegrityError as error:
            raise BrokenConstraint from error
        except (sqlite3.DataError, sqlite3.ProgrammingError):  # trying again would never help
            raise
        except sqlite3.Error as error:
            raise self._database.away(error) from error

    def _close(self) -> None:
        with self._database.writer:  # a write whose caller was cancelled may still be under way
            if self._connection:
                self._connection.close()
            self._connection = None
