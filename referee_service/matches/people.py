"""Seats the people who play in a browser, on the referee that holds their matches.

Turns and answers go through the database, so any dashboard can serve anyone, and a restart loses nothing.
"""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress

from ladder import clock
from ladder.bus import Presence
from ladder.clock import FairClock
from ladder.errors import OverLimit
from ladder.store.db.database import Database, DatabaseAway
from ladder.store.matches import casual
from ladder.store.matches.matches import Seat
from referee_service.connections.person import Person
from referee_service.connections.relay import Relay
from referee_service.connections.stream import Stream
from referee_service.connections.streams import Streams
from referee_service.matches.runner import MatchRunner
from showring.protocol.errors import StreamError
from showring.protocol.session import Timing

#: In case the bus loses the news of an answer.
LOOK_SECONDS = 1.0


class People:
    def __init__(
        self, database: Database, runner: MatchRunner, streams: Streams, relay: Relay, clock: FairClock
    ) -> None:
        self._database, self._runner, self._streams = database, runner, streams
        self._relay, self._clock = relay, clock
        #: By match.
        self._seated: dict[int, Person] = {}

    async def serve_forever(self) -> None:
        try:
            while True:
                await self._runner.people_wakeup.wait(LOOK_SECONDS if self._runner.people or self._seated else None)
                self._seat(self._runner.people)
                if self._seated:
                    with suppress(DatabaseAway):
                        await self._exchange()
        finally:
            self._seat({})

    def _seat(self, wanted: Mapping[int, Seat]) -> None:
        for match_id, person in list(self._seated.items()):
            if match_id not in wanted or person.stream.closed.done():
                self._streams.remove(self._seated.pop(match_id).stream)
        for match_id in wanted.keys() - self._seated.keys():
            with suppress(StreamError, OverLimit):  # the referee takes no streams just now
                self._seated[match_id] = Person(self._open(wanted[match_id]))
                self._runner.offer_again(match_id)

    def _open(self, seat: Seat) -> Stream:
        # The time stands in for a count of streams, so that this one is newer than any on a referee that has died.
        session = int(clock.now() * 1000)
        presence = Presence(seat.route_key, session, self._relay.name, 0, seat.bot_id, seat.version_id, 0)
        stream = Stream(presence, None, Timing(), self._clock, self._relay)
        stream.session.on_output = self._runner.people_wakeup.set
        self._streams.add(stream, is_guest=False)
        return stream

    async def _exchange(self) -> None:
        for person in self._seated.values():
            person.listen(self._clock.now())
        turns = {
            match_id: (person.turn.turn, person.turn.SerializeToString())
            for match_id, person in self._seated.items()
            if not person.is_turn_stored
        }
        for reply in await asyncio.to_thread(self._ask_and_hear, turns, list(self._seated)):
            person = self._seated[reply.match_id]
            person.is_turn_stored = True
            if reply.called_off_reason:
                self._runner.call_off(reply.match_id, reply.called_off_reason)
            elif reply.answer is not None:
                person.answer(reply.turn, reply.answer, self._clock.now())

    def _ask_and_hear(self, turns: Mapping[int, tuple[int, bytes]], match_ids: Sequence[int]) -> list[casual.Reply]:
        with self._database.write() if turns else self._database.read() as connection:
            casual.ask(connection, turns)
            return casual.replies(connection, match_ids)
