"""Brings a database to the current schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from ladder.errors import NotNow
from ladder.store.db.database import Database
from ladder.store.db.locks import Lock


def migrate(database: Database) -> None:
    """Apply the migrations that are missing, in one transaction. Processes that start together take turns."""
    with database.write(Lock.SCHEMA, slow=True) as connection:
        if not is_current(connection):
            command.upgrade(alembic_config(connection), "head")


def require_current(database: Database) -> None:
    """For commands that only read, and so must not create or change a database."""
    if database.file and not database.file.exists():
        raise NotNow(f"there is no database at {database}; check --data or --database")
    with database.read() as connection:
        if not is_current(connection):
            raise NotNow(f"the database {database} is empty or older than this Showring; start the server on it once")


def require_ours(connection: Connection, source: str) -> None:
    if MigrationContext.configure(connection).get_current_revision() is None:
        raise NotNow(f"{source} is not a Showring database")


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parents[1] / "migrations").replace("%", "%%"))
    return config


def is_current(connection: Connection) -> bool:
    scripts = ScriptDirectory.from_config(alembic_config(connection))
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise NotNow(f"the database was written by a newer Showring (schema {revision}); upgrade this one")
    return revision == scripts.get_current_head()
