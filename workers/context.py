"""What every task is given."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from random import sample
from typing import TypeVar

from ladder.bus import Bus
from ladder.store.db.database import Database
from ladder.store.db.locks import Busy
from workers.histories import Histories

Ladder = TypeVar("Ladder")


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
    #: Asks any worker to run a task for one ladder. `Tasks` fills this in too.
    nudge: Callable[[str, object], None] | None = None
    histories: Histories = field(default_factory=Histories)

    def spread(self, task: Callable[["Context", Ladder], None], ladders: Collection[Ladder]) -> None:
        """Have a task run for each ladder, in no fixed order, so that none always comes first."""
        for ladder in sample(list(ladders), len(ladders)):
            if self.nudge:
                self.nudge(task.__name__, ladder)
            else:
                with suppress(Busy):
                    task(self, ladder)
