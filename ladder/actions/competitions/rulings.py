"""What the staff decide: extensions, late uploads, disqualifications, and running the final again."""

from ladder import limits
from ladder.actions import tournaments as organising
from ladder.actions.access import Access, require
from ladder.actions.competitions import roles
from ladder.errors import Invalid, NotNow
from ladder.store.accounts.accounts import Caller
from ladder.store.competitions import competitions, submissions, teams
from ladder.store.competitions.competitions import CompetitionStatus
from ladder.store.db.database import Database
from ladder.store.tournaments import tournaments
from ladder.tournaments import times


def extend(database: Database, caller: Caller | None, competition_id: int, team: str, until: str) -> None:
    """`until` is a date and time as in the file. Late uploads that arrived by then now count."""
    with roles.writing_as_staff(database, caller, competition_id) as (connection, competition):
        rules = competition.rules
        if (deadline := times.read_moment(until, rules.timezone, "the extension")) < rules.deadline:
            raise Invalid(
                f"an extension can't end before the deadline, {times.in_words(rules.deadline, rules.timezone)}"
            )
        extended = teams.extend(connection, teams.find(connection, competition.id, team), deadline)
        submissions.move_deadline(connection, extended, deadline)


def accept(database: Database, caller: Caller | None, competition_id: int, team: str, version: int = 0) -> None:
    """Make a late upload the one that counts. With 0, the newest."""
    with roles.writing_as_staff(database, caller, competition_id) as (connection, competition):
        submissions.accept(connection, teams.find(connection, competition.id, team), version)


def disqualify(database: Database, caller: Caller | None, competition_id: int, team: str, reason: str) -> None:
    with roles.writing_as_staff(database, caller, competition_id) as (connection, competition):
        teams.disqualify(connection, teams.find(connection, competition.id, team), limits.clean_reason(reason))


def reinstate(database: Database, caller: Caller | None, competition_id: int, team: str) -> None:
    with roles.writing_as_staff(database, caller, competition_id) as (connection, competition):
        teams.disqualify(connection, teams.find(connection, competition.id, team), "")


def rerun(database: Database, caller: Caller | None, competition_id: int) -> None:
    """End the final if it is still on, and have it start again by itself.

    After its deadline a team can't change the version that counts, so each plays the same one, unless the staff have
    since accepted another or given an extension.
    """
    caller = require(caller, Access.OWNER)
    with roles.writing_as_staff(database, caller, competition_id) as (connection, competition):
        if competition.final_id is None:
            raise NotNow(f"the final of {competition.rules.name} has not begun; it starts by itself")
        if (final := tournaments.get(connection, competition.final_id)).status in tournaments.LIVE:
            organising.call_off(connection, final, caller)
        competitions.change(connection, competition, status=CompetitionStatus.OPEN)
