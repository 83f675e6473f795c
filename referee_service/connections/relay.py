"""Messages between the referee that holds a match and the one that holds a bot's stream, which may be the same.

The stream's referee runs the bot's clock, so the relay's delays and losses cost a bot nothing. The match's referee
repeats an `Offer` until it has a `Report`.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable

import msgspec

from ladder.bus import Bus, BusError
from referee_service.wakeup import Wakeup
from showring.protocol.session import Question, Report

log = logging.getLogger(__name__)


class Offer(msgspec.Struct, tag=1, array_like=True):
    """A turn for a bot. Of two referees that offer turns in one match, the one with more `claims` holds it."""

    route_key: str
    referee: str
    claims: int
    question: Question


class Notification(msgspec.Struct, tag=2, array_like=True):
    """An event that needs no answer. The `last` one of a seat ends its match."""

    route_key: str
    match_id: int
    seat: int
    event: bytes
    last: bool


Message = Offer | Notification | Report
_decoder = msgspec.msgpack.Decoder(list[Message])


class Relay:
    def __init__(self, name: str, bus: Bus, deliver: Callable[[Message], None]) -> None:
        self.name = name
        self._bus = bus
        self._deliver = deliver
        self._outgoing: defaultdict[str, list[Message]] = defaultdict(list)
        self._wakeup = Wakeup()

    def send(self, referee: str, message: Message) -> None:
        if referee == self.name:
            self._deliver(message)
        else:
            self._outgoing[referee].append(message)
            self._wakeup.set()

    def receive(self, packed: bytes) -> None:
        for message in _decoder.decode(packed):
            self._deliver(message)

    async def run(self) -> None:
        while True:
            await self._wakeup.wait()
            await self.flush()

    async def flush(self) -> None:
        batches, self._outgoing = self._outgoing, defaultdict(list)
        try:
            for referee, messages in batches.items():
                await asyncio.to_thread(self._bus.publish, referee, msgspec.msgpack.encode(messages))
        except BusError as error:
            log.debug("relay: %s", error)
