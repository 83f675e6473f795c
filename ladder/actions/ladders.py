"""What the admin does to ladders and their matches."""

from ladder import limits
from ladder.actions.access import Access, require, seen_by
from ladder.actions.locking import lock_out_game
from ladder.setup import Setup
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Database
from ladder.store.db.locks import Lock
from ladder.store.matches import matches
from ladder.store.ratings import ladders, running_elo
from ladder.store.ratings.ladders import Ladder


def create(database: Database, caller: Caller | None, name: str, asked: Setup, shared_owners: bool) -> Ladder:
    """`asked` may leave its seats as 0, and any option out."""
    database = seen_by(database, require(caller, Access.ADMIN))
    with database.write() as connection:
        return ladders.create(connection, name, asked.checked(), shared_owners)


def set_paused(database: Database, caller: Caller | None, name: str, paused: bool) -> Ladder:
    database = seen_by(database, require(caller, Access.ADMIN))
    with database.write() as connection:
        lock_out_game(connection, ladders.find(connection, name).setup.slug)
        return ladders.set_paused(connection, name, paused)


def start_season(database: Database, caller: Caller | None, name: str) -> Ladder:
    database = seen_by(database, require(caller, Access.ADMIN))
    with database.write(Lock.SCHEDULING, Lock.RATING) as connection:
        return ladders.start_season(connection, name)


def void_match(database: Database, caller: Caller | None, match_id: int, reason: str) -> None:
    database = seen_by(database, require(caller, Access.ADMIN))
    reason = limits.clean_text(reason, "the reason", limits.REASON_LENGTH) or "voided by the admin"
    with database.write(Lock.RATING, slow=True) as connection:
        running_elo.strike(connection, matches.get(connection, match_id), reason)
