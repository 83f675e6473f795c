"""A referee's parts, joined up."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from ladder.bus import MATCHES_QUEUED, NOTICES, REFEREES, Bus, BusError, Listeners
from ladder.store.database import Database, DatabaseAway
from ladder.store.journal import Fenced
from referee_service.clock import FairClock
from referee_service.directory import Directory
from referee_service.gateway import Gateway
from referee_service.leases import Leases
from referee_service.nudges import Nudge
from referee_service.relay import Message, Relay, Report
from referee_service.tenure import Tenure

log = logging.getLogger(__name__)

HANDOVER_SECONDS = 5.0
#: The spacing of nudges. Bots wait for matchmaking, and nothing waits for rating.
MATCHMAKING_SECONDS, RATING_SECONDS = 0.1, 0.5
#: Matchmaking reads every bot that is connected, so in a crowd it is left to its beat.
SECONDS_A_BOT = 0.002


@dataclass(frozen=True)
class Backing:
    """What a referee stands on. `start_task` queues a worker's task by name."""

    database: Database
    bus: Bus
    start_task: Callable[[str], None]
    #: True if no other referee can be using the database.
    alone: bool


class Referee:
    def __init__(self, backing: Backing) -> None:
        self.name = f"referee-{secrets.token_hex(4)}"
        self.clock = FairClock()
        self._matchmaking = Nudge("matchmake", backing.start_task, self._matchmaking_spacing)
        self._rating = Nudge("rate", backing.start_task, lambda: RATING_SECONDS)
        self.directory = Directory(self.name, backing.bus, self.clock, self._matchmaking.ask)
        self.gateway = Gateway(backing.database, self.directory, self.clock)
        self.relay = Relay(self.name, backing.bus, self._deliver)
        self._backing = backing
        self._leases = Leases(self.name, backing.database, self.directory, self._look_for_matches)
        self._tenure: Tenure | None = None
        self._holding: asyncio.Task[None] | None = None

    @property
    def is_ready(self) -> bool:
        return self._tenure is not None and self._leases.database_answers

    async def run(self) -> None:
        with self._backing.bus.listening(self._listeners()):
            async with asyncio.TaskGroup() as group:
                loops = (self.clock.run, self._matchmaking.run, self._rating.run, self.directory.run, self.relay.run)
                for loop in (*loops, self.gateway.keep_time, self.gateway.check_tokens):
                    group.create_task(loop())
                self._holding = group.create_task(self._hold_matches())

    async def hand_over(self) -> None:
        """Send the bots away, commit what is waiting, and free the matches for another referee or the next start."""
        self.gateway.stop()
        # If this fails, the lease runs out as after a crash, and nothing that a bot has seen is lost.
        with suppress(TimeoutError, DatabaseAway, BusError):
            async with asyncio.timeout(HANDOVER_SECONDS):
                if (tenure := self._tenure) and self._holding:
                    await tenure.flush()
                    self._holding.cancel()
                    await asyncio.to_thread(self._leases.end, tenure.lease)
                await self.relay.flush()
                await self.directory.refresh()
                await asyncio.to_thread(self._backing.bus.publish, REFEREES, MATCHES_QUEUED)

    async def _hold_matches(self) -> None:
        alone = self._backing.alone
        while True:
            lease = await self._leases.take(alone=alone)
            tenure = self._tenure = Tenure(
                lease, self._backing.database, self.directory, self.relay, self.clock, self._note_endings
            )
            try:
                async with asyncio.TaskGroup() as group:
                    group.create_task(self._leases.renew_forever(lease))
                    for loop in (
                        self._leases.take_over_forever,
                        tenure.commit_forever,
                        tenure.claim_forever,
                        tenure.look_round_forever,
                    ):
                        group.create_task(loop())
            except* Fenced:
                log.warning("lease %d was ended while this referee stood still; taking a new one", lease)
                alone = False
            finally:
                self._tenure = None

    def _note_endings(self) -> None:
        self._matchmaking.ask()
        self._rating.ask()

    def _matchmaking_spacing(self) -> float:
        return max(MATCHMAKING_SECONDS, SECONDS_A_BOT * (len(self.directory.local) + len(self.directory.remote)))

    def _deliver(self, message: Message) -> None:
        if not isinstance(message, Report):
            self.gateway.deliver(message)
        elif self._tenure:
            self._tenure.take(message)

    def _listeners(self) -> Listeners:
        on_loop = asyncio.get_running_loop().call_soon_threadsafe

        def listener(hear: Callable[[bytes], None]) -> Callable[[bytes], None]:
            def pass_to_loop(message: bytes) -> None:
                on_loop(hear, message)

            return pass_to_loop

        return {
            self.name: listener(self.relay.receive),
            REFEREES: listener(self._hear),
            NOTICES: listener(self.gateway.pass_on),
        }

    def _hear(self, news: bytes) -> None:
        if news != MATCHES_QUEUED:
            self.directory.wakeup.set()
        self._look_for_matches()

    def _look_for_matches(self) -> None:
        if self._tenure:
            self._tenure.claim_wakeup.set()
