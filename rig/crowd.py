"""Many random bots in one process, through the SDK's own client."""

import asyncio
import json
import logging
import os
import sys
import time
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

import msgspec

from rig.processes import Process
from rig.showring import clean_environment
from showring import Bot, Turn
from showring.client.endpoint import Endpoint
from showring.client.stream import BotStream
from showring.v1 import play_pb2 as pb

READY = "every bot is connected"


class Member(msgspec.Struct):
    token: str
    name: str
    game: str = "plant"
    ladder: str = ""


class Plan(msgspec.Struct):
    #: The referees. Each bot tries them from another starting place.
    addresses: list[str]
    members: list[Member]
    concurrency: int = 1
    think_seconds: float = 0
    #: A file for a line about every turn and result that a bot is sent.
    witness: str | None = None
    tls_ca: str | None = None


class Crowd(Process):
    start_seconds = 600
    module = __name__

    def __init__(self, folder: Path, name: str, plan: Plan) -> None:
        file = folder / f"{name}.json"
        file.write_bytes(msgspec.json.encode(plan))
        environment = clean_environment(folder, PYTHONPATH=str(Path(__file__).parents[1]), GRPC_VERBOSITY="NONE")
        super().__init__([sys.executable, "-m", self.module, file], folder / f"{name}.log", environment)
        self._starts = 0

    def launch(self) -> None:
        self._starts = self.log.count(READY) if self.log_file.exists() else 0
        super().launch()

    def is_ready(self) -> bool:
        return self.log.count(READY) > self._starts


def view_digest(view_json: bytes) -> int:
    return zlib.crc32(view_json)


class _Watched(BotStream):
    def __init__(self, plan: Plan, number: int, witness: TextIO | None) -> None:
        class Ditherer(Bot):
            def act(self, turn: Turn) -> str:
                if plan.think_seconds:
                    time.sleep(plan.think_seconds)
                return turn.random.choice(turn.legal_actions)

        member, first = plan.members[number], number % len(plan.addresses)
        addresses = ",".join(plan.addresses[first:] + plan.addresses[:first])
        endpoint = Endpoint(addresses, member.token, Path(plan.tls_ca) if plan.tls_ca else None)
        hello = pb.Hello(game=member.game, name=member.name, ladder=member.ladder, concurrency=plan.concurrency)
        super().__init__(endpoint, hello, Ditherer)
        self.welcomed = asyncio.Event()
        self._witness = witness

    def hear(self, event: pb.RefereeEvent) -> None:
        if event.HasField("welcome"):
            self.welcomed.set()
        if self._witness and event.HasField("turn"):
            turn = event.turn
            self._witness.write(
                json.dumps([turn.match_id, turn.seat, turn.turn, view_digest(turn.view_json.encode())]) + "\n"
            )
        elif self._witness and event.HasField("match_ended"):
            self._witness.write(json.dumps([event.match_ended.match_id, list(event.match_ended.outcome.ranks)]) + "\n")
        super().hear(event)


async def _announce(streams: Sequence[_Watched]) -> None:
    for stream in streams:
        await stream.welcomed.wait()
    print(READY, flush=True)


async def _play(plan: Plan) -> None:
    with Path(plan.witness or os.devnull).open("a", buffering=1) as witness:
        streams = [_Watched(plan, number, witness if plan.witness else None) for number in range(len(plan.members))]
        await asyncio.gather(_announce(streams), *(stream.run(patient=True) for stream in streams))


if __name__ == "__main__":
    logging.getLogger("showring.client").setLevel(logging.ERROR)
    asyncio.run(_play(msgspec.json.decode(Path(sys.argv[1]).read_bytes(), type=Plan)))
