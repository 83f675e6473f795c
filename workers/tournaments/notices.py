"""Tells connected bots of the tournaments that concern them: once on each stream, and again when the news changes."""

import zlib
from collections.abc import Mapping

import msgspec
from sqlalchemy import Connection

from ladder import clock
from ladder.bus import NOTICES, Notice, Presence, newest_by_route_key
from ladder.isolation import isolated
from ladder.store.accounts import bots
from ladder.store.accounts.accounts import Role
from ladder.store.ratings import ladders
from ladder.store.tournaments import entrants, tournaments
from ladder.store.tournaments.entrants import Entrant
from ladder.store.tournaments.tournaments import StoredTournament, TournamentStatus
from ladder.tournaments.times import in_words
from workers.context import Context


def announce(context: Context) -> None:
    with context.database.read() as connection:
        coming = tournaments.with_status(connection, TournamentStatus.SCHEDULED, TournamentStatus.RUNNING)
        if not coming:
            return
        games = {tournament.plan.setup.slug for tournament in coming}
        lobbies = [ladder.name for ladder in ladders.current(connection) if ladder.setup.slug in games]
    present = newest_by_route_key(context.bus.presence(lobbies))
    streams = {stream.bot_id: stream for route_key, stream in present.items() if route_key.startswith("bot:")}
    for tournament in coming:
        with isolated("tournament", tournament.id):
            _announce(context, tournament, streams)


def _announce(context: Context, tournament: StoredTournament, streams: Mapping[int, Presence]) -> None:
    with context.database.read() as connection:
        news, before = _news(connection, tournament, streams), tournaments.told(connection, tournament)
    told = {str(bot): zlib.crc32(f"{streams[bot].session} {text}".encode()) for bot, text in news.items()}
    if untold := [bot for bot in news if told[str(bot)] != before.get(str(bot))]:
        for text in {news[bot] for bot in untold}:
            notice = Notice([bot for bot in untold if news[bot] == text], text)
            context.bus.publish(NOTICES, msgspec.msgpack.encode(notice))
        with context.database.write_once() as connection:
            tournaments.set_told(connection, tournament, told)


def _news(connection: Connection, tournament: StoredTournament, streams: Mapping[int, Presence]) -> dict[int, str]:
    entered, plan = entrants.of(connection, tournament), tournament.plan
    title = f'tournament {tournament.id}, "{plan.name}",'
    known = [
        bot for bot in bots.of_game(connection, plan.setup.slug) if bot.competition_id == tournament.competition_id
    ]
    guests = {bot.id for bot in known if not (bot.banned or bot.role == Role.HOUSE)}
    start, deadline = (in_words(moment, plan.timezone) for moment in (tournament.starts_at, tournament.entry_closes_at))
    is_open = plan.open_entry and clock.now() < tournament.entry_closes_at
    news = {}
    for bot in streams.keys() & guests:
        if bot not in entered:
            if is_open:
                command = f"showring tournament enter {tournament.id} BOT"
                news[bot] = f"{title} starts on {start}; enter by {deadline} with `{command}`"
        elif tournament.status is TournamentStatus.SCHEDULED:
            news[bot] = f"{title} starts on {start}, and this bot is entered: keep it connected"
        elif not entered[bot].withdrawn:
            news[bot] = f"{title} {_under_way(tournament, entered[bot], streams[bot])}"
    return news


def _under_way(tournament: StoredTournament, entrant: Entrant, stream: Presence) -> str:
    if entrant.hosted or stream.version_id == entrant.version_id:
        return f"is under way; follow it with `showring tournament show {tournament.id} --watch`"
    if entrant.version is None:
        return "began when this bot had no version, so it loses its matches there by walkover"
    return (
        f'froze this bot at version {entrant.version} ("{entrant.label}"), but another version has connected;'
        f" connect version {entrant.version} again, or it loses its matches there by walkover"
    )
