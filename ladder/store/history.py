"""A bot's latest matches. Each query reads a stated number of them, however many are stored."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.store import matches
from ladder.store.matches import LARGEST_ID, StoredMatch
from ladder.store.tables import play

_SEAT, _MATCH = play.seats.c, play.matches.c
_LATEST = (
    sa.select(_SEAT.match_id)
    .distinct()
    .where(_SEAT.bot_id == sa.bindparam("bot"), _SEAT.match_id <= sa.bindparam("up_to", type_=sa.BigInteger))
    .order_by(_SEAT.match_id.desc())
    .limit(sa.bindparam("limit"))
)
_WINDOW = _LATEST.where(_SEAT.rank.is_not(None)).subquery()
_RESULTS = (
    sa.select(
        _MATCH.id,
        _MATCH.ladder_id,
        _MATCH.rating_order,
        _SEAT["bot_id", "version_id", "rank", "score", "forfeit", "elo"],
    )
    .select_from(_WINDOW)
    .join(play.matches, _MATCH.id == _WINDOW.c.match_id)
    .join(play.seats, _SEAT.match_id == _WINDOW.c.match_id)
)


class Placing(NamedTuple):
    """How one seat fared."""

    bot_id: int
    version_id: int
    rank: int
    score: float
    forfeit: str | None
    elo: float


@dataclass(frozen=True, slots=True)
class Result:
    match_id: int
    #: Of a bot with several seats: one that forfeited, or else its best.
    own: Placing
    #: By seat.
    table: list[Placing]


def newest_match_id(connection: Connection, ladder_id: int) -> int:
    """Where the histories of a season end."""
    return connection.scalar(sa.select(sa.func.max(_MATCH.id)).where(_MATCH.ladder_id == ladder_id)) or 0


def results(connection: Connection, bot_id: int, ladder_id: int, up_to: int, limit: int) -> list[Result]:
    """Of a bot's last results up to a match, those that this ladder rated, in the order in which it did."""
    rows = connection.execute(_RESULTS.order_by(_SEAT.seat), {"bot": bot_id, "up_to": up_to, "limit": limit})
    tables = defaultdict(list)
    # Left to the database, this condition could tempt it to walk the ladder's matches instead of the bot's.
    for match_id, rated_on, order, *placing in rows:
        if rated_on == ladder_id and order is not None:
            tables[order, match_id].append(Placing(*placing))
    return [Result(match_id, _own(table, bot_id), table) for (_, match_id), table in sorted(tables.items())]


def matches_of(connection: Connection, bot_id: int, limit: int, before_id: int = 0) -> list[StoredMatch]:
    """A page of a bot's matches of every kind, newest first."""
    up_to = before_id - 1 if before_id else LARGEST_ID
    ids = connection.scalars(_LATEST, {"bot": bot_id, "up_to": up_to, "limit": limit}).all()
    return matches.where(connection, _MATCH.id.in_(ids), limit=limit, newest_first=True)


def _own(table: list[Placing], bot_id: int) -> Placing:
    held = (placing for placing in table if placing.bot_id == bot_id)
    return min(held, key=lambda placing: (placing.forfeit is None, placing.rank))
