"""What every task is given."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from ladder.bus import Bus
from ladder.store.db.database import Database


@dataclass(frozen=True)
class Context:
    database: Database
    bus: Bus
    #: Ladder matches a minute for one bot. 0 means no limit.
    pace: float
    elo_k: float
    #: The ladders on which house bots play even when nobody else is there.
    exhibitions: Collection[str] = ()
    #: Asks the hosts to run a version. `Tasks` fills this in.
    start_hosting: Callable[[int], None] = lambda version_id: None
