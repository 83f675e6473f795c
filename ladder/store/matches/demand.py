"""Where matchmaking has work to do, as far as the database knows."""

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.store.competitions import competitions
from ladder.store.matches.matches import StoredMatch, where
from ladder.store.matches.status import MatchKind, Status
from ladder.store.tables.hosting import challenges
from ladder.store.tables.people import bots, versions
from ladder.store.tables.play import ladders, matches, setups
from ladder.store.tournaments import tournaments

_QUEUED = matches.c.status == Status.QUEUED
_IS_FOR_AN_EVENT = sa.or_(
    *(matches.c.kind == kind for kind in (MatchKind.TOURNAMENT, MatchKind.BASELINE, MatchKind.CHALLENGE))
)
# Hidden from their indexes by "+ 0", these joins can't tempt the database to walk all of a ladder's matches.
_ON_LADDER, _OF_SETUP = ladders.c.id == matches.c.ladder_id + 0, setups.c.id == matches.c.setup_id + 0
_OPEN_LADDERS = sa.select(ladders.c.name, setups.c.slug).join(setups).where(ladders.c.closed_at.is_(None))
_HAS_EVENTS = setups.c.slug.in_(
    sa.union(
        sa.select(tournaments.GAME).where(tournaments.is_due_or_running(sa.bindparam("now"))),
        sa.select(competitions.GAME).where(competitions.is_past_every_deadline(sa.bindparam("now"))),
        sa.select(setups.c.slug).join(challenges).where(challenges.c.waiting).correlate(None),
        sa.select(setups.c.slug).join(matches, _OF_SETUP).where(_QUEUED, _IS_FOR_AN_EVENT).correlate(None),
    )
)
_WANTING = sa.union(
    sa.select(bots.c.ladder)
    .join(versions, versions.c.id == bots.c.active_version_id)
    .where(versions.c.bundle.is_not(None)),
    sa.select(ladders.c.name).join(matches, _ON_LADDER).where(_QUEUED),
    _OPEN_LADDERS.with_only_columns(sa.func.min(ladders.c.name)).where(_HAS_EVENTS).group_by(setups.c.slug),
)
_GAME_OF = _OPEN_LADDERS.with_only_columns(setups.c.slug, _HAS_EVENTS).where(ladders.c.name == sa.bindparam("name"))
_LONG_QUEUED = sa.select(matches.c.id).where(_QUEUED, matches.c.created_at < sa.bindparam("moment"))
_QUEUED_FOR_LADDER = _LONG_QUEUED.join(ladders, _ON_LADDER).where(
    ladders.c.name == sa.bindparam("name"), matches.c.kind == MatchKind.LADDER
)
_QUEUED_FOR_GAME = _LONG_QUEUED.join(setups, _OF_SETUP).where(
    setups.c.slug == sa.bindparam("name"), _IS_FOR_AN_EVENT | (matches.c.kind == MatchKind.LADDER)
)


def ladders_wanting(connection: Connection, now: float) -> set[str]:
    """Those with hosted bots or queued matches, and one of each game that has an event or a challenge to play."""
    return set(connection.scalars(_WANTING, {"now": now}))


def game_of(connection: Connection, ladder: str, now: float) -> tuple[str, bool] | None:
    """A ladder's game, and whether that has an event or a challenge to play. None if there is no such ladder."""
    row = connection.execute(_GAME_OF, {"name": ladder, "now": now}).first()
    return (row[0], bool(row[1])) if row else None


def still_queued(connection: Connection, moment: float, game: str, ladder: str | None) -> list[StoredMatch]:
    """Since before a moment: a ladder's own matches, or with no ladder, all that matchmaking has made for a game."""
    query = _QUEUED_FOR_LADDER if ladder else _QUEUED_FOR_GAME
    ids = connection.scalars(query, {"moment": moment, "name": ladder or game}).all()
    return where(connection, matches.c.id.in_(ids)) if ids else []
