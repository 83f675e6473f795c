"""Copies one database into another, whole: for backups, restores, and the move from SQLite to Postgres."""

import sqlite3
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy import Connection, Table

from ladder.errors import NotNow
from ladder.store.db import schema
from ladder.store.db.database import Database
from ladder.store.db.locks import Lock
from ladder.store.tables import metadata

ROWS_A_BATCH = 500


def copy(source: Database, target: Database) -> dict[str, int]:
    """Copy the source as it stood at one moment, all or nothing. Return each table's count of rows."""
    schema.require_current(source)
    schema.migrate(target)
    with source.snapshot() as reading, target.write(Lock.SCHEMA, slow=True) as writing:
        for table in metadata.sorted_tables:
            if writing.execute(sa.select(1).select_from(table).limit(1)).first():
                raise NotNow(f"{target} is not empty, and nothing is ever overwritten; give a new database")
        return {table.name: _copy_table(table, reading, writing) for table in metadata.sorted_tables}


def copy_file(source: Path, target: Path) -> None:
    """Copy a SQLite database without writing beside it, which SQLite would do to any that has used a log."""
    has_log = Path(f"{source}-wal").exists()
    try:
        opened = sqlite3.connect(f"{source.resolve().as_uri()}?{'mode=ro' if has_log else 'immutable=1'}", uri=True)
        with closing(opened), closing(sqlite3.connect(target)) as copied:
            opened.backup(copied)
    except sqlite3.Error as error:
        raise NotNow(f"can't read {source}: {error}") from error


def _copy_table(table: Table, reading: Connection, writing: Connection) -> int:
    copied, key = 0, sa.tuple_(*table.primary_key)
    query = page = sa.select(table).order_by(*table.primary_key).limit(table.info.get("rows_a_batch", ROWS_A_BATCH))
    while rows := reading.execute(page).mappings().all():
        writing.execute(sa.insert(table), [dict(row) for row in rows])
        copied += len(rows)
        page = query.where(key > tuple(rows[-1][column] for column in table.primary_key))
    if copied and writing.dialect.name == "postgresql" and (counter := table.autoincrement_column) is not None:
        sequence = sa.func.pg_get_serial_sequence(f'"{table.name}"', counter.name)
        writing.execute(sa.select(sa.func.setval(sequence, sa.func.max(counter))))
    return copied
