"""The roster: inviting people, letting them in, and appointing staff."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import Connection

from ladder import limits
from ladder.actions.access import Access, require
from ladder.actions.competitions import roles
from ladder.actions.competitions.teams import move
from ladder.competitions import roster
from ladder.errors import AlreadyExists, Denied, Invalid, NotFound, NotNow, OverLimit
from ladder.read_models.competitions import NOTICE, Person
from ladder.store.accounts import accounts
from ladder.store.accounts.accounts import Caller
from ladder.store.competitions import competitions, members, teams
from ladder.store.competitions.competitions import StoredCompetition
from ladder.store.competitions.members import Member
from ladder.store.db.database import Database
from ladder.tournaments.definition import count_matches
from showring.errors import printable

_NO_INVITATION = "that invitation is wrong or has been used; ask the staff for another"


def invite(
    database: Database,
    caller: Caller | None,
    competition_id: int,
    rows: Sequence[Mapping[str, str]],
    *,
    team_column: str | None = None,
    staff: bool = False,
) -> list[Person]:
    """A person for each row. One who is on the roster already gets the row's cells and team, and no new invitation."""
    with roles.writing_as_staff(database, caller, competition_id) as (connection, competition):
        if not 0 < len(rows) <= limits.ROSTER_ROWS:
            raise Invalid(f"a roster has from 1 to {limits.ROSTER_ROWS:,} rows")
        listed = roster.read_people(rows, "" if staff else team_column, competition.rules.team_size)
        _check_final(competition, len({person.team.casefold() for person in listed} - {""}))
        known, codes = defaultdict(list), {}
        for each in filter(lambda each: each.staff == staff, members.of(connection, competition.id)):
            known[roster.identity(each.email, each.cells, listed[0].team_column)].append(each)
        named = teams.by_name(connection, competition.id)
        for person in listed:
            if same := known[roster.identity(person.email, person.cells, person.team_column)]:
                members.change(connection, member := same.pop(0), cells=person.cells)
                codes[member.id] = ""
            else:
                member = members.add(connection, competition.id, person, staff=staff)
                codes[member.id] = members.invite(connection, member)
            if person.team:
                if person.team.casefold() not in named:
                    named[person.team.casefold()] = teams.create(connection, competition, person.team)
                move(connection, member, named[person.team.casefold()])
        check_size(connection, competition)
        return _people(connection, competition, codes)


def list_people(database: Database, caller: Caller | None, competition_id: int) -> list[Person]:
    with roles.reading_as_staff(database, caller, competition_id) as (connection, competition):
        return Person.all_of(connection, competition.id)


def resend(database: Database, caller: Caller | None, competition_id: int, who: str) -> list[Person]:
    """A new invitation, in place of the old. With nobody named, one for each that is neither used nor revoked."""
    with roles.writing_as_staff(database, caller, competition_id) as (connection, competition):
        listed = members.of(connection, competition.id)
        chosen = [_find(listed, who)] if who else [each for each in listed if not (each.account or each.revoked)]
        if used := [each.account for each in chosen if each.account and not each.revoked]:
            raise NotNow(f"{used[0]} has used that invitation; to give the place to another account, revoke it first")
        codes = {member.id: members.invite(connection, member) for member in chosen}
        check_size(connection, competition)
        return _people(connection, competition, codes)


def revoke(database: Database, caller: Caller | None, competition_id: int, who: str) -> Person:
    """The invitation stops working, and whoever used it is out. The row stays, and so does the team's code."""
    with roles.writing_as_staff(database, caller, competition_id) as (connection, competition):
        member = _find(members.of(connection, competition.id), who)
        if member.account_id == competition.account_id:
            raise Denied(f"{member.account} created this competition, and stays on its staff")
        members.revoke(connection, member)
        return _people(connection, competition, {member.id: ""})[0]


def add_staff(database: Database, caller: Caller | None, competition_id: int, account: str) -> Person:
    with roles.writing_as_staff(database, caller, competition_id) as (connection, competition):
        account_id = accounts.find(connection, account)
        if (member := members.of_account(connection, account_id).get(competition.id)) is None:
            members.add_staff(connection, competition.id, account_id)
        elif member.staff:
            members.change(connection, member, revoked=False)
        else:
            raise NotNow(f"{member.account} is on the roster, and can't be on the staff too")
        return _people(connection, competition, {members.of_account(connection, account_id)[competition.id].id: ""})[0]


def join(database: Database, caller: Caller | None, invitation: str) -> int:
    """For somebody who has an account already. Returns the competition's id."""
    caller = require(caller, Access.OWNER)
    with database.write() as connection:
        if (member := members.invited_with(connection, invitation.strip())) is None:
            raise Denied(_NO_INVITATION)
        let_in(connection, member, caller.account_id, caller.account)
        return member.competition_id


def let_in(connection: Connection, member: Member, account_id: int, account: str) -> str:
    """Use an invitation, and return a welcome. One whom the roster gives no team gets one, named after the account."""
    competition = competitions.hold(connection, member.competition_id)
    if competition.id in members.of_account(connection, account_id):
        raise AlreadyExists(f"{account} has used another invitation to {competition.rules.name}")
    if not members.use_invitation(connection, member, account_id):
        raise Denied(_NO_INVITATION)
    title = f"{competition.rules.name} (competition {competition.id})"
    if member.staff:
        return f"You have joined the staff of {title}."
    team_id = members.get(connection, member.id).team_id
    team = teams.get(connection, team_id) if team_id else teams.create(connection, competition, account, account_id)
    members.change(connection, member, team_id=team.id)
    return f"You have joined {title}, in the team {team.name}. {NOTICE}"


def check_size(connection: Connection, competition: StoredCompetition) -> None:
    """Found out now, and not at the deadline: that no team is too large, and that the final can hold them all."""
    listed, size = members.of(connection, competition.id), competition.rules.team_size
    by_team = members.by_team(listed)
    if len(listed) > limits.ROSTER_ROWS:
        raise OverLimit(f"a competition may have {limits.ROSTER_ROWS:,} people")
    for team_id, people in by_team.items():
        if len(people) > size:
            name = teams.get(connection, team_id).name
            raise Invalid(f'the team "{name}" would have {len(people)} members, and team_size is {size}')
    _check_final(competition, len(by_team) + sum(m.competes and not m.team_id for m in listed))


def _check_final(competition: StoredCompetition, entrants: int) -> None:
    try:
        count_matches(competition.rules.final, entrants)
    except OverLimit as error:
        raise OverLimit(f"the final would be too large: {error}; change [final] with `competition update`") from error


def _find(listed: Sequence[Member], who: str) -> Member:
    """By the row's number, the account, or any of the row's cells."""
    wanted = " ".join(who.split()).casefold()
    found = [
        each for each in listed if wanted in (f"#{each.id}", each.account, *map(str.casefold, each.cells.values()))
    ]
    if not (wanted and found):
        raise NotFound(f'nobody on the roster is "{printable(who)}"; give an account, an e-mail address or "#NUMBER"')
    if len(found) > 1:
        raise Invalid(f'"{printable(who)}" fits {len(found)} rows; give one\'s number, such as "#{found[0].id}"')
    return found[0]


def _people(connection: Connection, competition: StoredCompetition, codes: Mapping[int, str]) -> list[Person]:
    """These rows, each with its new invitation."""
    by_number = {person.number: person for person in Person.all_of(connection, competition.id)}
    return [by_number[number].model_copy(update={"invitation": code}) for number, code in codes.items()]
