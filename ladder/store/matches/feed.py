"""Ended matches in one order that never changes, for scripts that keep up with them.

Referees commit at once, and their clocks may differ, so no id or time of theirs can be a cursor. The rating task, which
holds a lock for it, numbers what has been rated. A number is therefore never seen before a lower one.
"""

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.store.matches import matches
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.status import UNLISTED, Status
from ladder.store.tables import play

BATCH = 1_000

_MATCH = play.matches.c
_NUMBER = sa.update(play.matches).where(_MATCH.id == sa.bindparam("match"))
# A match that waits for its rating is left alone, so that the feed never waits for a ladder.
_UNNUMBERED = sa.select(_MATCH.id).where(
    _MATCH.result_order.is_(None), _MATCH.ended_at.is_not(None), _MATCH.status != Status.PLAYED
)


def has_unnumbered(connection: Connection) -> bool:
    return connection.execute(_UNNUMBERED.limit(1)).first() is not None


def last_number(connection: Connection) -> int:
    return connection.scalar(sa.select(sa.func.max(_MATCH.result_order))) or 0


def number_ended(connection: Connection) -> int:
    """Needs the feed's lock. Returns how many matches it numbered, a batch at most."""
    if ids := connection.scalars(_UNNUMBERED.order_by(_MATCH.ended_at, _MATCH.id).limit(BATCH)).all():
        numbered = enumerate(ids, last_number(connection) + 1)
        connection.execute(_NUMBER, [{"match": match_id, "result_order": number} for number, match_id in numbered])
    return len(ids)


def after(connection: Connection, cursor: int, limit: int) -> tuple[list[StoredMatch], int]:
    """The matches that follow a cursor, but for the unlisted kinds, and the cursor that follows them."""
    later = sa.select(_MATCH.id, _MATCH.result_order).where(_MATCH.result_order > cursor, _MATCH.kind.not_in(UNLISTED))
    later = later.where(matches.seen(connection))
    numbers: dict[int, int] = dict(connection.execute(later.order_by(_MATCH.result_order).limit(limit)).all())
    found = matches.where(connection, _MATCH.id.in_(numbers))
    return sorted(found, key=lambda match: numbers[match.id]), max(numbers.values(), default=cursor)
