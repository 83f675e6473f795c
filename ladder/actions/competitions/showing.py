"""Reading a competition, its grades and its files."""

from collections.abc import Iterator

from ladder.actions.access import seen_by
from ladder.actions.competitions import roles
from ladder.read_models import term
from ladder.read_models.competitions import Competition, Summary
from ladder.read_models.grades import Grades
from ladder.store.accounts.accounts import Caller
from ladder.store.competitions import competitions, members
from ladder.store.db.database import Database


def list_all(database: Database, caller: Caller | None) -> list[Summary]:
    """Those that the caller may see, newest first."""
    with seen_by(database, caller).read() as connection:
        return list(map(Summary.of, competitions.listed(connection)))


def list_own(database: Database, caller: Caller) -> list[Competition]:
    """Those in which the caller is a member or on the staff, newest first."""
    with database.read() as connection:
        own = [number for number, each in members.of_account(connection, caller.account_id).items() if not each.revoked]
    return [show(database, caller, number) for number in sorted(own, reverse=True)]


def show(database: Database, caller: Caller | None, competition_id: int) -> Competition:
    with seen_by(database, caller).snapshot() as connection:
        stored = competitions.get(connection, competition_id)
        member, is_staff = (
            roles.membership(connection, caller, stored.id),
            roles.is_staff(connection, caller, stored.id),
        )
        return Competition.read(connection, stored, member, is_staff=is_staff)


def grades(database: Database, caller: Caller | None, competition_id: int) -> Grades:
    with roles.reading_as_staff(database, caller, competition_id) as (connection, competition):
        return Grades.read(connection, competition)


def export(database: Database, caller: Caller | None, competition_id: int) -> Iterator[term.Piece]:
    """The caller is checked at once, and the files are read as they are asked for."""
    with roles.reading_as_staff(database, caller, competition_id) as (_, competition):
        return term.pieces(seen_by(database, caller), competition)
