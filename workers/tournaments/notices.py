"""Tells connected bots of the tournaments that concern them: once on each stream, and again when the news changes."""

import time
import zlib
from collections.abc import Mapping

import msgspec
import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.bus import NOTICES, Notice, Presence, newest_by_route_key
from ladder.store.accounts.accounts import Role
from ladder.store.tables.people import accounts, bots
from ladder.store.tables.tournaments import tournaments
from ladder.store.tournaments import events
from ladder.store.tournaments.events import Entrant, Event, EventStatus
from ladder.tournaments.times import in_words
from workers.context import Context


def announce(context: Context) -> None:
    with context.database.read() as connection:
        coming = events.where(connection, tournaments.c.status.in_([EventStatus.SCHEDULED, EventStatus.RUNNING]))
    if not coming:
        return
    present = newest_by_route_key(context.bus.presence())
    streams = {stream.bot_id: stream for route_key, stream in present.items() if route_key.startswith("bot:")}
    for event in coming:
        this = tournaments.c.id == event.id
        with context.database.read() as connection:
            news = _news(connection, event, streams)
            before = connection.execute(sa.select(tournaments.c.told).where(this)).scalar_one()
        told = {str(bot): zlib.crc32(f"{streams[bot].session} {text}".encode()) for bot, text in news.items()}
        if untold := [bot for bot in news if told[str(bot)] != before.get(str(bot))]:
            for text in {news[bot] for bot in untold}:
                notice = Notice([bot for bot in untold if news[bot] == text], text)
                context.bus.publish(NOTICES, msgspec.msgpack.encode(notice))
            with context.database.write_once() as connection:
                connection.execute(sa.update(tournaments).where(this).values(told=told))


def _news(connection: Connection, event: Event, streams: Mapping[int, Presence]) -> dict[int, str]:
    entered, plan = events.entrants_of(connection, event), event.plan
    title = f'tournament {event.id}, "{plan.name}",'
    guests = sa.select(bots.c.id).join(accounts).where(bots.c.game == plan.setup.slug, accounts.c.role != Role.HOUSE)
    start, deadline = (in_words(moment, plan.timezone) for moment in (event.starts_at, event.entry_closes_at))
    is_open = plan.open_entry and time.time() < event.entry_closes_at
    news = {}
    for bot in streams.keys() & connection.scalars(guests):
        if bot not in entered:
            if is_open:
                news[bot] = (
                    f"{title} starts on {start}; enter by {deadline} with `showring tournament enter {event.id} BOT`"
                )
        elif event.status is EventStatus.SCHEDULED:
            news[bot] = f"{title} starts on {start}, and this bot is entered: keep it connected"
        elif not entered[bot].withdrawn:
            news[bot] = f"{title} {_under_way(event, entered[bot], streams[bot])}"
    return news


def _under_way(event: Event, entrant: Entrant, stream: Presence) -> str:
    if entrant.hosted or stream.version_id == entrant.version_id:
        return f"is under way; follow it with `showring tournament show {event.id} --watch`"
    if entrant.version is None:
        return "began when this bot had no version, so it loses its matches there by walkover"
    return (
        f'froze this bot at version {entrant.version} ("{entrant.label}"), but another version has connected;'
        f" connect version {entrant.version} again, or it loses its matches there by walkover"
    )
