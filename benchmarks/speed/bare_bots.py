"""Random Plant bots that cost next to nothing, so that a crowd leaves the machine's cores to the referee.

Each has a connection of its own, and sends what the SDK would. It speaks only as much HTTP/2 (RFC 9113) as one gRPC
call to our own server needs.
"""

import asyncio
import gc
import random
import struct
import sys
from collections.abc import AsyncIterator
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import msgspec
import uvloop

from rig.crowd import READY, Crowd, Member, Plan
from showring.client.stream import BEAT_SECONDS, LONGEST_WAIT, MOST_PATIENCE, SILENT_BEATS, UNWELCOMED_BEATS
from showring.v1 import play_pb2 as pb

DATA, HEADERS, RESET, SETTINGS, PING, GOAWAY, WINDOW_UPDATE = 0, 1, 3, 4, 6, 7, 8
ACK = END_STREAM = 1
END_HEADERS = INITIAL_WINDOW = 4
#: So large that it never needs to be opened again.
WINDOW = 1 << 30
#: A frame's length and type, its flags, and its stream. Then a gRPC message's compression flag and length.
FRAME, PREFIX = struct.Struct("!IBI"), struct.Struct("!BI")


class BareCrowd(Crowd):
    module = __name__


def _frame(kind: int, flags: int, payload: bytes) -> bytes:
    return FRAME.pack(len(payload) << 8 | kind, flags, int(kind in (DATA, HEADERS))) + payload


def _event(event: pb.BotEvent) -> bytes:
    message = pb.BotMessage(events=[event]).SerializeToString()
    return _frame(DATA, 0, PREFIX.pack(0, len(message)) + message)


HEARTBEAT = _event(pb.BotEvent(heartbeat=pb.Heartbeat()))


def _opening(address: str, member: Member) -> bytes:
    headers = {":method": "POST", ":scheme": "http", ":path": "/showring.v1.Referee/Play", ":authority": address}
    headers |= {"content-type": "application/grpc", "te": "trailers", "authorization": f"Bearer {member.token}"}
    literals = "".join(f"\0{len(name):c}{name}{len(value):c}{value}" for name, value in headers.items())
    return (
        b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
        + _frame(SETTINGS, 0, struct.pack("!HI", INITIAL_WINDOW, WINDOW))
        + _frame(WINDOW_UPDATE, 0, struct.pack("!I", WINDOW))
        + _frame(HEADERS, END_HEADERS, literals.encode("ascii"))
        + _event(pb.BotEvent(hello=pb.Hello(game=member.game, name=member.name, heartbeats=True)))
    )


async def _events(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> AsyncIterator[pb.RefereeEvent]:
    """Until the call ends."""
    unread = b""
    while True:
        head, flags, _ = FRAME.unpack(await reader.readexactly(FRAME.size))
        length, kind = divmod(head, 256)
        payload = await reader.readexactly(length)
        if kind in (SETTINGS, PING) and not flags & ACK:
            writer.write(_frame(kind, ACK, payload if kind == PING else b""))
        elif kind in (RESET, GOAWAY) or (kind == HEADERS and flags & END_STREAM):
            return
        elif kind == DATA:
            unread += payload
        while len(unread) >= PREFIX.size and len(unread) >= (end := PREFIX.size + PREFIX.unpack_from(unread)[1]):
            message, unread = pb.RefereeMessage.FromString(unread[PREFIX.size : end]), unread[end:]
            for event in message.events:
                yield event


async def _play_on_one_stream(plan: Plan, member: Member, welcomed: asyncio.Event, patience: int) -> None:
    loop, (host, _, port) = asyncio.get_running_loop(), plan.addresses[0].rpartition(":")
    reader, writer = await asyncio.open_connection(host, port)

    gives_up_at = loop.time() + patience * UNWELCOMED_BEATS * BEAT_SECONDS

    def send(data: bytes) -> None:
        if not writer.is_closing():
            writer.write(data)

    def beat() -> None:
        if loop.time() > gives_up_at:
            writer.transport.abort()
        if not writer.is_closing():
            writer.write(HEARTBEAT)
            loop.call_later(2 * BEAT_SECONDS, beat)

    def answer(turn: pb.Turn, asked_at: float) -> None:
        action, thought_ms = random.choice(turn.legal_actions), int(1000 * (loop.time() - asked_at))
        move = pb.Move(match_id=turn.match_id, seat=turn.seat, turn=turn.turn, action=action, thought_ms=thought_ms)
        send(_event(pb.BotEvent(move=move)))

    with closing(writer):
        send(_opening(plan.addresses[0], member))
        beat()
        async for event in _events(reader, writer):
            gives_up_at = loop.time() + SILENT_BEATS * BEAT_SECONDS
            if event.HasField("turn"):
                loop.call_later(plan.think_seconds, answer, event.turn, loop.time())
            elif event.HasField("welcome"):
                welcomed.set()


async def _keep_playing(plan: Plan, member: Member, welcomed: asyncio.Event) -> None:
    for attempt in count(1):
        await asyncio.sleep(random.uniform(0, LONGEST_WAIT))
        with suppress(OSError, asyncio.IncompleteReadError):
            await _play_on_one_stream(plan, member, welcomed, min(attempt, MOST_PATIENCE))


async def _play(plan: Plan) -> None:
    welcomes = [asyncio.Event() for _ in plan.members]
    async with asyncio.TaskGroup() as group:
        for member, welcomed in zip(plan.members, welcomes, strict=True):
            group.create_task(_keep_playing(plan, member, welcomed))
        for welcomed in welcomes:
            await welcomed.wait()
        print(READY, flush=True)


if __name__ == "__main__":
    gc.disable()  # one pause would make thousands of bots late together
    uvloop.run(_play(msgspec.json.decode(Path(sys.argv[1]).read_bytes(), type=Plan)))
