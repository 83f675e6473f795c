"""What a competition asks of its teams' uploads."""

from typing import Any

from sqlalchemy import Connection, Row

from ladder import clock
from ladder.errors import Denied, NotNow, OverLimit
from ladder.read_models.competitions import uploads_left
from ladder.store.competitions import competitions, submissions, teams
from ladder.tournaments import times
from showring.words import counted


def check_upload(connection: Connection, bot: Row[Any], arrived_at: float) -> bool:
    """Raises unless the bot's team may upload. Returns whether the upload is late."""
    if bot.competition_id is None:
        return False
    competition, team = competitions.hold(connection, bot.competition_id), teams.get(connection, bot.account_id)
    rules = competition.rules
    if team.disqualified:
        raise Denied(f"{team.name} is disqualified from {rules.name}: {team.disqualified}")
    if uploads_left(competition, submissions.of_team(connection, team), arrived_at) == 0:
        tomorrow = times.in_words(times.midnight(arrived_at, rules.timezone, days_on=1), rules.timezone)
        raise OverLimit(
            f"{team.name} has had its {counted(rules.submissions_per_day, 'upload')} for today;"
            f" the next is allowed from {tomorrow}"
        )
    return arrived_at > team.deadline(competition)


def check_change(connection: Connection, bot: Row[Any]) -> None:
    """Raises if the bot is a team's whose deadline has passed, since the version that counts is settled then."""
    if bot.competition_id is not None:
        competition = competitions.hold(connection, bot.competition_id)
        if clock.now() > (deadline := teams.get(connection, bot.account_id).deadline(competition)):
            passed = times.in_words(deadline, competition.rules.timezone)
            raise NotNow(f"the deadline passed on {passed}, so the versions of {bot.full_name} stay as they are")


def counting_version(connection: Connection, bot: Row[Any]) -> int | None:
    """Its id, if the bot is a team's."""
    if bot.competition_id is None:
        return None
    counts = submissions.counting(submissions.of_team(connection, teams.get(connection, bot.account_id)))
    return counts.id if counts else None


def needed_versions(connection: Connection, bot: Row[Any]) -> dict[int, str]:
    """By id, why a competition can't spare a version's files. A team that retires its bot may give them all up."""
    if bot.active_version_id and (counts := counting_version(connection, bot)):
        return {counts: "is the one that counts"}
    # The owner of a baseline may not be one who can see its competition.
    return dict.fromkeys(competitions.baseline_versions(connection), "is a competition's baseline")
