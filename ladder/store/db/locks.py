"""Locks that last until a transaction ends. Each has parts, and a part has parts: a game's, and then a ladder's."""

import zlib
from enum import StrEnum

from sqlalchemy import Connection

from ladder.errors import Outage


class Busy(Outage):
    """Another transaction has the share of a lock that was asked for."""


class Lock(StrEnum):
    """Work that only one transaction does at a time. Several are taken in this order."""

    SCHEMA = "schema"
    SCHEDULING = "scheduling"
    RATING = "rating"
    FEED = "feed"


#: The part of the scheduling lock for hosted bots' slots, which all games share. It is taken after a game's part.
ALL_HOSTS = "all hosts"


def try_lock(connection: Connection, lock: Lock, *part: object) -> bool:
    """Take a part of a lock until the transaction ends, if it is free. On SQLite a writer has it all already."""
    if connection.dialect.name == "sqlite":
        return True
    tries = _lock_calls("pg_try_advisory_xact_lock", lock, part)
    return bool(connection.exec_driver_sql(f"SELECT {' AND '.join(tries)}").scalar_one())


def wait_for_lock(connection: Connection, lock: Lock, *part: object) -> None:
    """As `try_lock`, but it waits. Meanwhile Postgres lets nobody else take that part, or one within it."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(statement_to_wait_for(lock, *part))


def statement_to_wait_for(lock: Lock, *part: object) -> str:
    return "; ".join(f"SELECT {call}" for call in _lock_calls("pg_advisory_xact_lock", lock, part))


def _lock_calls(function: str, lock: Lock, part: tuple[object, ...]) -> list[str]:
    """A share in each part that contains this one, outermost first, and then the part itself."""
    shares = [f"{function}_shared({_key(lock, *part[:depth])})" for depth in range(len(part))]
    return [*shares, f"{function}({_key(lock, *part)})"]


def _key(*path: object) -> int:
    return zlib.crc32(f"showring {'/'.join(map(str, path))}".encode())
