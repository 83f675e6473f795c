"""Starts tournaments when they are due, and moves them on."""

from collections.abc import Collection, Mapping

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.store.tables.tournaments import tournaments
from ladder.store.tournaments import events
from ladder.store.tournaments.events import EventStatus
from showring.errors import ShowringError
from workers.roster import Player
from workers.tournaments.rounds import RoundRunner
from workers.tournaments.starting import start_or_miss


def advance(connection: Connection, roster: Mapping[int, Player], referees: Collection[str], now: float) -> bool:
    """Needs the scheduling lock. Counts down `free` for the bots that it seats or holds. True if it queued any."""
    is_due = sa.and_(tournaments.c.status == EventStatus.SCHEDULED, tournaments.c.starts_at <= now)
    queued = False
    for event in events.where(connection, is_due | (tournaments.c.status == EventStatus.RUNNING)):
        try:
            _ = event.plan.setup.game
        except ShowringError as error:  # left to rise, it would stop every other event, and the ladders
            note = f"its game is no longer installed as it was: {error}"
            events.change(connection, event, status=EventStatus.CANCELLED, note=note, ended_at=now)
        if event.status is EventStatus.SCHEDULED:
            start_or_miss(connection, event, roster, now)
        if event.status is EventStatus.RUNNING:
            queued |= RoundRunner(connection, event, roster, now).carry_on(referees)
    return queued
