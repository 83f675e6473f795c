"""Keeps a bot's Play stream open, through broken connections and restarted servers."""

import asyncio
import logging
import random
from collections.abc import Callable
from contextlib import closing, suppress

import grpc

from showring.bot import Bot
from showring.client.endpoint import Endpoint, ServerError
from showring.client.player import Player
from showring.games.catalogue import game_class
from showring.v1 import play_pb2 as pb
from showring.v1.play_pb2_grpc import RefereeStub

log = logging.getLogger("showring.client")

#: A stream is quiet for at most two of these, which keeps the protocol's promise with room for lag.
BEAT_SECONDS = 0.75
SILENT_BEATS = 7
#: Before the Welcome, a busy server may not have taken the call yet.
UNWELCOMED_BEATS = 14
#: Each round of the addresses that meets only silence adds as many, up to this many times. Otherwise the back of a
#: crowd would give up just as its turn came, for ever.
MOST_PATIENCE = 4
FIRST_WAIT, LONGEST_WAIT = 0.1, 3.0
#: Rounds of the addresses before a server that has never answered counts as a wrong address.
FIRST_TRIES = 5
#: A proxy or a dying server ends a stream with any of these.
PASSING_FAULTS = {
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.CANCELLED,
    grpc.StatusCode.INTERNAL,
    grpc.StatusCode.UNKNOWN,
    grpc.StatusCode.DEADLINE_EXCEEDED,
}

_Call = grpc.aio.StreamStreamCall[pb.BotMessage, pb.RefereeMessage]


class BotStream:
    def __init__(
        self, endpoint: Endpoint, hello: pb.Hello, make_bot: Callable[[], Bot], *, dozes: bool = False
    ) -> None:
        """One that dozes has no heartbeats between matches, as only a house bot on a referee's own socket may."""
        self._dozes = dozes
        self._endpoint = endpoint
        self._hello = hello
        self._hello.heartbeats = True
        self._player = Player(make_bot, self._send)
        self._outbox: list[pb.BotEvent] = []
        self._ready_to_write = asyncio.Event()
        self._beats_left = 0
        self._wrote = False
        self._attempt = 0
        #: The streams in a row that were never answered.
        self._unanswered = 0
        self._is_welcome = False

    async def run(self, *, patient: bool = False) -> None:
        """Play until cancelled, or refused for good. Unless patient, give up on a server that never answers."""
        with closing(self._player):
            await self._keep_playing(patient)

    async def run_then_leave(self) -> None:
        """Play until cancelled, and then finish the matches under way."""
        with closing(self._player):
            try:
                await self._keep_playing(patient=False)
            except asyncio.CancelledError:
                if not self._is_welcome:
                    raise
                log.warning("finishing the matches under way; Ctrl-C again leaves at once")
                self._hello.leaving = True
                await self._keep_playing(patient=False)

    def hear(self, event: pb.RefereeEvent) -> None:
        if event.HasField("welcome"):
            self._welcomed(event.welcome)
        else:
            self._player.handle(event)

    async def _keep_playing(self, patient: bool) -> None:
        failures, referees = 0, len(self._endpoint.addresses)
        while fault := await self._play_on_one_stream():
            if self._is_welcome:
                failures, patient, self._is_welcome = 0, True, False
                log.warning("lost the server; reconnecting")
            failures += 1
            self._attempt += 1
            if not patient and failures >= FIRST_TRIES * referees:
                raise fault
            longest = min(LONGEST_WAIT, FIRST_WAIT * 2 ** min(failures, 10) / referees)
            await asyncio.sleep(random.uniform(longest / 2, longest))

    async def _play_on_one_stream(self) -> ServerError | None:
        """Return why another stream is needed, or None if the bot has left."""
        patience = min(MOST_PATIENCE, 1 + self._unanswered // len(self._endpoint.addresses))
        self._outbox, self._beats_left, self._is_welcome = [], patience * UNWELCOMED_BEATS, False
        self._player.note_new_stream()
        self._send(pb.BotEvent(hello=self._hello))
        async with self._endpoint.open_async(self._attempt) as channel:
            call = RefereeStub(channel).Play(metadata=self._endpoint.metadata)
            reading, beating = asyncio.create_task(self._read(call)), asyncio.create_task(self._beat())
            tasks = reading, beating, asyncio.create_task(self._write(call))
            try:
                await asyncio.wait((reading, beating), return_when=asyncio.FIRST_COMPLETED)
                if reading.done():
                    reading.result()
                    if self._hello.leaving:
                        return None
                elif not self._is_welcome:
                    self._unanswered += 1
            except grpc.aio.AioRpcError as error:
                if error.code() not in PASSING_FAULTS:
                    raise self._endpoint.explain(error) from error
                return self._endpoint.explain(error)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)  # one may have failed just as we were cancelled
        return ServerError(f"{self._endpoint.server} does not answer")

    def _send(self, event: pb.BotEvent) -> None:
        self._outbox.append(event)
        self._ready_to_write.set()

    async def _read(self, call: _Call) -> None:
        async for message in call:
            self._beats_left = SILENT_BEATS
            for event in message.events:
                self.hear(event)

    async def _write(self, call: _Call) -> None:
        # When a write fails, the reader gets the status that says why.
        with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):
            while await self._ready_to_write.wait():
                self._ready_to_write.clear()
                events, self._outbox, self._wrote = self._outbox, [], True
                await call.write(pb.BotMessage(events=events))

    async def _beat(self) -> None:
        """Return when the server has gone silent. Beats are counted, so a pause of our own isn't taken for that."""
        while self._beats_left > 0:
            if self._dozes and self._is_welcome:
                await self._player.is_seated.wait()
                self._beats_left = SILENT_BEATS
            self._wrote = False
            await asyncio.sleep(BEAT_SECONDS)
            self._beats_left -= 1
            if not (self._wrote or self._outbox):
                self._send(pb.BotEvent(heartbeat=pb.Heartbeat()))

    def _welcomed(self, welcome: pb.Welcome) -> None:
        self._is_welcome, self._unanswered = True, 0
        if self._hello.leaving:
            return
        log.info("%s (version %d) is on the %s ladder", welcome.bot, welcome.version, welcome.ladder)
        ours = game_class(self._hello.game).rules_version
        if welcome.rules_version != ours:
            log.warning(
                "the server has version %d of the rules of %s and this SDK has version %d, so sample_state may mislead;"
                " install the SDK that matches the server",
                *(welcome.rules_version, self._hello.game, ours),
            )
