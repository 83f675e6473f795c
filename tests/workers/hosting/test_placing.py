"""Slots, trials and logs, against a real database and with no bot running."""

import time

import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

from ladder.actions import bots as actions
from ladder.actions.access import authenticate
from ladder.actions.bots import check_may_submit, connect
from ladder.bus import LocalBus
from ladder.errors import NotNow, OverLimit, Unauthenticated
from ladder.languages import Offer
from ladder.store.accounts import accounts, bots
from ladder.store.hosting import bot_logs, bundles, hosts, offers, uploads
from ladder.store.matches import matches, queue
from ladder.store.matches.status import Status
from ladder.store.ratings import ladders
from ladder.store.tables import hosting, people, play
from tests.ladder.store.filling import caller_named
from workers.context import Context
from workers.hosting import placing
from workers.hosting.placing import plan
from workers.matchmaking import SLOT_WAIT_SECONDS, matchmake

CAPACITY = 11


@pytest.mark.parametrize(
    ("running", "queued", "held", "opened", "closed"),
    [
        pytest.param([], [{1, 2}, {2, 3}], {}, {1, 2, 3}, set(), id="all that fit"),
        pytest.param([], [{1, 2}, {3, 4}], {}, {1, 2}, set(), id="no half tables"),
        pytest.param([], [{1, 2}, {3, 4}, {5}], {}, {1, 2}, set(), id="no overtaking"),
        pytest.param([{1}], [{3, 4}], {1: False, 2: False}, set(), {2}, id="the idle one makes room"),
        pytest.param([{1}], [{3, 4}], {1: True, 2: False}, set(), {1}, id="one closing is enough"),
        pytest.param([{1, 2}], [{3, 4}], {}, {1, 2}, set(), id="a match under way comes first"),
    ],
)
def test_three_slots_are_shared_out(running, queued, held, opened, closed):
    assert plan(running, queued, held, 3) == (opened, closed)


@given(
    st.lists(st.sets(st.integers(0, 30), min_size=1, max_size=CAPACITY), max_size=8),
    st.sets(st.integers(0, 30), max_size=CAPACITY),
)
def test_every_table_is_seated_in_the_end_within_the_capacity(tables, held):
    for _ in range(2 * len(tables)):
        opened, closed = plan([], tables, dict.fromkeys(held, False), CAPACITY)
        assert len(held | opened) <= CAPACITY
        held = (held | opened) - closed
        tables = [table for table in tables if not table <= held]
    assert tables == []


def upload(database, name="bot", game="plant", archive=b"zip"):
    with database.write() as connection:
        owner = (accounts.find if accounts.exists(connection, "ada") else accounts.create)(connection, "ada")
        return uploads.add(
            connection, bots.find_or_create(connection, owner, name, game), archive, "", "", account_mb=1
        )


def renew(database, name="one", running=(), problem=None):
    with database.write() as connection:
        hosts.renew(connection, name, CAPACITY, problem, running)


def take(database, version_id, name="one"):
    with database.write() as connection:
        return hosts.take_slot(connection, name, version_id)


def place(database):
    """Returns the versions that the hosts are asked to run."""
    asked = []
    placing.place(Context(database, LocalBus(), 0, 16, start_hosting=asked.append))
    return asked


def execute(database, statement):
    with database.write() as connection:
        result = connection.execute(statement)
        return result.all() if result.returns_rows else None


def test_two_eleven_seat_tables_take_turns_on_one_host(database):
    renew(database)
    players = [upload(database, f"bot{number}", "farmers-fields") for number in range(16)]
    execute(database, sa.update(hosting.uploads).values(on_trial=False))
    execute(database, sa.update(play.matches).values(status=Status.VOID))
    tables = players[:11], players[5:]
    with database.write() as connection:
        seated = [[(uploads.get(connection, version).bot_id, version) for version in table] for table in tables]
        setup_id = ladders.find(connection, "farmers-fields").setup_id
        first, _ = queue.add(connection, [queue.Order(setup_id, table, None) for table in seated])
    assert place(database) == tables[0]
    assert all(take(database, version) for version in tables[0])
    assert place(database) == []

    execute(database, sa.update(play.matches).where(play.matches.c.id == first).values(status=Status.VOID))
    assert place(database) == []
    closing = execute(database, sa.select(hosting.slots.c.version_id).where(hosting.slots.c.closing))
    assert sorted(version for (version,) in closing) == players[:5]
    renew(database, running=players[5:11])
    assert place(database) == players[11:]


def test_a_slot_is_taken_once_and_passes_on_when_its_hosts_lease_lapses(database):
    version = upload(database)
    renew(database, "one")
    renew(database, "two")
    assert place(database) == [version]
    token = take(database, version)
    assert (take(database, version), take(database, version, "two"), place(database)) == (None, None, [])

    execute(database, sa.update(hosting.hosts).where(hosting.hosts.c.name == "one").values(seen_at=0))
    assert place(database) == [version]
    assert take(database, version, "two")
    with database.read() as connection, pytest.raises(Unauthenticated):
        accounts.authenticate(connection, token)


def test_a_slots_token_plays_only_as_its_version(database):
    version, _ = upload(database, "first"), upload(database, "second")
    renew(database)
    place(database)
    token = take(database, version)
    admitted = connect(database, authenticate(database, token), "second", "plant", "new", "")
    assert (admitted.name, admitted.version_id) == ("ada/first", version)


def test_a_trial_that_no_host_can_run_ends_without_blaming_the_bot(database):
    version = upload(database)
    for _ in range(3):
        execute(database, sa.update(play.matches).values(created_at=time.time() - placing.NO_ROOM_SECONDS - 1))
        place(database)
    with database.read() as connection:
        assert [match.status for match in matches.where(connection)] == [Status.VOID] * 3
        assert uploads.get(connection, version).reason.startswith("no fault of the bot's")


def test_uploads_need_a_host_whose_sandbox_works(database):
    with pytest.raises(NotNow, match="no host role is running"):
        check_may_submit(database, caller_named(database, "house"))
    renew(database, problem="install bubblewrap")
    with pytest.raises(NotNow, match="install bubblewrap"):
        check_may_submit(database, caller_named(database, "house"))


def test_equal_archives_count_once_and_deleting_makes_room_in_an_account(database):
    def prune(name, *numbers, keep=None):
        listed = actions.prune(database, caller_named(database, "ada"), name, "plant", numbers, keep)
        return [(version.status, version.size_bytes) for version in reversed(listed.versions)]

    def stored():
        return [bytes(archive[:1]) for (archive,) in execute(database, sa.select(hosting.bundles.c.archive))]

    first, second = b"1" * 600_000, b"2" * 600_000
    one, two = upload(database, archive=first), upload(database, archive=first)
    with pytest.raises(OverLimit, match=r"may add up to 1 MiB, and this would make 1.2 MiB; .*showring prune"):
        upload(database, archive=second)
    with pytest.raises(NotNow, match="version 1 can't be deleted, since it has a match to finish"):
        prune("bot", 1)
    with database.write() as connection:
        bundles.add_build(connection, one, b"built")
        for version in (one, two):
            uploads.call_off_trial(connection, version)
        uploads.judge_trials(connection)
    assert prune("bot", keep=2) == [("failed", 600_005), ("failed", 600_000)]
    assert (prune("bot", keep=1), stored()) == ([("deleted", 0), ("failed", 600_000)], [b"1"])
    assert (prune("bot", 1, 2), stored()) == ([("deleted", 0)] * 2, [])
    assert execute(database, sa.select(hosting.builds)) == []
    upload(database, archive=second)


def test_hosts_offer_only_what_all_that_work_have(database):
    for name, problem, languages in (("a", None, "cpp go"), ("b", None, "go rust"), ("c", "no sandbox", "")):
        renew(database, name=name, problem=problem)
        with database.write() as connection:
            offers.publish(connection, name, Offer(dict.fromkeys(languages.split(), name)))
    assert actions.describe_hosts(database).languages == {"go": "a"}


def test_a_log_keeps_its_newest_entries_for_a_fortnight(database):
    version = upload(database)
    with database.write() as connection:
        bot_id = uploads.get(connection, version).bot_id
        bot_logs.add(connection, version, [(1, False, f"{number}\0") for number in range(250)])
    assert len(execute(database, sa.select(hosting.bot_logs))) == 50
    old = hosting.bot_logs.c.text != "249\ufffd"
    execute(database, sa.update(hosting.bot_logs).where(old).values(time=time.time() - 15 * 86_400))
    placing.expire_logs(Context(database, LocalBus(), 0, 16))
    with database.read() as connection:
        assert [entry.text for entry in bot_logs.read(connection, bot_id)] == ["249\ufffd"]


def test_while_slots_are_scarce_a_bot_with_none_waits_its_turn(database, monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    versions = [upload(database, f"bot{number}") for number in range(CAPACITY + 3)]
    holders = set(versions[: CAPACITY - 1])
    renew(database)
    with database.write() as connection:
        for version in versions:
            bots.activate(connection, uploads.get(connection, version).bot_id, version, "plant")
        connection.execute(sa.update(people.bots).values(due_at=now))
        hosts.offer_slots(connection, holders)

    def seated():
        execute(database, sa.delete(play.matches))
        matchmake(Context(database, LocalBus(), 0, 16))
        return {version for (version,) in execute(database, sa.select(play.seats.c.version_id))}

    assert seated() == holders
    now += SLOT_WAIT_SECONDS
    renew(database)
    assert seated() == set(versions)
