import asyncio
from contextlib import aclosing, closing
from math import inf

import pytest

from ladder import limits
from ladder.store.db import journal_writer
from ladder.store.db.database import Database, DatabaseAway
from ladder.store.db.journal_writer import JournalWriter
from ladder.store.matches import journal, matches
from ladder.store.matches.journal import Commit, Fenced
from ladder.store.matches.status import Status
from tests.ladder.store.filling import add_bot, finishing, play, start_matches


@pytest.fixture
def live(database):
    lease, (stored,) = start_matches(database, [[add_bot(database, "ada"), add_bot(database, "bob")]])
    return lease, stored, play(stored).entries


def take_over(database, lease, match_id):
    with database.write() as connection:
        journal.end_lease(connection, lease)
        return journal.claim(connection, journal.take_lease(connection, "next"), [match_id])


def with_express(database, use):
    async def run():
        async with aclosing(JournalWriter.to(database)) as writer:
            return await use(writer)

    return asyncio.run(run())


def append(database, lease, commit):
    with_express(database, lambda writer: journal.append(writer, lease, commit))


@pytest.mark.parametrize("write", [journal.write, append])
def test_the_next_referee_gets_every_entry_once_across_checkpoints_and_repeated_commits(database, live, write):
    lease, stored, entries = live
    commits = [Commit(number, [(stored.id, 3 * number, entries[3 * number : 3 * number + 3])]) for number in range(3)]
    write(database, lease, commits[0])
    with database.write() as connection:
        journal.checkpoint(connection, lease)
    for commit in (commits[0], commits[1], commits[1], commits[2]):
        write(database, lease, commit)
    with database.read() as connection:
        assert journal.entries_of(connection, stored.id) == entries[:9]
    assert take_over(database, lease, stored.id) == {stored.id: (2, entries[:9])}


@pytest.mark.parametrize("whose", ["this process's", "another's"])
def test_a_commit_that_must_wait_for_a_lock_leaves_the_loop_free(database, live, whose, monkeypatch):
    monkeypatch.setattr(journal_writer, "HANDOVER_SECONDS", inf)
    lease, stored, entries = live
    first, second = (Commit(number, [(stored.id, number, entries[number : number + 1])]) for number in range(2))

    async def use(writer):
        await journal.append(writer, lease, first)
        with closing(Database(database.url.render_as_string(hide_password=False))) as other:
            with (other if whose == "another's" else database).write():
                waiting = asyncio.create_task(journal.append(writer, lease, second))
                await asyncio.sleep(0)
                assert not waiting.done()
            await waiting

    with_express(database, use)
    with database.read() as connection:
        assert journal.entries_of(connection, stored.id) == entries[:2]


def test_an_ended_lease_writes_nothing(database, live):
    lease, stored, entries = live
    take_over(database, lease, stored.id)
    for commit in (Commit(1, [(stored.id, 0, entries[:1])]), finishing([stored]), Commit(2, voids={stored.id: "no"})):
        with pytest.raises(Fenced):
            journal.write(database, lease, commit)
    with pytest.raises(Fenced):
        append(database, lease, Commit(3, [(stored.id, 0, entries[:1])]))
    for write in (journal.renew_lease, journal.checkpoint, lambda *held: journal.claim(*held, [stored.id])):
        with pytest.raises(Fenced), database.write() as connection:
            write(connection, lease)
    with database.read() as connection:
        assert (matches.get(connection, stored.id).status, journal.entries_of(connection, stored.id)) == (
            Status.RUNNING,
            [],
        )


def test_the_express_connection_commits_to_the_disk(database):
    durable = "current_setting('synchronous_commit') = 'on'"
    if database.is_sqlite:
        durable = "(SELECT synchronous FROM pragma_synchronous) = 2"
    statement = f"INSERT INTO referee (name, beats) SELECT ?, 7 WHERE {durable}"
    with_express(database, lambda writer: writer.write(statement, ("durable",)))
    with database.read() as connection:
        assert list(journal.leases(connection).values()) == [7]


@pytest.mark.parametrize("backend", ["postgres"], indirect=True, scope="session")
def test_the_express_connection_comes_back_after_it_is_cut(database, live):
    lease, stored, entries = live

    async def cut_and_go_on(writer):
        with pytest.raises(DatabaseAway):
            await writer.write("SELECT pg_terminate_backend(pg_backend_pid())", ())
        await journal.append(writer, lease, Commit(1, [(stored.id, 0, entries[:2])]))

    with_express(database, cut_and_go_on)
    assert take_over(database, lease, stored.id) == {stored.id: (2, entries[:2])}


def test_a_held_match_cannot_be_claimed(database, live):
    with database.write() as connection:
        assert journal.claim(connection, journal.take_lease(connection, "rival"), [live[1].id]) == {}


def test_a_void_is_queued_again_with_a_new_seed_a_bounded_number_of_times(database, live):
    lease, stored, _ = live
    for _ in range(limits.ATTEMPTS + 2):
        with database.write() as connection:
            last = matches.of_ladder(connection, stored.ladder_id, 1)[0]
            journal.claim(connection, lease, [last.id])
        for _ in range(2):
            journal.write(database, lease, Commit(1, voids={last.id: "our fault"}))
    with database.read() as connection:
        tried = matches.of_ladder(connection, stored.ladder_id, 99)
    assert [(match.status, match.players) for match in tried] == [(Status.VOID, stored.players)] * limits.ATTEMPTS
    assert len({match.seed for match in tried}) == limits.ATTEMPTS
