"""What happens when an event's time has come."""

from collections.abc import Mapping
from random import SystemRandom

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.errors import OverLimit
from ladder.rating.scale import CENTRE
from ladder.store.ratings import ladders, ratings
from ladder.store.tables.people import bots
from ladder.store.tables.tournaments import entrants, tournaments
from ladder.store.tournaments import events, organising
from ladder.store.tournaments.events import Event, EventStatus
from ladder.tournaments import times
from ladder.tournaments.definition import count_matches
from ladder.tournaments.formats.model import Format
from workers.roster import Player


def start_or_miss(connection: Connection, event: Event, roster: Mapping[int, Player], now: float) -> None:
    plan = event.plan
    is_late = now > event.starts_at + 60 * plan.lateness_minutes
    if not is_late and _last_one_is_running(connection, event):
        return
    if plan.all_comers:
        _enter_all_comers(connection, event, roster)
    entered = events.entrants_of(connection, event)
    if plan.schedule:
        # Of the starts that passed after a missed one, only the latest gets its chance.
        latest = times.latest_start(plan.schedule, plan.timezone, now) if is_late else 0
        following = latest if latest > event.starts_at else next(times.starts_after(plan.schedule, plan.timezone, now))
        organising.repeat(connection, event, following, list(entered) if is_late or not plan.open_entry else [])
    playing = [bot for bot, entrant in entered.items() if not entrant.withdrawn]
    if is_late:
        note = f"it could not start within {plan.lateness_minutes} minutes of its time"
        events.change(connection, event, status=EventStatus.MISSED, note=note, ended_at=now)
    elif refusal := _refusal(event, len(playing)):
        events.change(connection, event, status=EventStatus.CANCELLED, note=refusal, ended_at=now)
    else:
        _seed_and_freeze(connection, event, list(entered))
        events.change(connection, event, status=EventStatus.RUNNING, started_at=now)


def _last_one_is_running(connection: Connection, event: Event) -> bool:
    same_series = sa.func.coalesce(tournaments.c.series_id, tournaments.c.id) == event.series_id
    return bool(events.where(connection, tournaments.c.status == EventStatus.RUNNING, same_series))


def _enter_all_comers(connection: Connection, event: Event, roster: Mapping[int, Player]) -> None:
    plan, entered = event.plan, events.entrants_of(connection, event)
    online = [
        bot
        for bot, player in roster.items()
        if bot not in entered and (player.game == plan.setup.slug if player.house else player.ladder == plan.ladder)
    ]
    organising.add_entrants(connection, event.id, online)


def _refusal(event: Event, playing: int) -> str | None:
    try:
        count_matches(event.plan, playing)
    except OverLimit as error:
        return str(error)
    return "it had fewer than two entrants" if playing < 2 else None


def _seed_and_freeze(connection: Connection, event: Event, bot_ids: list[int]) -> None:
    """Seeds go by rating, with lots drawn between equals. A gauntlet's challenger stays first."""
    ladder = ladders.find(connection, event.plan.ladder)
    rated = {row.bot_id: row.fit.rating for row in ratings.standings_of(connection, ladder.id)}
    kept = int(event.plan.stages[0].format is Format.GAUNTLET)
    by_lot = SystemRandom().sample(bot_ids[kept:], len(bot_ids) - kept)
    seeded = bot_ids[:kept] + sorted(by_lot, key=lambda bot: -rated.get(bot, CENTRE))
    active = sa.select(bots.c.active_version_id).where(bots.c.id == entrants.c.bot_id).scalar_subquery()
    frozen = sa.update(entrants).where(entrants.c.tournament_id == event.id, entrants.c.bot_id == sa.bindparam("bot"))
    connection.execute(frozen.values(version_id=active), [{"bot": b, "seed": s} for s, b in enumerate(seeded, 1)])
