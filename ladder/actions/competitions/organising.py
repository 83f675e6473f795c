"""Creating a competition, and changing its rules."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from sqlalchemy import Connection

from ladder import clock, limits
from ladder.actions.access import Access, require, seen_by
from ladder.actions.competitions import roles
from ladder.actions.competitions.people import check_size
from ladder.actions.locking import lock_out_actions
from ladder.actions.tournaments import values_of
from ladder.competitions.rules import CompetitionFile, Rules, read_file
from ladder.errors import Invalid, NotNow
from ladder.setup import Setup
from ladder.store.accounts import bots
from ladder.store.accounts.accounts import Caller, Role
from ladder.store.competitions import competitions, members, submissions, teams
from ladder.store.competitions.competitions import StoredCompetition
from ladder.store.db.database import Database
from ladder.store.hosting import challenges
from ladder.store.ratings import ladders
from ladder.tournaments import times


class Checked(NamedTuple):
    #: None after a dry run.
    id: int | None
    file: CompetitionFile


def create(database: Database, caller: Caller | None, definition_json: str, *, dry_run: bool = False) -> Checked:
    """`definition_json` holds a competition file's values. Its creator is the first of its staff."""
    caller = require(caller, Access.ORGANISER)
    with seen_by(database, caller).write() as connection:
        lock_out_actions(connection)
        file = read_file(
            values_of(definition_json),
            lambda game: ladders.usual_setup(connection, game),
            lambda name: _free_ladder(connection, name),
        )
        _require_ahead(file.rules)
        baselines = _baselines(connection, caller, file.baselines, file.rules)
        if dry_run:
            return Checked(None, file)
        competition = competitions.create(connection, caller.account_id, file.rules, private=file.private)
        competitions.change(connection, competition, baselines=baselines)
        members.add_staff(connection, competition.id, caller.account_id)
        ladders.create(connection, file.rules.ladder, file.rules.setup, competition_id=competition.id)
    return Checked(competition.id, file)


def update(database: Database, caller: Caller | None, competition_id: int, definition_json: str) -> Checked:
    """Take a changed file. Uploads stay in time if they were, whatever the new deadline."""
    caller = require(caller, Access.OWNER)
    with roles.writing_as_staff(database, caller, competition_id) as (connection, competition):
        old = competition.rules
        file = read_file(
            values_of(definition_json),
            lambda game: old.setup if game == old.setup.slug else ladders.usual_setup(connection, game),
            lambda _name: old.ladder,
        )
        if (file.rules.setup, file.rules.ladder) != (old.setup, old.ladder):
            raise NotNow("a competition's game, seats, options, clock and ladder can't change; create another")
        if file.rules.deadline != old.deadline:
            _require_ahead(file.rules)
        baselines = _baselines(connection, caller, file.baselines, file.rules, competition)
        competitions.change(connection, competition, rules=file.rules, private=file.private, baselines=baselines)
        check_size(connection, competition)
        for team in teams.of(connection, competition.id):
            submissions.move_deadline(connection, team, team.deadline(competition))
    return Checked(competition_id, file)


def _require_ahead(rules: Rules) -> None:
    if rules.deadline <= clock.now():
        deadline, now = (times.in_words(moment, rules.timezone) for moment in (rules.deadline, clock.now()))
        raise Invalid(f"the deadline, {deadline}, is in the past: it is {now}")


def _free_ladder(connection: Connection, name: str) -> str:
    """A course that is run again next term has the same name."""
    stem = limits.name_from(name, "competition")[: limits.NAME_LENGTH - 4]
    choices = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(each for each in choices if not ladders.exists(connection, each))


def _baselines(
    connection: Connection, caller: Caller, names: Sequence[str], rules: Rules, old: StoredCompetition | None = None
) -> list[tuple[int, int | None]]:
    """One that is a baseline already stays as it is, unless it is named with another version."""
    found: dict[int, int | None] = {}
    kept = dict(old.baselines) if old else {}
    for name in names:
        bot = bots.find(connection, name.partition("@")[0], rules.setup.slug)
        if bot.id in found:
            raise Invalid(f"{bot.full_name} is listed twice among the baselines")
        is_kept = kept.get(bot.id) in bots.versions_named(connection, name, bot.game)
        found[bot.id] = kept[bot.id] if is_kept else _version_id(connection, caller, name, rules.setup)
    return list(found.items())


def _version_id(connection: Connection, caller: Caller, name: str, setup: Setup) -> int | None:
    version = challenges.version_named(connection, name, setup.slug, caller.account_id)
    if version.competition_id is not None:
        raise Invalid(f"{version.full_name} is a team's bot, and can't be a baseline")
    if version.role != Role.HOUSE and not version.bundle:
        raise Invalid(
            f"{version.full_name} dials in; a baseline is a house bot or an upload, so that it is always there"
        )
    return version.id if version.bundle else None
