"""A competition's final: a tournament of the versions that count."""

from sqlalchemy import Connection

from ladder.store.competitions import competitions, submissions, teams
from ladder.store.competitions.competitions import CompetitionStatus, StoredCompetition
from ladder.store.tournaments import entrants, tournaments
from ladder.store.tournaments.entrants import Entry

#: An upload that arrived in time may wait this long behind others to be stored. Their trials then hold the final back.
STORING_SECONDS = 10


def is_due(connection: Connection, competition: StoredCompetition, now: float) -> bool:
    has_closed = competitions.has_closed(connection, competition.id, now - STORING_SECONDS)
    return has_closed and not submissions.any_on_trial(connection, competition.id)


def start(connection: Connection, competition: StoredCompetition, now: float) -> None:
    """A final that is run again keeps the order of its seeds."""
    listed = [team for team in teams.of(connection, competition.id) if not team.disqualified]
    submitted, seeded = submissions.of(connection, listed), entrants.versions_in(connection, competition.final_id)
    counting = {team.bot_id: version.id for team in listed if (version := submissions.counting(submitted[team.id]))}
    entries = [Entry(bot, counting[bot], bot in seeded) for bot in seeded | counting if bot in counting]
    plan = competition.rules.final
    final_id = tournaments.create(connection, competition.account_id, plan, now)
    entrants.add(connection, final_id, entries)
    competitions.change(connection, competition, status=CompetitionStatus.FINAL, final_id=final_id)
