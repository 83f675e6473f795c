"""One match alone: from sending a move until the next turn arrives."""

import asyncio
import os
import random
import statistics
import time
from pathlib import Path

import grpc
import uvloop

from rig.showring import Server
from showring.v1 import play_pb2 as pb
from showring.v1.play_pb2_grpc import RefereeStub


def move_to_next_turn(server: Server, seconds: float) -> float:
    """The median, in seconds."""
    tokens = [server.sign_up(f"lone{random.randrange(10**9)}") for _ in range(2)]
    return statistics.median(uvloop.run(_time_moves(server.address, tokens, seconds)))


def bare_sync(folder: Path, seconds: float) -> float:
    """The median time that the disk takes to make a few bytes safe, which every move waits for and the echo doesn't."""
    times, until = [], time.perf_counter() + seconds
    with (folder / "synced").open("wb", buffering=0) as file:
        while (began := time.perf_counter()) < until:
            os.pwrite(file.fileno(), began.hex().encode(), 0)
            os.fdatasync(file.fileno())
            times.append(time.perf_counter() - began)
    return statistics.median(times)


async def _time_moves(address: str, tokens: list[str], seconds: float) -> list[float]:
    times: list[float] = []
    sent_at: dict[int, float] = {}
    until = time.perf_counter() + seconds

    async def play(channel: grpc.aio.Channel, token: str) -> None:
        call = RefereeStub(channel).Play(metadata=(("authorization", f"Bearer {token}"),))
        await call.write(pb.BotMessage(events=[pb.BotEvent(hello=pb.Hello(game="plant", name="lone"))]))
        async for message in call:
            for turn in (event.turn for event in message.events if event.HasField("turn")):
                if turn.match_id in sent_at:
                    times.append(time.perf_counter() - sent_at[turn.match_id])
                move = pb.Move(
                    match_id=turn.match_id, seat=turn.seat, turn=turn.turn, action=random.choice(turn.legal_actions)
                )
                sent_at[turn.match_id] = time.perf_counter()
                await call.write(pb.BotMessage(events=[pb.BotEvent(move=move)]))
            if time.perf_counter() > until:
                return

    async with grpc.aio.insecure_channel(address) as channel:
        await asyncio.gather(*(play(channel, token) for token in tokens))
    return times
