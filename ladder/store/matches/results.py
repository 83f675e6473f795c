"""Decided matches, as the ratings read them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.store.db.database import among
from ladder.store.matches.status import Status
from ladder.store.tables.play import matches, seats

IDS_A_QUERY = 5_000


class Decided(NamedTuple):
    """The tuples go by seat."""

    id: int
    ladder_id: int | None
    setup_id: int
    rating_order: int | None
    elo_k: float | None
    bots: tuple[int, ...]
    versions: tuple[int, ...]
    ranks: tuple[int, ...]
    scores: tuple[float, ...]
    forfeits: tuple[str | None, ...]
    elos: tuple[float | None, ...]


_OF_MATCH = (matches.c.id, matches.c.ladder_id, matches.c.setup_id, matches.c.rating_order, matches.c.elo_k)
_OF_SEAT = (seats.c.bot_id, seats.c.version_id, seats.c.rank, seats.c.score, seats.c.forfeit, seats.c.elo)


def ladders_with_unrated(connection: Connection) -> list[int | None]:
    """None stands for the matches that no ladder rates."""
    return list(connection.scalars(sa.select(matches.c.ladder_id).where(matches.c.status == Status.PLAYED).distinct()))


def unrated(connection: Connection, ladder_id: int | None, limit: int) -> list[Decided]:
    """A ladder's matches that wait for the rating task, in the order in which they ended."""
    # Hidden from its index, this condition can't tempt the database to walk all of the ladder's matches.
    own = sa.func.coalesce(matches.c.ladder_id, 0) == (ladder_id or 0)
    waiting = sa.select(matches.c.id).where(matches.c.status == Status.PLAYED, own)
    return _by_ids(
        connection, connection.scalars(waiting.order_by(matches.c.ended_at, matches.c.id).limit(limit)).all()
    )


def rated(connection: Connection, ladder_id: int) -> Iterator[Decided]:
    """A ladder's results in the order in which they were rated, read a batch at a time."""
    counted = sa.select(matches.c.id).where(matches.c.ladder_id == ladder_id, matches.c.status == Status.FINISHED)
    ids = connection.scalars(counted.order_by(matches.c.rating_order)).all()
    for first in range(0, len(ids), IDS_A_QUERY):
        yield from _by_ids(connection, ids[first : first + IDS_A_QUERY])


def _by_ids(connection: Connection, ids: Sequence[int]) -> list[Decided]:
    if not ids:
        return []
    wanted = (among(connection, column, ids) for column in (matches.c.id, seats.c.match_id))
    query = sa.select(*_OF_MATCH, *_OF_SEAT).join(seats).where(*wanted)
    found = {}
    for match_id, group in groupby(connection.execute(query.order_by(matches.c.id, seats.c.seat)).all(), itemgetter(0)):
        columns = list(zip(*group, strict=True))
        found[match_id] = Decided._make(
            [*(column[0] for column in columns[: len(_OF_MATCH)]), *columns[len(_OF_MATCH) :]]
        )
    return [found[match_id] for match_id in ids if match_id in found]
