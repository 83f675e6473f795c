"""A ladder's matches in bulk, in the order in which they were rated."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.store.db.id_lists import among
from ladder.store.matches import matches as stored
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.records import Record
from ladder.store.matches.status import DECIDED, UNLISTED
from ladder.store.tables.play import matches, seats
from ladder.store.tables.ratings import version_ratings


class Rated(NamedTuple):
    order: int
    match: StoredMatch
    record: Record
    #: By seat, the version's place in the latest fit.
    ratings: list[float]


def rated_within(
    connection: Connection, ladder_id: int, orders: range, versions: Collection[int] | None, min_rating: float | None
) -> Iterator[Rated]:
    """Those with a seat that passes both filters."""
    on_ladder = version_ratings.c.ladder_id == ladder_id
    wanted = sa.exists().where(seats.c.match_id == matches.c.id)
    if versions is not None:
        wanted = wanted.where(among(seats.c.version_id, versions))
    if min_rating is not None:
        strong = sa.select(version_ratings.c.version_id).where(on_ladder, version_ratings.c.rating >= min_rating)
        wanted = wanted.where(seats.c.version_id.in_(strong))
    within = matches.c.ladder_id == ladder_id, matches.c.rating_order.between(orders.start, orders.stop - 1)
    query = sa.select(matches.c.id, matches.c.rating_order, matches.c.record).where(*within, wanted)
    rows = connection.execute(query.order_by(matches.c.rating_order)).all()
    ids = among(matches.c.id, [row.id for row in rows])
    by_id = {match.id: match for match in stored.where(connection, ids, limit=None)}
    seated = {seat.version_id for match in by_id.values() for seat in match.seats}
    fits = sa.select(version_ratings.c.version_id, version_ratings.c.rating).where(on_ladder)
    ratings = dict(connection.execute(fits.where(among(version_ratings.c.version_id, seated))).all())
    for match_id, order, record in rows:
        match = by_id[match_id]
        yield Rated(order, match, Record.unpack(record), [ratings[seat.version_id] for seat in match.seats])


def of_competition(
    connection: Connection, competition_id: int, after: int, limit: int
) -> list[tuple[StoredMatch, Record]]:
    """A page of its finished matches but for the unlisted kinds, in order of id."""
    own = matches.c.competition_id == competition_id, matches.c.status.in_(DECIDED), matches.c.kind.not_in(UNLISTED)
    page = stored.where(connection, *own, matches.c.id > after, limit=limit)
    ids = among(matches.c.id, [match.id for match in page])
    records = dict(connection.execute(sa.select(matches.c.id, matches.c.record).where(ids)).all())
    return [(match, Record.unpack(records[match.id])) for match in page]
