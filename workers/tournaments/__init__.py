"""Starts tournaments when they are due, and moves them on."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection

from ladder.isolation import isolated
from ladder.store.accounts.players import Player
from ladder.store.tournaments import tournaments
from ladder.store.tournaments.tournaments import TournamentStatus
from workers.tournaments.rounds import RoundRunner
from workers.tournaments.starting import start_or_miss


def advance(
    connection: Connection, game: str, roster: Mapping[int, Player], referees: Collection[str], now: float
) -> bool:
    """Needs the game's lock. Counts down `free` for the bots that it seats or holds. True if it queued any."""
    queued = False
    for tournament in tournaments.due_or_running(connection, game, now):
        with isolated("tournament", tournament.id, connection):
            if note := tournament.plan.setup.problem:
                tournaments.change(connection, tournament, status=TournamentStatus.CANCELLED, note=note, ended_at=now)
            if tournament.status is TournamentStatus.SCHEDULED:
                start_or_miss(connection, tournament, roster, now)
            if tournament.status is TournamentStatus.RUNNING:
                queued |= RoundRunner(connection, tournament, roster, now).carry_on(referees)
    return queued
