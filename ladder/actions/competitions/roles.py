"""Who is what in a competition."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from ladder.actions.access import Access, require, seen_by
from ladder.actions.locking import lock_out_game
from ladder.errors import Denied
from ladder.store.accounts.accounts import Caller, Role
from ladder.store.competitions import competitions, members
from ladder.store.competitions.competitions import StoredCompetition
from ladder.store.competitions.members import Member
from ladder.store.db.database import Database


def membership(connection: Connection, caller: Caller | None, competition_id: int | None) -> Member | None:
    if caller is None or caller.bot_id is not None or competition_id is None:
        return None
    member = members.of_account(connection, caller.account_id).get(competition_id)
    return member if member and not member.revoked else None


def is_staff(connection: Connection, caller: Caller | None, competition_id: int | None) -> bool:
    """The admin is on the staff of every competition."""
    if caller and caller.role is Role.ADMIN and caller.bot_id is None:
        return competition_id is not None
    member = membership(connection, caller, competition_id)
    return bool(member and member.staff)


def is_on_any_staff(connection: Connection, caller: Caller) -> bool:
    return any(each.staff and not each.revoked for each in members.of_account(connection, caller.account_id).values())


def require_staff(connection: Connection, caller: Caller | None, competition_id: int) -> StoredCompetition:
    competition = competitions.get(connection, competition_id)
    if not is_staff(connection, caller, competition.id):
        raise Denied(f"this is for the staff of {competition.rules.name}")
    return competition


@contextmanager
def reading_as_staff(
    database: Database, caller: Caller | None, competition_id: int
) -> Iterator[tuple[Connection, StoredCompetition]]:
    with seen_by(database, require(caller, Access.OWNER)).snapshot() as connection:
        yield connection, require_staff(connection, caller, competition_id)


@contextmanager
def writing_as_staff(
    database: Database, caller: Caller | None, competition_id: int
) -> Iterator[tuple[Connection, StoredCompetition]]:
    with seen_by(database, require(caller, Access.OWNER)).write(slow=True) as connection:
        competition = locked(connection, competition_id)
        require_staff(connection, caller, competition.id)
        yield connection, competition


def locked(connection: Connection, competition_id: int) -> StoredCompetition:
    lock_out_game(connection, competitions.get(connection, competition_id).rules.setup.slug)
    return competitions.hold(connection, competition_id)
