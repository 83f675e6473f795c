"""What the pages are drawn from."""

from collections.abc import Callable
from dataclasses import dataclass

from ladder.bus import Bus
from ladder.store.db.database import Database


@dataclass(frozen=True)
class Site:
    database: Database
    bus: Bus
    #: What a bot author gives as --server. A host of 0.0.0.0 or [::] stands for the one that the page was asked of.
    bots_address: Callable[[], str]
    open_signup: bool
