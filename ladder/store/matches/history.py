"""A bot's latest matches. Each query reads a stated number of them, however many are stored."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.store.matches import matches
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.records import Record
from ladder.store.matches.status import MatchKind
from ladder.store.tables import play

_SEAT, _MATCH = play.seats.c, play.matches.c
_RESULTS = (
    sa.select(_MATCH.id, _MATCH.rating_order, _SEAT.bot_id, _SEAT.version_id)
    .add_columns(_SEAT.rank, _SEAT.score, _SEAT.forfeit, _SEAT.elo)
    .join(play.seats)
    .order_by(_SEAT.seat)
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


def results(connection: Connection, bot_ids: Collection[int], ladder_id: int, limit: int) -> dict[int, list[Result]]:
    """By bot: its last results in this season, in the order in which they were rated."""
    latest = {bot_id: connection.scalars(_newest(bot_id, 0, ladder_id).limit(limit)).all() for bot_id in bot_ids}
    ids = set().union(*latest.values())
    wanted = _MATCH.id.in_(ids), _SEAT.match_id.in_(ids)
    tables, orders = defaultdict(list), {}
    for match_id, order, *placing in connection.execute(_RESULTS.where(*wanted)):
        if order is not None:  # it may have been voided since the query before
            tables[match_id].append(Placing(*placing))
            orders[match_id] = order
    return {
        bot_id: [
            Result(match_id, _own(tables[match_id], bot_id), tables[match_id])
            for match_id in sorted(orders.keys() & own_ids, key=orders.__getitem__)
        ]
        for bot_id, own_ids in latest.items()
    }


def matches_of(
    connection: Connection, bot_id: int, limit: int, before_id: int = 0, ladder_id: int | None = None
) -> list[StoredMatch]:
    """A page of a bot's matches, newest first: of every kind, or those that one season has rated."""
    seen = sa.select(matches.seen(connection)).where(_MATCH.id == _SEAT.match_id).scalar_subquery()
    ids = _newest(bot_id, before_id, ladder_id).where(seen)
    return matches.by_ids(connection, connection.scalars(ids.limit(limit)).all())


def latest_thinking(connection: Connection, bot_ids: Collection[int]) -> tuple[float | None, float]:
    """Of the newest match of any of these bots: when it ended, or None if it hasn't, and the seconds that they took."""
    newest = [_newest(bot_id, 0, None).limit(1).scalar_subquery() for bot_id in bot_ids]
    match_id = max(filter(None, connection.execute(sa.select(*newest)).one()), default=0)
    held = sa.select(_MATCH.ended_at, _MATCH.record, _SEAT.seat).join(play.seats)
    rows = connection.execute(held.where(_MATCH.id == match_id, _SEAT.bot_id.in_(bot_ids))).all()
    if not (rows and rows[0].record):
        return rows[0].ended_at if rows else 0, 0
    record, seats = Record.unpack(rows[0].record), {row.seat for row in rows}
    thought_ms = sum(ms for seat, ms in zip(record.seats, record.times_ms, strict=False) if seat in seats)
    return rows[0].ended_at, thought_ms / 1000


def _newest(bot_id: int, before_id: int, ladder_id: int | None) -> sa.Select[int]:
    """A match counts once, however many seats the bot held. Those against a person are left out."""
    if ladder_id is None:
        ids = matches.newest_ids(_SEAT.bot_id, _SEAT.match_id, bot_id, before_id)
        kind = sa.select(_MATCH.kind).where(_MATCH.id == _SEAT.match_id).correlate(play.seats).scalar_subquery()
        return ids.where(kind != MatchKind.CASUAL).group_by(_SEAT.bot_id, _SEAT.match_id)
    ids = matches.newest_ids(_SEAT.rated_on, _SEAT.match_id, ladder_id, before_id).where(_SEAT.bot_id == bot_id)
    return ids.group_by(_SEAT.rated_on, _SEAT.match_id)


def _own(table: list[Placing], bot_id: int) -> Placing:
    held = (placing for placing in table if placing.bot_id == bot_id)
    return min(held, key=lambda placing: (placing.forfeit is None, placing.rank))
