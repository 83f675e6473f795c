"""Puts bots and matches into a store, by the same functions that the server uses."""

from dataclasses import replace

from ladder.actions.bots import connect
from ladder.store.accounts import accounts
from ladder.store.db.locks import Lock
from ladder.store.matches import feed, journal, matches, queue, results, setups
from ladder.store.matches.records import Record
from ladder.store.ratings import ladders, running_elo
from showring.bots import HOUSE_BOTS
from showring.local.arena import play_match


def add_bot(database, owner, name="bot", game="plant", label="", ladder=""):
    """Returns its admission, as if it had just connected."""
    with database.write() as connection:
        account = (
            accounts.find(connection, owner)
            if accounts.exists(connection, owner)
            else accounts.create(connection, owner)
        )
        caller = accounts.authenticate(connection, accounts.issue_token(connection, account))
    return connect(database, caller, name, game, label, ladder)


def caller_named(database, name):
    with database.write() as connection:
        return accounts.authenticate(connection, accounts.issue_token(connection, accounts.find(connection, name)))


def start_matches(database, tables, ladder="plant"):
    """Queue a match for each table of bots, and claim them all. Returns the lease and the matches."""
    with database.write() as connection:
        found = ladders.find(connection, ladder)
        setup_id = setups.id_of(connection, replace(found.setup, seats=len(tables[0])))
        ids = queue.add(
            connection,
            [queue.Order(setup_id, [(b.bot_id, b.version_id) for b in table], found.id) for table in tables],
        )
        lease = journal.take_lease(connection, "test")
        journal.claim(connection, lease, ids)
        return lease, [matches.get(connection, match_id) for match_id in ids]


def play(stored):
    return play_match(stored.setup.game, [HOUSE_BOTS["random"]] * stored.setup.seats, stored.seed, stored.setup.clock)


def finishing(started):
    played = {stored.id: play(stored) for stored in started}
    return journal.Commit(
        1, finishes=[journal.Finish(id, m.outcome, {}, Record.of(m).pack()) for id, m in played.items()]
    )


def play_matches(database, tables, ladder="plant"):
    lease, started = start_matches(database, tables, ladder)
    journal.write(database, lease, finishing(started))
    return [stored.id for stored in started]


def rate(database, k=16):
    with database.write(Lock.RATING) as connection:
        rated = sum(running_elo.rate_waiting(connection, each, k) for each in results.ladders_with_unrated(connection))
        feed.number_ended(connection)
        return rated
