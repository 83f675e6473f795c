"""Starts each competition's final when it is due, plays its teams against the baselines, and then finishes it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection

from ladder.isolation import isolated
from ladder.store.accounts import players
from ladder.store.accounts.players import Player
from ladder.store.competitions import baselines, competitions
from ladder.store.competitions.competitions import CompetitionStatus, StoredCompetition
from ladder.store.ratings import ladders, ratings
from ladder.store.tournaments import entrants, tournaments
from workers.competitions import final
from workers.competitions.baseline_matches import BaselineMatches, as_house_bots


def start_finals(connection: Connection, game: str, roster: dict[int, Player], now: float) -> None:
    """Needs the game's lock. The roster gains each final's entrants, since even a paused bot plays its final."""
    for competition in competitions.unfinished(connection, game):
        with isolated("competition", competition.id, connection):
            if competition.status is CompetitionStatus.OPEN and final.is_due(connection, competition, now):
                final.start(connection, competition, now)
            if competition.status is CompetitionStatus.FINAL:
                players.include(connection, roster, entrants.versions_in(connection, competition.final_id).values())


@contextmanager
def practising(
    connection: Connection, competition_id: int, teams: Sequence[Player], roster: dict[int, Player]
) -> Iterator[list[Player]]:
    """Who waits for a match on a competition's ladder. Practice ends as the final begins, so that the grades settle."""
    competition = competitions.get(connection, competition_id)
    with as_house_bots(connection, competition, roster) as stand_ins:
        yield [*teams, *stand_ins] if competition.status is CompetitionStatus.OPEN else []


def advance(connection: Connection, game: str, roster: dict[int, Player]) -> bool:
    """Needs the game's lock. Counts down `free` for the bots that it seats. True if it queued any."""
    queued = False
    for competition in competitions.unfinished(connection, game):
        if competition.status is CompetitionStatus.FINAL:
            with isolated("competition", competition.id, connection):
                owed = BaselineMatches(connection, competition)
                queued |= owed.queue(roster)
                if not owed and _is_settled(connection, competition):
                    competitions.change(connection, competition, status=CompetitionStatus.FINISHED)
    return queued


def _is_settled(connection: Connection, competition: StoredCompetition) -> bool:
    """Whether the grades have stopped changing."""
    return (
        tournaments.get(connection, competition.final_id or 0).status not in tournaments.LIVE
        and not baselines.any_unsettled(connection, competition)
        and ratings.is_fitted(connection, ladders.find(connection, competition.rules.ladder).id)
    )
