from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from ladder.errors import NotNow
from ladder.store.accounts import accounts
from ladder.store.db import schema, transfer
from ladder.store.db.database import Database, DatabaseAway, Lock
from ladder.store.tables import metadata
from tests.ladder.store.filling import add_bot, play_matches, rate


def contents(database):
    with database.snapshot() as connection:
        return {t.name: connection.execute(sa.select(t).order_by(*t.primary_key)).all() for t in metadata.sorted_tables}


def test_the_migrations_make_the_declared_tables(database):
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_database_from_a_newer_showring_is_left_alone(database):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(NotNow, match="newer Showring"):
        schema.migrate(database)


def test_commits_reach_the_disk(database):
    setting, durable = ("PRAGMA synchronous", 2) if database.is_sqlite else ("SHOW synchronous_commit", "on")
    with database.read() as connection:
        assert connection.exec_driver_sql(setting).scalar() == durable


def test_a_failed_transaction_leaves_nothing(database):
    def half_done():
        with database.write() as connection:
            accounts.create(connection, "ada")
            raise KeyError

    with pytest.raises(KeyError):
        half_done()
    with database.read() as connection:
        assert not accounts.exists(connection, "ada")


def test_a_snapshot_does_not_see_later_writes(database):
    with database.snapshot() as connection:
        assert not accounts.exists(connection, "ada")
        add_bot(database, "ada")
        assert not accounts.exists(connection, "ada")


def test_postgres_takes_a_lock_back_from_a_frozen_holder(postgres):
    database = Database(postgres.new_database())

    def take_lock():
        with database.write(Lock.RATING):
            pass

    def hold_lock_until_another_has_it():
        with ThreadPoolExecutor(1) as pool, database.write(Lock.RATING):
            pool.submit(take_lock).result(timeout=60)

    with pytest.raises(DatabaseAway):
        hold_lock_until_another_has_it()


def test_a_copy_is_whole_in_both_directions_and_can_be_played_on(database, postgres, tmp_path, monkeypatch):
    monkeypatch.setattr(transfer, "ROWS_A_BATCH", 3)
    bots = [add_bot(database, "ada"), add_bot(database, "bob")]
    ids = play_matches(database, [bots] * 5)
    rate(database)
    target = Database(postgres.new_database() if database.is_sqlite else f"sqlite:///{tmp_path}/copy.db")
    transfer.copy(database, target)
    assert contents(target) == contents(database)
    assert play_matches(target, [[bots[0], add_bot(target, "cat")]]) == [ids[-1] + 1]
    with pytest.raises(NotNow, match="not empty"):
        transfer.copy(database, target)


def test_a_password_never_appears_in_an_error():
    with pytest.raises(DatabaseAway) as away, Database("postgresql://ada:hunter2@127.0.0.1:1/ladder").read():
        pass
    assert "hunter2" not in str(away.value)
