"""When the champion, which alone among the house bots is costly, may play on a ladder, and against whom."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from sqlalchemy import Connection

from ladder import clock
from ladder.store.accounts.players import Player
from ladder.store.matches import history
from ladder.store.ratings.ratings import Standing

#: Of one core, for all games together.
SHARE = 0.25
#: It meets this many of a ladder's best guests, among those whose version has played enough to have earned the place.
RIVALS, RIVALS_MATCHES = 5, 20


class Ration:
    """For one sweep. The champion plays one ladder match at a time, and then rests in proportion to its thinking."""

    def __init__(self, connection: Connection, roster: Iterable[Player]) -> None:
        self.is_taken = False
        self._connection, self._bot_ids = connection, [player.bot_id for player in roster if player.is_champion]

    @property
    def is_open(self) -> bool:
        return bool(self._bot_ids) and not self.is_taken and self._has_rested

    @cached_property
    def _has_rested(self) -> bool:
        ended_at, seconds = history.latest_thinking(self._connection, self._bot_ids)
        return ended_at is not None and clock.now() >= ended_at + seconds * (1 / SHARE - 1)


def rivals_among(standings: Iterable[Standing]) -> set[int]:
    """Their bot ids. `standings` come best first."""
    proven = (row for row in standings if row.fit.matches >= RIVALS_MATCHES and not (row.house or row.retired))
    return {row.bot_id for row in islice(proven, RIVALS)}
