"""Tournaments, which the routes call events."""

from collections.abc import Sequence

from fastapi import APIRouter

from dashboard.api.model import Page, page_of
from dashboard.api.parameters import TournamentId
from dashboard.visit import PAGE, Before, Limit, Visit
from ladder.read_models.tournaments import Summary, Tournament
from ladder.store.tournaments import tournaments
from ladder.store.tournaments.tournaments import StoredTournament, TournamentStatus

router = APIRouter(tags=["events"])


@router.get("/events")
def list_events(
    visit: Visit, status: TournamentStatus | None = None, limit: Limit = PAGE, before: Before = 0
) -> Page[Summary]:
    """Events, newest first."""
    return summary_page(tournaments.page(visit.connection, limit + 1, before, *filter(None, [status])), limit)


@router.get("/events/{event_id}")
def get_event(visit: Visit, event_id: TournamentId) -> Tournament:
    """An event, with its standings and every round drawn so far."""

    def read() -> Tournament:
        with visit.database.snapshot() as connection:
            return Tournament.read(connection, event_id)

    return visit.tournaments.get(tournaments.get(visit.connection, event_id).id, read)


def summary_page(stored: Sequence[StoredTournament], limit: int) -> Page[Summary]:
    return page_of([Summary.of(each) for each in stored], limit, lambda summary: summary.id)
