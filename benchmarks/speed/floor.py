"""The least that a referee could cost: bare grpc.aio that plays Plant, makes views, and commits moves in batches.

It has no clocks, tokens, histories, matchmaking or ratings, and its bots answer on their event loop.
"""

import asyncio
import random
import sqlite3
import sys
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path
from typing import Any

import grpc
import msgspec
import uvloop

from benchmarks.ladder_rig import Throughput, cpu_seconds
from rig.processes import Process
from rig.showring import clean_environment
from rig.waiting import free_port, is_listening, wait_for
from showring import games
from showring.v1 import play_pb2 as pb
from showring.v1.play_pb2_grpc import RefereeServicer, RefereeStub, add_RefereeServicer_to_server

WARM_UP_MOVES = 5_000


class _Part(Process):
    def __init__(self, folder: Path, name: str, port: int, argument: object) -> None:
        self._port = port
        environment = clean_environment(folder, PYTHONPATH=str(Path(__file__).parents[2]))
        super().__init__([sys.executable, "-m", __name__, name, port, argument], folder / "floor.log", environment)

    def is_ready(self) -> bool:
        return is_listening(self._port)


def throughput(folder: Path, bots: int, seconds: float) -> Throughput:
    port, file = free_port(), folder / f"floor-{time.monotonic_ns()}.db"
    with ExitStack() as stack:
        server = stack.enter_context(_Part(folder, "serve", port, file))
        crowds = [stack.enter_context(_Part(folder, "play", port, bots // 2)) for _ in range(2)]
        roles: dict[str, list[Process]] = {"server": [server], "bots": [*crowds]}
        database = stack.enter_context(closing(sqlite3.connect(file)))

        def moves() -> int:
            return int(database.execute("SELECT total(moves) FROM journal").fetchone()[0])

        wait_for(lambda: moves() >= WARM_UP_MOVES, "the floor to warm up", 120)
        began, first, before = time.monotonic(), moves(), cpu_seconds(roles)
        time.sleep(seconds)
        took, made, after = time.monotonic() - began, moves() - first, cpu_seconds(roles)
    return Throughput(made / took, {role: (after[role] - before[role]) / made for role in roles})


class _Table:
    _seeds = count()

    def __init__(self) -> None:
        self.outboxes: list[asyncio.Queue[pb.RefereeMessage]] = []
        self._game = games.load("plant")
        self.state = self._game.start(next(self._seeds))

    def ask(self) -> None:
        if not self.state.to_move:
            self.state = self._game.start(next(self._seeds))
        seat = self.state.to_move[0]
        view, legal = msgspec.json.encode(self.state.view(seat)).decode(), self.state.legal_actions(seat)
        turn = pb.Turn(seat=seat, view_json=view, legal_actions=legal)
        self.outboxes[seat].put_nowait(pb.RefereeMessage(events=[pb.RefereeEvent(turn=turn)]))


class _Referee(RefereeServicer):
    def __init__(self, file: str) -> None:
        self._database = sqlite3.connect(file, isolation_level=None, check_same_thread=False)
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE journal (moves, entries)"
        )
        self._filling = _Table()
        self._waiting: list[tuple[_Table, str]] = []
        self._has_moves = asyncio.Event()

    async def Play(self, request_iterator: Any, context: Any) -> AsyncIterator[pb.RefereeMessage]:
        table, outbox = self._filling, asyncio.Queue[pb.RefereeMessage]()
        table.outboxes.append(outbox)
        if len(table.outboxes) == 2:
            self._filling = _Table()
            table.ask()
        while True:
            yield await outbox.get()
            move = (await context.read()).events[0].move
            table.state.apply({move.seat: move.action})
            self._waiting.append((table, move.action))
            self._has_moves.set()

    async def commit_forever(self) -> None:
        while await self._has_moves.wait():
            self._has_moves.clear()
            batch, self._waiting = self._waiting, []
            row = len(batch), msgspec.msgpack.encode([action for _, action in batch])
            await asyncio.to_thread(self._database.execute, "INSERT INTO journal VALUES (?, ?)", row)
            for table, _ in batch:
                table.ask()


async def serve(address: str, file: str) -> None:
    server, referee = grpc.aio.server(), _Referee(file)
    add_RefereeServicer_to_server(referee, server)
    server.add_insecure_port(address)
    await server.start()
    await referee.commit_forever()


async def play(address: str, bots: str) -> None:
    async def answer() -> None:
        async with grpc.aio.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
            call = RefereeStub(channel).Play()
            async for message in call:
                turn = message.events[0].turn
                move = pb.Move(seat=turn.seat, action=random.choice(turn.legal_actions))
                await call.write(pb.BotMessage(events=[pb.BotEvent(move=move)]))

    await asyncio.gather(*(answer() for _ in range(int(bots))))


if __name__ == "__main__":
    _, part, port, argument = sys.argv
    uvloop.run({"serve": serve, "play": play}[part](f"127.0.0.1:{port}", argument))
