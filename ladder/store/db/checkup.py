"""What is wrong with a database's own settings."""

from collections.abc import Iterator

from ladder.store.db import schema
from ladder.store.db.database import Database

#: For a whole server: its main process and its worker's children.
CONNECTIONS = 40

_FACTS = """
    SELECT current_setting('server_encoding'), current_setting('max_connections')::int, pg_is_in_recovery(),
        current_setting('fsync') = 'off' OR current_setting('synchronous_commit') = 'off',
        coalesce(has_schema_privilege(current_schema(), 'CREATE'), false)
"""


def problems_of(database: Database) -> Iterator[str]:
    """Raises `ShowringError` if it can't be used at all."""
    with database.read() as connection:
        schema.is_current(connection)
        if database.is_sqlite:
            return
        encoding, connections, is_standby, may_lose_commits, may_create = connection.exec_driver_sql(_FACTS).one()
    if encoding != "UTF8":
        yield f"the database's encoding is {encoding}, which can't hold every name; restore a backup into a UTF8 one"
    if connections < CONNECTIONS:
        yield f"Postgres takes only {connections} connections; raise max_connections to at least {CONNECTIONS}"
    if is_standby:
        yield "Postgres is a standby, which takes no writes; give --database the primary's address"
    if may_lose_commits:
        yield "a power cut could undo moves; turn on Postgres's fsync and synchronous_commit"
    if not may_create:
        yield "the database's user may not create tables; make it the database's owner"
