"""Serves the Play call, and no other, to one program on this machine."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import grpc

from showring.protocol.errors import Replaced, StreamError
from showring.protocol.limits import MESSAGE_BYTES
from showring.protocol.session import Session
from showring.transport.grpc_call import Context, carry, read_hello
from showring.v1 import play_pb2 as pb

_OPTIONS = [
    ("grpc.max_receive_message_length", MESSAGE_BYTES),
    ("grpc.max_allowed_incoming_connections", 16),
    ("grpc.max_concurrent_streams", 16),
    # gRPC's probes of the link are pings, and a program that thinks for a minute without answering one is cut off.
    ("grpc.http2.bdp_probe", 0),
]


class PlayServer:
    """The program may come back on a new stream, and its clocks run meanwhile."""

    def __init__(self, session: Session, now: Callable[[], float], token: str | None = None) -> None:
        #: Set at the first Hello.
        self.greeted = asyncio.Event()
        #: Since when the program has had no stream.
        self.away_since: float | None = now()
        #: Why it last had a stream ended for breaking the protocol.
        self.error: StreamError | None = None
        self._session, self._now, self._token = session, now, token
        self._ending: asyncio.Future[StreamError] | None = None
        self._one_stream = asyncio.Lock()

    @property
    def is_starting(self) -> bool:
        return not self.greeted.is_set()

    @asynccontextmanager
    async def listening(self, address: str) -> AsyncIterator[int]:
        """Yields the port."""
        play: Any = grpc.stream_stream_rpc_method_handler(self._play, pb.BotMessage.FromString)
        service = pb.DESCRIPTOR.services_by_name["Referee"].full_name
        handlers = [grpc.method_handlers_generic_handler(service, {"Play": play})]
        server = grpc.aio.server(handlers=handlers, options=_OPTIONS)
        port = server.add_insecure_port(address)
        await server.start()
        try:
            yield port
        finally:
            await server.stop(None)

    def keep_time(self) -> None:
        """To be called a few times a second."""
        try:
            self._session.keep_time(self._now())
        except StreamError as error:
            self._end_stream(error)

    def _end_stream(self, reason: StreamError) -> None:
        if self._ending and not self._ending.done():
            self._ending.set_result(reason)

    async def _play(self, _requests: object, context: Context) -> None:
        if self._token and ("authorization", f"Bearer {self._token}") not in (context.invocation_metadata() or ()):
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, "send the token that is in SHOWRING_TOKEN")
        try:
            await self._carry(context)
        except StreamError as error:
            self.error = self.error if isinstance(error, Replaced) else error
            await context.abort(grpc.StatusCode[error.status], str(error))

    async def _carry(self, context: Context) -> None:
        _, rest = await read_hello(context)
        self._end_stream(Replaced())
        ending = self._ending = asyncio.get_running_loop().create_future()
        async with self._one_stream:  # or the stream that is being replaced could take this one's output
            self._session.begin_stream(self._now())
            self.away_since = None
            self.greeted.set()
            try:
                await carry(context, self._session, rest, self._now, ending)
            finally:
                self.away_since = self._now()
