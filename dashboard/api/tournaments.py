"""Tournaments."""

from collections.abc import Sequence
from datetime import datetime

from fastapi import APIRouter

from dashboard.api.model import Model, Page, moment, page_of
from dashboard.visit import PAGE, Before, Limit, Visit
from ladder.store.db.database import Database
from ladder.store.tournaments import events, shown
from ladder.store.tournaments.events import EventStatus
from ladder.tournaments.formats.model import Bracket, Format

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


class EventStanding(Model):
    rank: int
    bot: str
    version: int | None
    """Frozen at the start."""
    seed: int
    stage: int
    """The last that it reached, from 0. Points, matches and tie-breaks are that stage's."""
    points: float
    matches: int
    byes: int
    tie_breaks: dict[str, float]
    """In the order in which they apply."""
    withdrawn: bool


class EventMatch(Model):
    id: int | None
    """Null until it is queued, and for a walkover."""
    status: str
    """A match's status, or waiting, walkover or unplayed."""
    players: list[str]
    ranks: list[int] | None
    absent: list[str]
    fillers: list[int]
    """The seats that house bots fill, for no points."""


class Pairing(Model):
    entrants: list[str]
    """One alone has a bye."""
    points: list[float]
    bracket: Bracket
    """Empty outside a knockout."""
    through: list[str]
    """In a knockout, those who won through."""
    matches: list[EventMatch]


class Round(Model):
    number: int
    stage: int
    format: Format
    pairings: list[Pairing]


class WholeEvent(Event):
    cooperative: bool
    matches_done: int
    matches_expected: int
    """An estimate until the event is over."""
    standings: list[EventStanding]
    rounds: list[Round]


@router.get("/events")
def list_events(
    visit: Visit, status: EventStatus | None = None, limit: Limit = PAGE, before: Before = 0
) -> Page[Event]:
    """Events, newest first."""
    return event_page(shown.page(visit.connection, limit + 1, before, status), limit)


@router.get("/events/{event_id}")
def get_event(visit: Visit, event_id: int) -> WholeEvent:
    """An event, with its standings and every round drawn so far."""
    return visit.events.get(event_id, lambda: _whole(visit.site.database, event_id))


def event_page(stored: Sequence[events.Event], limit: int) -> Page[Event]:
    return page_of([public(event) for event in stored], limit, lambda event: event.id)


def _whole(database: Database, event_id: int) -> WholeEvent:
    with database.snapshot() as connection:
        whole = shown.whole(connection, event_id)
    return WholeEvent(
        **dict(public(whole.event)),
        cooperative=whole.event.plan.setup.game.cooperative,
        matches_done=whole.matches_done,
        matches_expected=whole.matches_expected,
        standings=[EventStanding.model_validate(row) for row in whole.standings],
        rounds=[Round.model_validate(each) for each in whole.rounds],
    )


def public(event: events.Event) -> Event:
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
