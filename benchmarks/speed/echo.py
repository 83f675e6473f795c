"""A bare grpc.aio stream that sends a Plant-sized turn, one a message, and does nothing with the answer."""

import statistics
import sys
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import grpc
import msgspec
import uvloop

from rig.processes import Process
from rig.showring import clean_environment
from rig.waiting import free_port, is_listening
from showring import games
from showring.games.sample import sample_position
from showring.v1 import play_pb2 as pb
from showring.v1.play_pb2_grpc import RefereeServicer, RefereeStub, add_RefereeServicer_to_server


class Echo(Process):
    def __init__(self, folder: Path) -> None:
        self.port = free_port()
        environment = clean_environment(folder, PYTHONPATH=str(Path(__file__).parents[2]))
        super().__init__([sys.executable, "-m", __name__, self.port], folder / "echo.log", environment)

    def is_ready(self) -> bool:
        return is_listening(self.port)

    def round_trip(self, seconds: float) -> float:
        return statistics.median(uvloop.run(self._round_trips(seconds)))

    async def _round_trips(self, seconds: float) -> list[float]:
        times: list[float] = []
        until = time.perf_counter() + seconds
        async with grpc.aio.insecure_channel(f"127.0.0.1:{self.port}") as channel:
            call = RefereeStub(channel).Play()
            while (sent := time.perf_counter()) < until:
                await call.write(
                    pb.BotMessage(events=[pb.BotEvent(move=pb.Move(match_id=1, turn=1, action="corn a1"))])
                )
                await call.read()
                times.append(time.perf_counter() - sent)
        return times


class _Echoing(RefereeServicer):
    def __init__(self) -> None:
        state = sample_position(games.load("plant"))
        view, legal = msgspec.json.encode(state.view(0)).decode(), state.legal_actions(state.to_move[0])
        self._turn = pb.RefereeMessage(events=[pb.RefereeEvent(turn=pb.Turn(view_json=view, legal_actions=legal))])

    async def Play(
        self, request_iterator: AsyncIterator[pb.BotMessage], context: Any
    ) -> AsyncIterator[pb.RefereeMessage]:
        async for _ in request_iterator:
            yield self._turn


async def _serve(port: str) -> None:
    server = grpc.aio.server()
    add_RefereeServicer_to_server(_Echoing(), server)
    server.add_insecure_port(f"127.0.0.1:{port}")
    await server.start()
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(_serve(sys.argv[1]))
