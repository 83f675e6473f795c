"""A tournament file, once it has been checked."""

from dataclasses import dataclass
from functools import cached_property

from ladder.setup import Setup
from ladder.tournaments.formats.model import Stage


@dataclass(frozen=True)
class Plan:
    """It is stored as JSON, so new fields need defaults."""

    name: str
    setup: Setup
    #: One, or a qualifier and a final.
    stages: tuple[Stage, ...]
    #: The ladder whose ratings seed it, and on which it is rated if it is.
    ladder: str
    rated: bool
    shared_owners: bool
    open_entry: bool
    #: With open entry and no time in which to enter, every bot that is online takes part.
    all_comers: bool
    #: A cron expression, for one that repeats.
    schedule: str
    timezone: str
    entry_closes_minutes: int
    lateness_minutes: int
    wait_seconds: int

    @cached_property
    def side_of_seat(self) -> tuple[int, ...]:
        return self.setup.side_of_seat

    @property
    def sides(self) -> int:
        return len(set(self.side_of_seat))
