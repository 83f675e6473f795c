"""Decided matches, as the ratings read them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.store.db.id_lists import among
from ladder.store.matches.status import Status
from ladder.store.tables.play import matches, seats

IDS_A_QUERY = 5_000
#: In place of a ladder's id, for the matches that no ladder rates.
NO_LADDER = 0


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
# Hidden from its index, the ladder can't tempt the database to walk all of its matches.
_LADDER = sa.func.coalesce(matches.c.ladder_id, sa.literal_column(str(NO_LADDER)))
_WITH_UNRATED = sa.select(_LADDER).where(matches.c.status == Status.PLAYED).distinct()
_UNRATED = (
    sa.select(matches.c.id)
    .where(matches.c.status == Status.PLAYED, sa.bindparam("ladder") == _LADDER)
    .order_by(matches.c.ended_at, matches.c.id)
    .limit(sa.bindparam("most"))
)
_BY_IDS = (
    sa.select(*_OF_MATCH, *_OF_SEAT)
    .join(seats)
    .where(among(matches.c.id), among(seats.c.match_id))
    .order_by(matches.c.id, seats.c.seat)
)


def ladders_with_unrated(connection: Connection) -> list[int]:
    return list(connection.scalars(_WITH_UNRATED))


def unrated(connection: Connection, ladder_id: int, limit: int) -> list[Decided]:
    """A ladder's matches that wait for the rating task, in the order in which they ended."""
    return _by_ids(connection, connection.scalars(_UNRATED, {"ladder": ladder_id, "most": limit}).all())


def rated(connection: Connection, ladder_id: int, after: int = 0) -> Iterator[Decided]:
    """A ladder's results in the order in which they were rated, from one place in it on. They are read in batches."""
    counted = sa.select(matches.c.id).where(matches.c.ladder_id == ladder_id, matches.c.status == Status.FINISHED)
    if after:
        counted = counted.where(matches.c.rating_order > after)
    ids = connection.scalars(counted.order_by(matches.c.rating_order)).all()
    for first in range(0, len(ids), IDS_A_QUERY):
        yield from _by_ids(connection, ids[first : first + IDS_A_QUERY])


def _by_ids(connection: Connection, ids: Sequence[int]) -> list[Decided]:
    if not ids:
        return []
    found = {}
    for match_id, group in groupby(connection.execute(_BY_IDS, {"ids": ids}).all(), itemgetter(0)):
        columns = list(zip(*group, strict=True))
        found[match_id] = Decided._make(
            [*(column[0] for column in columns[: len(_OF_MATCH)]), *columns[len(_OF_MATCH) :]]
        )
    return [found[match_id] for match_id in ids if match_id in found]
