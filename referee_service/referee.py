"""A referee's parts, joined up."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from ladder.bus import MATCHES_QUEUED, NOTICES, PERSON_ACTED, REFEREES, Bus, BusError, Listeners, is_ladder
from ladder.clock import FairClock
from ladder.store.db.database import Database, DatabaseAway
from ladder.store.matches.journal import Fenced
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.results import NO_LADDER
from referee_service.connections.directory import Directory
from referee_service.connections.relay import Message, Relay
from referee_service.connections.streams import Streams
from referee_service.matches.leases import Leases
from referee_service.matches.people import People
from referee_service.matches.runner import MatchRunner
from referee_service.nudges import Nudges
from showring.protocol.session import Report

log = logging.getLogger(__name__)

HANDOVER_SECONDS = 5.0
#: A referee that hasn't reached a back end for this long is not serving.
OUT_OF_REACH_SECONDS = 4.0
FITNESS_SECONDS = 0.5
#: The spacing of a ladder's nudges. Bots wait for matchmaking, and nothing waits for rating.
MATCHMAKING_SECONDS, RATING_SECONDS = 0.1, 0.5
#: Matchmaking reads all of a ladder's bots and their open matches, so in a crowd it is left to its beat.
SECONDS_A_BOT, SECONDS_A_SEAT = 0.002, 0.00025


class _CutFromPeers(Exception):
    """Other referees can no longer be reached through the bus."""


@dataclass(frozen=True)
class Backends:
    """What a referee stands on. `start_task` queues a worker's task by name, for one ladder."""

    database: Database
    bus: Bus
    start_task: Callable[[str, str | int], None]
    #: True if no other referee can be using the database.
    alone: bool


class Referee:
    def __init__(self, backends: Backends) -> None:
        self.name = f"referee-{secrets.token_hex(4)}"
        self.clock = FairClock()
        self._matchmaking = Nudges[str]("matchmake_ladder", backends.start_task, self._matchmaking_spacing)
        self._rating = Nudges[int]("rate_ladder", backends.start_task, lambda _: RATING_SECONDS)
        self.directory = Directory(self.name, backends.bus, self.clock, self._note_arrival)
        self.streams = Streams(backends.database, self.directory, self.clock)
        self.relay = Relay(self.name, backends.bus, self._deliver)
        self._backends = backends
        self._leases = Leases(self.name, backends.database, self.directory, self.clock, self._look_for_matches)
        self._runner: MatchRunner | None = None
        self._stopping = False
        self._holding: asyncio.Task[None] | None = None

    @property
    def is_ready(self) -> bool:
        """Never while it refuses streams, which it does for a moment after a back end has come back."""
        return self._runner is not None and not self._lack and not self.streams.refusal

    @property
    def _lack(self) -> str | None:
        """The back end that has been out of reach for too long, if any."""
        now = self.clock.now()
        if now - self.directory.reached_at > OUT_OF_REACH_SECONDS:
            return "Redis"
        return "its database" if now - self._leases.answered_at > OUT_OF_REACH_SECONDS else None

    @property
    def _is_cut_from_peers(self) -> bool:
        return self._lack == "Redis" and self.directory.has_peers

    async def run(self) -> None:
        with self._backends.bus.listening(self._listeners()):
            async with asyncio.TaskGroup() as group:
                loops = (self.clock.run, self._matchmaking.run, self._rating.run, self.directory.run, self.relay.run)
                for loop in (*loops, self.streams.keep_time, self.streams.check_tokens, self._turn_bots_away):
                    group.create_task(loop())
                self._holding = group.create_task(self._hold_matches())

    async def hand_over(self) -> None:
        """Send the bots away, commit what is waiting, and free the matches for another referee or the next start."""
        self._stopping = True
        self.streams.send_away("this referee is stopping")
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

    async def _turn_bots_away(self) -> None:
        """While it can't do its job and another referee might. One that is alone keeps its bots, who lose nothing."""
        while not self._stopping:
            if lack := self._lack:
                self.directory.note_trouble()
            if not (lack and self.directory.has_peers):
                self.streams.refusal = None
            elif not self.streams.refusal:
                log.warning("sending the bots to other referees, since this one can't reach %s", lack)
                self.streams.send_away(f"this referee can't reach {lack}")
            await asyncio.sleep(FITNESS_SECONDS)

    async def _until_cut_from_peers(self) -> None:
        while not self._is_cut_from_peers:
            await asyncio.sleep(FITNESS_SECONDS)
        raise _CutFromPeers

    async def _hold_matches(self) -> None:
        alone = self._backends.alone
        while True:
            lease = await self._leases.take(alone=alone)
            runner = self._runner = MatchRunner(
                lease, self._backends.database, self.directory, self.relay, self.clock, self._note_ending
            )
            try:
                async with asyncio.TaskGroup() as group:
                    group.create_task(self._leases.renew_forever(lease))
                    for loop in (
                        self._leases.take_over_forever,
                        runner.commit_moves_forever,
                        runner.commit_endings_forever,
                        runner.claim_forever,
                        runner.check_waiting_forever,
                        People(self._backends.database, runner, self.streams, self.relay, self.clock).serve_forever,
                    ):
                        group.create_task(loop())
                    if not self._backends.alone:
                        group.create_task(self._until_cut_from_peers())
            except* Fenced:
                log.warning("lease %d was ended while this referee stood still; taking a new one", lease)
                alone = False
            except* _CutFromPeers:  # its lease would keep its matches from the referees that now have their bots
                with suppress(DatabaseAway):
                    await asyncio.to_thread(self._leases.end, lease)
            finally:
                self._runner = None
            while self._is_cut_from_peers:
                await asyncio.sleep(FITNESS_SECONDS)

    def _note_arrival(self, lobby: str) -> None:
        if is_ladder(lobby):
            self._matchmaking.ask(lobby)

    def _note_ending(self, match: StoredMatch) -> None:
        for seat in [seat for seat in match.seats if not seat.house] or match.seats:
            self._matchmaking.ask(seat.ladder)
        self._rating.ask(match.ladder_id or NO_LADDER)

    def _matchmaking_spacing(self, ladder: str) -> float:
        bots, seats = self.directory.crowds[ladder], self.directory.room[ladder]
        return max(MATCHMAKING_SECONDS, SECONDS_A_BOT * bots, SECONDS_A_SEAT * seats)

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
        if news == PERSON_ACTED:
            if self._runner:
                self._runner.people_wakeup.set()
            return
        if news != MATCHES_QUEUED:
            self.directory.wakeup.set()
        self._look_for_matches()

    def _look_for_matches(self) -> None:
        if self._runner:
            self._runner.claim_wakeup.set()
