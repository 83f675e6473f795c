"""A referee's parts, joined up."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from ladder.bus import MATCHES_QUEUED, NOTICES, REFEREES, Bus, BusError, Listeners
from ladder.clock import FairClock
from ladder.store.db.database import Database, DatabaseAway
from ladder.store.matches.journal import Fenced
from referee_service.connections.directory import Directory
from referee_service.connections.relay import Message, Relay
from referee_service.connections.streams import Streams
from referee_service.matches.leases import Leases
from referee_service.matches.runner import MatchRunner
from referee_service.nudges import Nudge
from showring.protocol.session import Report

log = logging.getLogger(__name__)

HANDOVER_SECONDS = 5.0
#: The spacing of nudges. Bots wait for matchmaking, and nothing waits for rating.
MATCHMAKING_SECONDS, RATING_SECONDS = 0.1, 0.5
#: Matchmaking reads every bot that is connected, so in a crowd it is left to its beat.
SECONDS_A_BOT = 0.002


@dataclass(frozen=True)
class Backends:
    """What a referee stands on. `start_task` queues a worker's task by name."""

    database: Database
    bus: Bus
    start_task: Callable[[str], None]
    #: True if no other referee can be using the database.
    alone: bool


class Referee:
    def __init__(self, backends: Backends) -> None:
        self.name = f"referee-{secrets.token_hex(4)}"
        self.clock = FairClock()
        self._matchmaking = Nudge("matchmake", backends.start_task, self._matchmaking_spacing)
        self._rating = Nudge("rate", backends.start_task, lambda: RATING_SECONDS)
        self.directory = Directory(self.name, backends.bus, self.clock, self._matchmaking.ask)
        self.streams = Streams(backends.database, self.directory, self.clock)
        self.relay = Relay(self.name, backends.bus, self._deliver)
        self._backends = backends
        self._leases = Leases(self.name, backends.database, self.directory, self._look_for_matches)
        self._runner: MatchRunner | None = None
        self._holding: asyncio.Task[None] | None = None

    @property
    def is_ready(self) -> bool:
        return self._runner is not None and self._leases.database_answers

    async def run(self) -> None:
        with self._backends.bus.listening(self._listeners()):
            async with asyncio.TaskGroup() as group:
                loops = (self.clock.run, self._matchmaking.run, self._rating.run, self.directory.run, self.relay.run)
                for loop in (*loops, self.streams.keep_time, self.streams.check_tokens):
                    group.create_task(loop())
                self._holding = group.create_task(self._hold_matches())

    async def hand_over(self) -> None:
        """Send the bots away, commit what is waiting, and free the matches for another referee or the next start."""
        self.streams.stop()
        # If this fails, the lease runs out as after a crash, and nothing that a bot has seen is lost.
        with suppress(TimeoutError, DatabaseAway, BusError):
            async with asyncio.timeout(HANDOVER_SECONDS):
                if (runner := self._runner) and self._holding:
                    await runner.flush()
                    self._holding.cancel()
                    await asyncio.to_thread(self._leases.end, runner.lease)
                await self.relay.flush()
                await self.directory.refresh()
                await asyncio.to_thread(self._backends.bus.publish, REFEREES, MATCHES_QUEUED)

    async def _hold_matches(self) -> None:
        alone = self._backends.alone
        while True:
            lease = await self._leases.take(alone=alone)
            runner = self._runner = MatchRunner(
                lease, self._backends.database, self.directory, self.relay, self.clock, self._note_endings
            )
            try:
                async with asyncio.TaskGroup() as group:
                    group.create_task(self._leases.renew_forever(lease))
                    for loop in (
                        self._leases.take_over_forever,
                        runner.commit_forever,
                        runner.claim_forever,
                        runner.check_waiting_forever,
                    ):
                        group.create_task(loop())
            except* Fenced:
                log.warning("lease %d was ended while this referee stood still; taking a new one", lease)
                alone = False
            finally:
                self._runner = None

    def _note_endings(self) -> None:
        self._matchmaking.ask()
        self._rating.ask()

    def _matchmaking_spacing(self) -> float:
        return max(MATCHMAKING_SECONDS, SECONDS_A_BOT * (len(self.directory.local) + len(self.directory.remote)))

    def _deliver(self, message: Message) -> None:
        if not isinstance(message, Report):
            self.streams.deliver(message)
        elif self._runner:
            self._runner.take(message)

    def _listeners(self) -> Listeners:
        on_loop = asyncio.get_running_loop().call_soon_threadsafe

        def listener(hear: Callable[[bytes], None]) -> Callable[[bytes], None]:
            def pass_to_loop(message: bytes) -> None:
                on_loop(hear, message)

            return pass_to_loop

        return {
            self.name: listener(self.relay.receive),
            REFEREES: listener(self._hear),
            NOTICES: listener(self.streams.pass_on),
        }

    def _hear(self, news: bytes) -> None:
        if news != MATCHES_QUEUED:
            self.directory.wakeup.set()
        self._look_for_matches()

    def _look_for_matches(self) -> None:
        if self._runner:
            self._runner.claim_wakeup.set()
