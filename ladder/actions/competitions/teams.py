"""Forming teams. Everyone whom the roster gives none starts in a team of one, and may join another that asks them."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from ladder import clock, limits
from ladder.actions.access import Access, require, seen_by
from ladder.actions.competitions import roles
from ladder.errors import AlreadyExists, Denied, Invalid, NotFound, NotNow, OverLimit
from ladder.store.accounts.accounts import Caller
from ladder.store.competitions import members, submissions, teams
from ladder.store.competitions.competitions import StoredCompetition
from ladder.store.competitions.members import Member
from ladder.store.competitions.teams import Team
from ladder.store.db.database import Database
from ladder.store.hosting.bundles import DELETED
from showring.errors import printable


def ask(database: Database, caller: Caller | None, competition_id: int, account: str) -> None:
    """Ask another member to join the caller's team."""
    with _as_member(database, caller, competition_id) as (connection, competition, _, team):
        others = (each for each in members.of(connection, competition.id) if each.competes and each.team_id != team.id)
        if (asked := next((each for each in others if each.account == account.strip().lower()), None)) is None:
            raise NotFound(f'nobody in another team of {competition.rules.name} is called "{printable(account)}"')
        _require_room(connection, competition, team)
        members.change(connection, asked, asked_by=team.id)


def join(database: Database, caller: Caller | None, competition_id: int, name: str) -> None:
    with _as_member(database, caller, competition_id) as (connection, competition, member, own):
        team = teams.find(connection, competition.id, name)
        if member.asked_by != team.id:
            raise Denied(f"{team.name} has to ask you first, with `showring competition team {competition.id} --ask`")
        if len(_people(connection, own)) > 1 or own.disqualified:
            raise NotNow(f"you are in the team {own.name}, and only the staff can move you")
        _require_in_time(competition, team)
        _require_room(connection, competition, team)
        move(connection, member, team)


def rename(database: Database, caller: Caller | None, competition_id: int, name: str) -> None:
    """For a team that the roster didn't name."""
    if not (name := limits.clean_text(" ".join(name.split()), "a team's name", limits.LABEL_LENGTH)):
        raise Invalid("the team's name is empty")
    with _as_member(database, caller, competition_id) as (connection, competition, _, team):
        if team.named_after is None:
            raise Denied(f"{team.name} has its name already")
        if teams.by_name(connection, competition.id).get(name.casefold(), team) != team:
            raise AlreadyExists(f'there is a team called "{name}" already')
        teams.rename(connection, competition, team, name)


def move(connection: Connection, member: Member, team: Team) -> None:
    """A team that is left empty is erased, so it must have no code."""
    if member.team_id == team.id:
        return
    members.change(connection, member, team_id=team.id, asked_by=None)
    if member.team_id:
        old = teams.get(connection, member.team_id)
        is_left_empty = not any(each.team_id == old.id for each in members.of(connection, old.competition_id))
        if is_left_empty and any(each.status != DELETED for each in submissions.of_team(connection, old)):
            raise NotNow(
                f"the team {old.name} would be left empty, and it has uploads; its member can give them up with"
                " `showring retire` and `showring prune --keep 0`"
            )
        teams.erase_if_empty(connection, old.id)


@contextmanager
def _as_member(
    database: Database, caller: Caller | None, competition_id: int
) -> Iterator[tuple[Connection, StoredCompetition, Member, Team]]:
    with seen_by(database, require(caller, Access.OWNER)).write(slow=True) as connection:
        competition = roles.locked(connection, competition_id)
        member = roles.membership(connection, caller, competition.id)
        if not (member and member.team_id):
            raise Denied(f"this is for those who compete in {competition.rules.name}")
        team = teams.get(connection, member.team_id)
        _require_in_time(competition, team)
        yield connection, competition, member, team


def _require_in_time(competition: StoredCompetition, team: Team) -> None:
    if clock.now() > team.deadline(competition):
        raise NotNow("teams can't change after the deadline; ask the staff")


def _require_room(connection: Connection, competition: StoredCompetition, team: Team) -> None:
    if len(_people(connection, team)) >= competition.rules.team_size:
        raise OverLimit(f"{team.name} is full: team_size is {competition.rules.team_size}")


def _people(connection: Connection, team: Team) -> list[Member]:
    return members.by_team(members.of(connection, team.competition_id))[team.id]
