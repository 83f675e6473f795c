"""Tournaments."""

from datetime import datetime

from fastapi import APIRouter

from dashboard.api.model import Model, Page, moment, page_of
from dashboard.visit import PAGE, Before, Limit, Visit
from ladder.formats.model import Format
from ladder.store import events, tournaments
from ladder.store.events import EventStatus

router = APIRouter(tags=["events"])


class Event(Model):
    id: int
    name: str
    organiser: str
    game: str
    stages: list[Format]
    """One format, or a qualifier's and a final's."""
    status: EventStatus
    note: str
    open_entry: bool
    rated: bool
    schedule: str
    """A cron expression, if it repeats."""
    timezone: str
    round: int
    starts_at: datetime
    ended_at: datetime | None


class WholeEvent(Event):
    cooperative: bool
    matches_done: int
    matches_expected: int
    """An estimate until the event is over."""
    standings: list[tournaments.Standing]
    rounds: list[tournaments.Round]


@router.get("/events")
def list_events(
    visit: Visit, status: EventStatus | None = None, limit: Limit = PAGE, before: Before = 0
) -> Page[Event]:
    """Events, newest first."""
    found = tournaments.page(visit.connection, limit + 1, before, status)
    return page_of([_event(event) for event in found], limit, lambda event: event.id)


@router.get("/events/{event_id}")
def get_event(visit: Visit, event_id: int) -> WholeEvent:
    """An event, with its standings and every round drawn so far."""
    whole = visit.events.get(event_id)
    return WholeEvent(
        **dict(_event(whole.event)),
        cooperative=whole.event.plan.setup.game.cooperative,
        matches_done=whole.matches_done,
        matches_expected=whole.matches_expected,
        standings=whole.standings,
        rounds=whole.rounds,
    )


def _event(event: events.Event) -> Event:
    plan = event.plan
    return Event(
        id=event.id,
        name=plan.name,
        organiser=event.organiser,
        game=plan.setup.slug,
        stages=[stage.format for stage in plan.stages],
        status=event.status,
        note=event.note,
        open_entry=plan.open_entry,
        rated=plan.rated,
        schedule=plan.schedule,
        timezone=plan.timezone,
        round=event.round,
        starts_at=moment(event.starts_at),
        ended_at=moment(event.ended_at) if event.ended_at else None,
    )
