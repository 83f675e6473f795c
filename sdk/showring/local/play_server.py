"""The Play call, served on loopback for one program."""

import secrets
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

import grpc

from showring.client.stream import HEARTBEAT_SECONDS
from showring.protocol.messages import NO_HELLO, begins_with_hello
from showring.v1 import play_pb2 as pb
from showring.v1.play_pb2_grpc import RefereeServicer, add_RefereeServicer_to_server

Outbox = SimpleQueue[pb.RefereeEvent | None]


class PlayServer(RefereeServicer):
    def __init__(self, welcome: pb.Welcome) -> None:
        #: Keeps the machine's other users out.
        self.token = secrets.token_hex(16)
        #: For the newest stream's events. None ends that stream.
        self.outbox: Outbox | None = None
        self.answers: SimpleQueue[pb.Move | pb.Resignation] = SimpleQueue()
        self._welcome = welcome
        self._server = grpc.server(ThreadPoolExecutor(4, "server"))
        add_RefereeServicer_to_server(self, self._server)
        self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
        self._server.start()

    def close(self) -> None:
        self._server.stop(None).wait()

    def Play(self, messages: Iterator[pb.BotMessage], context: grpc.ServicerContext) -> Iterator[pb.RefereeMessage]:
        if ("authorization", f"Bearer {self.token}") not in context.invocation_metadata():
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "send the token that is in SHOWRING_TOKEN")
        if not begins_with_hello(next(messages, pb.BotMessage())):
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, NO_HELLO)
        outbox = self.outbox = Outbox()
        Thread(target=self._read, args=(messages, outbox), name="server", daemon=True).start()
        event: pb.RefereeEvent | None = pb.RefereeEvent(welcome=self._welcome)
        while event is not None:
            yield pb.RefereeMessage(events=[event])
            try:
                event = outbox.get(timeout=HEARTBEAT_SECONDS)
            except Empty:
                event = pb.RefereeEvent(heartbeat=pb.Heartbeat())

    def _read(self, messages: Iterator[pb.BotMessage], outbox: Outbox) -> None:
        with suppress(grpc.RpcError):
            for message in messages:
                for event in message.events:
                    if (kind := event.WhichOneof("event")) in ("move", "resignation"):
                        self.answers.put(getattr(event, kind))
        outbox.put(None)
