"""A page of a ladder's export."""

import gzip
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import msgspec
from sqlalchemy import Connection

from ladder.errors import OverLimit
from ladder.store.accounts import bots
from ladder.store.matches import exports, matches
from ladder.store.ratings import ladders
from ladder.store.ratings.ladders import Ladder
from showring.exports import ExportedMatch

#: A page looks at this many matches, so that a call is short however few of them pass the filters.
MATCHES_A_PAGE = 500
#: It ends sooner once its lines have come to this.
BYTES_A_PAGE = 4 << 20
MOST_BOTS = 100
_COMPRESSION = 4


@dataclass(frozen=True, slots=True)
class ExportPage:
    season: int
    lines_gzip: bytes
    matches: int
    #: The order of the last match that was looked at.
    last: int
    more: bool

    @classmethod
    def read(
        cls, connection: Connection, name: str, season: int, after: int, only: Sequence[str], min_rating: float | None
    ) -> Self:
        """Give this a `Database.snapshot`."""
        if len(only) > MOST_BOTS:
            raise OverLimit(f"an export may name {MOST_BOTS} bots")
        ladder = ladders.find(connection, name, season)
        versions = [number for bot in only for number in bots.versions_named(connection, bot, ladder.setup.slug)]
        lines, count, last = bytearray(), 0, min(after + MATCHES_A_PAGE, ladder.rated)
        orders = range(min(after, last) + 1, last + 1)
        for rated in exports.rated_within(connection, ladder.id, orders, versions if only else None, min_rating):
            lines += msgspec.json.encode(_exported(ladder, rated)) + b"\n"
            count += 1
            if len(lines) >= BYTES_A_PAGE:
                last = rated.order
                break
        packed = gzip.compress(lines, _COMPRESSION, mtime=0) if lines else b""
        return cls(ladder.season, packed, count, last, last < ladder.rated)


def _exported(ladder: Ladder, rated: exports.Rated) -> ExportedMatch:
    match = rated.match
    return ExportedMatch(
        **msgspec.structs.asdict(matches.replay_from(match, rated.record)),
        ladder=ladder.name,
        season=ladder.season,
        order=rated.order,
        ended_at=match.ended_at or 0,
        versions=[seat.version for seat in match.seats],
        ratings=[round(rating, 1) for rating in rated.ratings],
    )
