import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy as sa
import time_machine
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from ladder import clock
from ladder.errors import NotNow
from ladder.store.accounts import accounts
from ladder.store.db import schema, transfer
from ladder.store.db.database import _END_FROZEN, Database, DatabaseAway, DiskFull
from ladder.store.db.locks import Lock
from ladder.store.tables import metadata
from rig.links import Link
from rig.waiting import wait_for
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


@pytest.fixture
def linked(postgres, stack, monkeypatch):
    """A database, and the link to it."""
    monkeypatch.setattr("ladder.store.db.postgres._Impatient.patience", 0.5)
    url, link = postgres.new_database(), stack.enter_context(Link(postgres.port))
    return Database(url.replace(f"127.0.0.1:{postgres.port}", link.address)), link


def test_after_a_failover_one_silent_connection_fails_and_the_rest_are_replaced(linked):
    database, link = linked
    with database.read(), database.read(), database.read():
        link.sever()
    with pytest.raises(DatabaseAway, match="has not answered"):
        database.check()
    database.check()


def test_a_slow_answer_is_waited_for_while_it_flows(linked):
    database, link = linked
    link.bytes_a_second = 2e6
    with database.read() as connection:
        assert len(connection.exec_driver_sql("SELECT repeat('x', 3000000)").scalar()) == 3_000_000


def test_a_frozen_client_is_cut_off_and_a_slow_backup_is_not(postgres, monkeypatch, stack):
    monkeypatch.setattr("ladder.store.db.database._END_FROZEN", _END_FROZEN.replace("5000 ms", "0 ms"))
    database = Database(postgres.new_database())
    stack.callback(database.close)
    frozen, backup = stack.enter_context(database.read()), stack.enter_context(database.snapshot())
    for connection in (frozen, backup):  # neither reads its answer
        connection.connection.driver_connection.pgconn.send_query(b"SELECT repeat('x', 30000000)")

    def blocked():
        query = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'ClientWrite'"
        with database.read() as connection:
            return connection.exec_driver_sql(query).scalars().all()

    wait_for(lambda: len(blocked()) == 2, "both to block")
    database.end_frozen_transactions()
    wait_for(lambda: blocked() == [backup.connection.driver_connection.info.backend_pid], "one to be ended")
    frozen.invalidate()
    while backup.connection.driver_connection.pgconn.get_result():
        pass


def test_a_failed_copy_names_the_database_that_failed(linked, tmp_path):
    source, link = linked
    target = Database(f"sqlite:///{tmp_path}/copy.db")

    def read_from_a_lost_source():
        with source.snapshot() as reading, target.write():
            link.drop()
            while True:
                reading.exec_driver_sql("SELECT 1")

    with pytest.raises(DatabaseAway, match=f"database postgresql://showring@{link.address}"):
        read_from_a_lost_source()


def test_sqlites_log_shrinks_after_a_snapshot(tmp_path, monkeypatch):
    monkeypatch.setattr("ladder.store.db.database.SQLITE_LOG_BYTES", 1 << 20)
    database, log = Database(f"sqlite:///{tmp_path}/log.db"), tmp_path / "log.db-wal"

    def write(statement):
        with database.write() as connection:
            connection.exec_driver_sql(statement)

    write("CREATE TABLE heap (straw)")
    with database.snapshot() as connection:
        connection.exec_driver_sql("SELECT * FROM heap").all()
        write("INSERT INTO heap VALUES (zeroblob(9000000))")
    assert log.stat().st_size > 8e6
    for _ in range(2):
        write("INSERT INTO heap VALUES (1)")
    assert log.stat().st_size <= 1 << 20


def test_a_full_disk_is_named_and_remembered(tmp_path):
    database = Database(f"sqlite:///{tmp_path}/full.db")

    def overfill():
        with database.write() as connection:
            connection.exec_driver_sql("PRAGMA max_page_count = 3")
            connection.exec_driver_sql("CREATE TABLE heap AS SELECT zeroblob(100000)")

    for attempt in (overfill, database.check):
        with pytest.raises(DiskFull, match="its disk is full"):
            attempt()


def test_a_backup_is_read_without_writing_beside_it(database, tmp_path):
    (folder := tmp_path / "shelf").mkdir()
    with closing(Database(f"sqlite:///{folder}/backup.db")) as backup:
        transfer.copy(database, backup)
    untouched = folder.stat().st_mtime_ns
    transfer.copy_file(folder / "backup.db", tmp_path / "read.db")
    assert folder.stat().st_mtime_ns == untouched
    assert contents(Database(f"sqlite:///{tmp_path}/read.db")) == contents(database)


def test_the_date_is_the_databases(postgres, monkeypatch):
    monkeypatch.setattr(clock, "_behind_by", 0)
    true = time.time()
    with time_machine.travel(true - 3_600):
        Database(postgres.new_database()).check()
        assert abs(clock.now() - true) < 600 < abs(time.time() - true)


def test_a_client_that_is_lost_after_a_batch_of_statements_loses_its_lock(postgres, monkeypatch):
    """psycopg ends a batch with a message that stops Postgres's own idle timer."""
    monkeypatch.setattr("ladder.store.db.database._END_FROZEN", _END_FROZEN.replace("5000 ms", "0 ms"))
    database = Database(postgres.new_database())

    def is_free():
        database.end_frozen_transactions()
        with database.read() as other:
            return not other.exec_driver_sql("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'").scalar()

    def hold_lock():
        with database.write(Lock.RATING) as connection:
            connection.exec_driver_sql("SELECT %s", [(1,), (2,)])
            wait_for(is_free, "the lock to be free", 20)

    with pytest.raises(DatabaseAway):
        hold_lock()
