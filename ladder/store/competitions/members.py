"""Who is in a competition: its roster's rows and its staff, with their invitations."""

from collections.abc import Iterable
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy import ColumnElement, Connection

from ladder.competitions.roster import Person
from ladder.store.accounts.accounts import digest_of, new_invitation
from ladder.store.tables.competitions import members
from ladder.store.tables.people import accounts

_MEMBERS = (
    sa.select(*(column for column in members.c if column.name != "digest"), accounts.c.name.label("account"))
    .outerjoin(accounts)
    .order_by(members.c.id)
)
_UNUSED = members.c.digest.is_not(None)


@dataclass(frozen=True, slots=True)
class Member:
    id: int
    competition_id: int
    cells: dict[str, str]
    email: str
    staff: bool
    #: None until the invitation is used.
    account_id: int | None
    account: str | None
    revoked: bool
    team_id: int | None
    asked_by: int | None

    @property
    def competes(self) -> bool:
        return not (self.staff or self.revoked)


def add(connection: Connection, competition_id: int, person: Person, *, staff: bool) -> Member:
    new = sa.insert(members).values(competition_id=competition_id, cells=person.cells, email=person.email, staff=staff)
    return get(connection, connection.execute(new.returning(members.c.id)).scalar_one())


def add_staff(connection: Connection, competition_id: int, account_id: int) -> None:
    change(connection, add(connection, competition_id, Person({}, "", ""), staff=True), account_id=account_id)


def get(connection: Connection, member_id: int) -> Member:
    return _where(connection, members.c.id == member_id)[0]


def of(connection: Connection, competition_id: int) -> list[Member]:
    """In the roster's order, with those that were revoked."""
    return _where(connection, members.c.competition_id == competition_id)


def of_account(connection: Connection, account_id: int) -> dict[int, Member]:
    """By competition, with those that were revoked."""
    return {each.competition_id: each for each in _where(connection, members.c.account_id == account_id)}


def invited_with(connection: Connection, code: str) -> Member | None:
    return next(iter(_where(connection, members.c.digest == digest_of(code))), None)


def invited_as(connection: Connection, email: str) -> list[Member]:
    """The rows with this address whose invitations can still be used."""
    return _where(connection, members.c.email == email.lower(), members.c.email != "", _UNUSED)


def by_team(listed: Iterable[Member]) -> dict[int, list[Member]]:
    """Those who compete."""
    teams: dict[int, list[Member]] = {}
    for member in listed:
        if member.competes and member.team_id:
            teams.setdefault(member.team_id, []).append(member)
    return teams


def invite(connection: Connection, member: Member) -> str:
    """Any earlier invitation stops working."""
    code = new_invitation()
    change(connection, member, digest=digest_of(code), account_id=None, revoked=False)
    return code


def use_invitation(connection: Connection, member: Member, account_id: int) -> bool:
    """False if it has been used or revoked meanwhile."""
    unused = sa.update(members).where(members.c.id == member.id, _UNUSED)
    return bool(connection.execute(unused.values(digest=None, account_id=account_id)).rowcount)


def revoke(connection: Connection, member: Member) -> None:
    change(connection, member, digest=None, revoked=True)


def change(connection: Connection, member: Member, **values: object) -> None:
    connection.execute(sa.update(members).where(members.c.id == member.id).values(values))


def delete(connection: Connection, member: Member) -> None:
    connection.execute(sa.delete(members).where(members.c.id == member.id))


def _where(connection: Connection, *conditions: ColumnElement[bool]) -> list[Member]:
    return [Member(**row) for row in connection.execute(_MEMBERS.where(*conditions)).mappings()]
