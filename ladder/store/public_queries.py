"""What the public is shown of bots and matches. No query here grows with the number of stored matches."""

from collections.abc import Collection
from enum import StrEnum
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection, Row

from ladder.errors import NotFound
from ladder.store.accounts import bots
from ladder.store.accounts.bots import FULL_NAME
from ladder.store.matches import matches, setups
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.status import UNLISTED, Status
from ladder.store.sight import visible
from ladder.store.tables import people, play
from ladder.store.tables.ratings import standings, version_ratings
from showring.errors import printable

_BOT, _VERSION, _MATCH = people.bots.c, people.versions.c, play.matches.c


class Availability(StrEnum):
    ONLINE = "online"
    HOSTED = "hosted"
    PAUSED = "paused"
    OFFLINE = "offline"


class Member(NamedTuple):
    """A bot that is ready to play."""

    name: str
    ladder: str
    availability: Availability


def available(connection: Connection, connected: Collection[int]) -> dict[int, Member]:
    """By id, the bots that are connected or hosted, and not paused."""
    hosted = _VERSION.bundle.is_not(None)
    query = (
        sa.select(_BOT.id, FULL_NAME, _BOT.ladder, hosted)
        .select_from(people.bots)
        .join(people.accounts)
        .join(people.versions, _VERSION.id == _BOT.active_version_id)
        .where(_BOT.id.in_(connected) | hosted, _BOT.paused_reason.is_(None), ~people.accounts.c.banned)
        .where(visible(connection, _BOT.competition_id))
    )
    return {
        bot_id: Member(name, ladder, Availability.HOSTED if is_hosted else Availability.ONLINE)
        for bot_id, name, ladder, is_hosted in connection.execute(query.order_by(FULL_NAME))
    }


def paused(connection: Connection, bot_ids: Collection[int]) -> set[int]:
    return set(connection.scalars(sa.select(_BOT.id).where(_BOT.id.in_(bot_ids), _BOT.paused_reason.is_not(None))))


def find_bot(connection: Connection, full_name: str, game: str) -> Row[Any]:
    bot = bots.find(connection, full_name, game)
    if not connection.scalar(sa.select(bots.IS_LISTED).where(people.accounts.c.id == bot.account_id)):
        raise NotFound(f"{bot.full_name} is no longer on this server")
    return bot


def names(connection: Connection, bot_ids: Collection[int]) -> dict[int, str]:
    query = sa.select(_BOT.id, FULL_NAME).join(people.accounts).where(_BOT.id.in_(bot_ids))
    return dict(connection.execute(query).all())


def rated_bots(connection: Connection, ladder_id: int) -> set[int]:
    return set(connection.scalars(sa.select(standings.c.bot_id).where(standings.c.ladder_id == ladder_id)))


def ladders_of(connection: Connection, bot_id: int) -> list[int]:
    """The ladders and seasons on which a bot has a rating."""
    return list(connection.scalars(sa.select(standings.c.ladder_id).where(standings.c.bot_id == bot_id)))


def version_numbers(connection: Connection, bot_id: int) -> dict[int, int]:
    return dict(connection.execute(sa.select(_VERSION.id, _VERSION.number).where(_VERSION.bot_id == bot_id)).all())


def versions(connection: Connection, bot_id: int, ladder_id: int, limit: int, offset: int) -> list[Row[Any]]:
    """A page of a bot's versions, newest first, each with its fit on this ladder if it has one."""
    fitted = (version_ratings.c.version_id == _VERSION.id) & (version_ratings.c.ladder_id == ladder_id)
    fit = version_ratings.c
    query = sa.select(people.versions, fit.rating, fit.interval, fit.matches).outerjoin(version_ratings, fitted)
    page = query.where(_VERSION.bot_id == bot_id).order_by(_VERSION.number.desc()).limit(limit).offset(offset)
    return list(connection.execute(page))


def bots_named(connection: Connection, part: str, game: str | None, limit: int, offset: int) -> list[Row[Any]]:
    """A page of the bots whose "owner/name" contains these letters, in order of name."""
    wanted = FULL_NAME.contains(printable(part).strip().lower(), autoescape=True), bots.IS_LISTED
    query = sa.select(_BOT.id, FULL_NAME, _BOT.game, _BOT.ladder).join(people.accounts).where(*wanted)
    query = query.where(visible(connection, _BOT.competition_id))
    query = query.where(_BOT.game == game) if game else query
    return list(connection.execute(query.order_by(FULL_NAME, _BOT.game).limit(limit).offset(offset)))


def running(connection: Connection, ladder_id: int | None, game: str | None, limit: int) -> list[StoredMatch]:
    """Matches under way, the oldest first, so that each keeps its place on a screen until it ends."""
    under_way = sa.select(_MATCH.id, _MATCH.ladder_id, _MATCH.kind, _MATCH.setup_id)
    rows = connection.execute(under_way.where(_MATCH.status == Status.RUNNING, matches.seen(connection))).all()
    known = setups.by_id(connection)
    ids = [
        row.id
        for row in rows
        if row.kind not in UNLISTED and ladder_id in (None, row.ladder_id) and game in (None, known[row.setup_id].slug)
    ]
    return matches.where(connection, _MATCH.id.in_(sorted(ids)[:limit]))


def ended(
    connection: Connection, limit: int, before_id: int = 0, *, ladder_id: int | None = None, game: str | None = None
) -> list[StoredMatch]:
    """A page of the matches that are finished or void, newest first: of a ladder's season, else of a game, else all."""
    if ladder_id is not None:
        lists = [matches.newest_ids(_MATCH.ladder_id, _MATCH.id, ladder_id, before_id)]
    elif game is not None:
        own = [setup_id for setup_id, setup in setups.by_id(connection).items() if setup.slug == game]
        lists = [matches.newest_ids(_MATCH.setup_id, _MATCH.id, setup_id, before_id) for setup_id in own]
    else:
        lists = [sa.select(_MATCH.id).where(_MATCH.id < (before_id or matches.LARGEST_ID)).order_by(_MATCH.id.desc())]
    shown = _MATCH.ended_at.is_not(None), _MATCH.kind.not_in(UNLISTED), matches.seen(connection)
    ids = [match_id for newest in lists for match_id in connection.scalars(newest.where(*shown).limit(limit))]
    return matches.by_ids(connection, sorted(ids)[-limit:])
