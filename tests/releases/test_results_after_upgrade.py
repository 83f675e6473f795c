"""What the pages read from columns that release 0.1 lacked is filled in for its matches too."""

import sqlite3
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa
from alembic import command

from ladder.store.db import schema
from ladder.store.db.database import Database
from tests.dashboard.serving import serving

DUMP = Path(__file__).with_name("0.1.0") / "database.sql"


def as_on_postgres(source, target):
    """The release's tables and rows, without the migrations that a restore would apply first."""
    with source.read() as reading, target.write() as writing:
        command.upgrade(schema.alembic_config(writing), "0003")
        released = sa.MetaData()
        released.reflect(writing)
        writing.exec_driver_sql("SET LOCAL session_replication_role = replica")  # so that the order doesn't matter
        for table in released.tables.values():
            if table.name != "alembic_version" and (rows := reading.execute(sa.select(table)).mappings().all()):
                writing.execute(sa.insert(table), list(map(dict, rows)))


def test_old_matches_are_in_the_feed_the_form_and_the_counts(backend, request, tmp_path, stack):
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.executescript(DUMP.read_text())
        ended = [
            row[0] for row in old.execute("SELECT id FROM match WHERE ended_at AND kind != 'trial' ORDER BY ended_at")
        ]
        (rated,) = old.execute("SELECT count(*) FROM match WHERE rating_order").fetchone()
        old.executescript("UPDATE ladder SET rated = rated + 1 WHERE name = 'parched'")  # as voiding a match left it
    database = stack.enter_context(closing(Database(f"sqlite:///{tmp_path}/old.db")))
    if backend == "postgres":
        target = stack.enter_context(closing(Database(request.getfixturevalue("postgres").new_database())))
        as_on_postgres(database, target)
        database = target
    schema.migrate(database)

    site = stack.enter_context(serving(database))
    assert [match["id"] for match in site.json("/results")["items"]] == ended
    ladders = [
        site.json(f"/ladders/{each['name']}?season={n + 1}")
        for each in site.json("/ladders")
        for n in range(each["season"])
    ]
    assert sum(ladder["matches"] for ladder in ladders) == rated > 0
    assert {len(row["form"]) for row in site.json("/ladders/parched/standings")["items"]} == {1}
