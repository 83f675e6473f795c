"""Connections to Postgres that give up on a silent server.

After a failover, a proxy may acknowledge all that is sent and never answer. TCP sees nothing wrong, and only the client
can keep a deadline.
"""

import logging
from collections.abc import Generator
from time import monotonic
from typing import Any

import psycopg

from showring.errors import ShowringError

log = logging.getLogger(__name__)

#: How long a statement may go without a byte from the server, unless its transaction says otherwise.
PATIENCE_SECONDS = 6.0

#: A pooler gives its clients a made-up process id.
_FACTS = "SELECT pg_backend_pid(), current_setting('server_encoding') = 'SQL_ASCII'"

_Steps = Generator[Any, Any, Any]


class _Impatient:
    patience = PATIENCE_SECONDS
    pgconn: psycopg.pq.abc.PGconn

    def _watched(self, steps: _Steps) -> _Steps:
        """psycopg resumes `steps` when the socket is ready, and ten times a second besides."""
        try:
            wanted, heard_at = next(steps), monotonic()
            while True:
                if ready := (yield wanted):
                    heard_at = monotonic()
                elif monotonic() - heard_at > self.patience:
                    self.pgconn.finish()
                    # The pool may hide this by opening another.
                    log.warning("dropped a connection on which Postgres has not answered for %g s", self.patience)
                    raise psycopg.OperationalError(f"it has not answered for {self.patience:g} s")
                wanted = steps.send(ready)
        except StopIteration as done:
            return done.value


class Connection(_Impatient, psycopg.Connection[Any]):
    def wait(self, gen: _Steps, *more: Any, **keywords: Any) -> Any:
        return super().wait(self._watched(gen), *more, **keywords)


class AsyncConnection(_Impatient, psycopg.AsyncConnection[Any]):
    async def wait(self, gen: _Steps, *more: Any, **keywords: Any) -> Any:
        return await super().wait(self._watched(gen), *more, **keywords)


def connect(**arguments: Any) -> Connection:
    connection = Connection.connect(**arguments)
    _adapt(connection, connection.execute(_FACTS).fetchone())
    return connection


async def connect_async(**arguments: Any) -> AsyncConnection:
    connection = await AsyncConnection.connect(**arguments)
    _adapt(connection, await (await connection.execute(_FACTS)).fetchone())
    return connection


def _adapt(connection: Connection | AsyncConnection, facts: Any) -> None:
    pid, has_no_encoding = facts
    if has_no_encoding:
        connection.pgconn.finish()
        raise ShowringError(
            "the database's encoding is SQL_ASCII; make one with `createdb --encoding UTF8 -T template0`"
        )
    if pid != connection.info.backend_pid:  # a prepared statement wouldn't outlast its transaction
        connection.prepare_threshold = None
