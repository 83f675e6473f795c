"""Teams. Each is an account called "LADDER:TEAM", which no person's can be, and has one bot."""

from dataclasses import dataclass
from itertools import count

import sqlalchemy as sa
from sqlalchemy import ColumnElement, Connection

from ladder import clock, limits
from ladder.errors import NotFound
from ladder.store.accounts import erasure
from ladder.store.accounts.accounts import Role
from ladder.store.accounts.bots import FULL_NAME
from ladder.store.competitions.competitions import HAS_MEMBER, StoredCompetition
from ladder.store.tables.competitions import members, teams
from ladder.store.tables.people import accounts, bots
from showring.errors import printable, suggest

BOT_NAME = "bot"

_TEAMS = (
    sa.select(teams, FULL_NAME.label("bot"))
    .select_from(teams.join(accounts, accounts.c.id == teams.c.id).join(bots, bots.c.id == teams.c.bot_id))
    .order_by(teams.c.id)
)


@dataclass(frozen=True, slots=True)
class Team:
    #: Its account's.
    id: int
    competition_id: int
    bot_id: int
    #: As "owner/name".
    bot: str
    name: str
    named_after: int | None
    extended_to: float | None
    disqualified: str

    def deadline(self, competition: StoredCompetition) -> float:
        return max(competition.rules.deadline, self.extended_to or 0)


def create(connection: Connection, competition: StoredCompetition, name: str, named_after: int | None = None) -> Team:
    """If the name is taken, it gains a number."""
    (name, owner), rules, now = _free_names(connection, competition, name), competition.rules, clock.now()
    account = sa.insert(accounts).values(name=owner, role=Role.TEAM, created_at=now)
    team_id = connection.execute(account.returning(accounts.c.id)).scalar_one()
    bot = sa.insert(bots).values(account_id=team_id, name=BOT_NAME, game=rules.setup.slug, ladder=rules.ladder)
    bot_id = connection.scalar(bot.values(competition_id=competition.id, created_at=now).returning(bots.c.id))
    team = sa.insert(teams).values(id=team_id, competition_id=competition.id, bot_id=bot_id)
    connection.execute(team.values(name=name, named_after=named_after))
    return get(connection, team_id)


def is_team(account: str) -> bool:
    return ":" in account


def get(connection: Connection, team_id: int) -> Team:
    return _where(connection, teams.c.id == team_id)[0]


def of(connection: Connection, competition_id: int) -> list[Team]:
    """Those that have a member, oldest first."""
    return _where(connection, teams.c.competition_id == competition_id, HAS_MEMBER)


def by_name(connection: Connection, competition_id: int) -> dict[str, Team]:
    """All of them, by name without its case."""
    return {team.name.casefold(): team for team in _where(connection, teams.c.competition_id == competition_id)}


def named_after(connection: Connection, account_id: int) -> list[Team]:
    return _where(connection, teams.c.named_after == account_id)


def find(connection: Connection, competition_id: int, name: str) -> Team:
    """By its own name, its account's or its bot's."""
    known, wanted = of(connection, competition_id), " ".join(name.split()).casefold()
    for team in known:
        if wanted in (team.name.casefold(), team.bot, team.bot.partition("/")[0]):
            return team
    hint = suggest(wanted, [team.name for team in known])
    raise NotFound(
        f'there is no team "{printable(name)}"; {hint if len(hint) < 200 else "`competition show` lists them"}'
    )


def rename(
    connection: Connection, competition: StoredCompetition, team: Team, name: str, named_after: int | None = None
) -> None:
    name, owner = _free_names(connection, competition, name, team)
    erasure.rename(connection, team.id, owner)
    _change(connection, team, name=name, named_after=named_after)


def extend(connection: Connection, team: Team, deadline: float) -> Team:
    _change(connection, team, extended_to=deadline)
    return get(connection, team.id)


def disqualify(connection: Connection, team: Team, reason: str) -> None:
    """With no reason, it is let back in. The ban takes its bot off the ladder, and strikes it out of tournaments."""
    _change(connection, team, disqualified=reason)
    connection.execute(sa.update(accounts).where(accounts.c.id == team.id).values(banned=bool(reason)))


def erase_if_empty(connection: Connection, team_id: int) -> None:
    """A team's code stays for as long as any row of the roster names the team."""
    if connection.scalar(sa.select(members.c.id).where(members.c.team_id == team_id).limit(1)) is None:
        team = get(connection, team_id)
        name = erasure.erase(connection, team.id)
        _change(connection, team, name=name, named_after=None, disqualified="erased" * bool(team.disqualified))
        connection.execute(sa.update(members).where(members.c.asked_by == team.id).values(asked_by=None))


def _free_names(
    connection: Connection, competition: StoredCompetition, wanted: str, own: Team | None = None
) -> tuple[str, str]:
    """A team's name and its account's, which no other team has."""
    query = sa.select(teams.c.name, accounts.c.name).join(accounts, accounts.c.id == teams.c.id)
    owner = f"{competition.rules.ladder}:{limits.name_from(wanted, 'team')}"
    query = query.where(accounts.c.name.startswith(owner, autoescape=True))  # no other could clash
    others = connection.execute(
        query.where(teams.c.competition_id == competition.id, teams.c.id != (own.id if own else 0))
    )
    taken = {name.casefold() for pair in others for name in pair}

    def first_free(name: str) -> str:
        choices = (f"{name}-{number}" if number > 1 else name for number in count(1))
        return next(each for each in choices if each.casefold() not in taken)

    return first_free(wanted), first_free(owner)


def _change(connection: Connection, team: Team, **values: object) -> None:
    connection.execute(sa.update(teams).where(teams.c.id == team.id).values(values))


def _where(connection: Connection, *conditions: ColumnElement[bool]) -> list[Team]:
    return [Team(**row) for row in connection.execute(_TEAMS.where(*conditions)).mappings()]
