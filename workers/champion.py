"""When the champion, which alone among the house bots is costly, may play on a ladder, and against whom."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from sqlalchemy import Connection

from ladder import clock
from ladder.store.accounts import players
from ladder.store.db.locks import Lock, try_lock
from ladder.store.matches import history
from ladder.store.ratings.ratings import Standing

#: Of one core, for all games together.
SHARE = 0.25
#: It meets this many of a ladder's best guests, among those whose version has played enough to have earned the place.
RIVALS, RIVALS_MATCHES = 5, 20


class Ration:
    """For one sweep. The champion plays one ladder match at a time, and then rests in proportion to its thinking."""

    def __init__(self, connection: Connection) -> None:
        self.is_taken = False
        self._connection = connection

    @property
    def is_open(self) -> bool:
        return not self.is_taken and self._has_rested

    @cached_property
    def _has_rested(self) -> bool:
        if not try_lock(self._connection, Lock.SCHEDULING, "all champions"):
            return False
        ended_at, seconds = history.latest_thinking(self._connection, players.champions(self._connection))
        return ended_at is not None and clock.now() >= ended_at + seconds * (1 / SHARE - 1)


def rivals_among(standings: Iterable[Standing]) -> set[int]:
    """Their bot ids. `standings` come best first."""
    proven = (row for row in standings if row.fit.matches >= RIVALS_MATCHES and not (row.house or row.retired))
    return {row.bot_id for row in islice(proven, RIVALS)}
