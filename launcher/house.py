"""A process of house bots. They use `Play` like anyone, and give way to everything else on the machine."""

import asyncio
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import count, product
from pathlib import Path

import grpc

from launcher.children import end_with_parent
from showring import games
from showring.bots import HOUSE_BOTS
from showring.bots.versions import house_version
from showring.client.endpoint import Endpoint
from showring.client.stream import BotStream
from showring.errors import ShowringError
from showring.v1.ladders_pb2 import ListLaddersRequest
from showring.v1.ladders_pb2_grpc import LaddersStub
from showring.v1.play_pb2 import Hello

#: The processes: in each, the matches that a bot takes at once in one game. The slow ones are apart.
POOL = ({"random": 16, "greedy": 16}, {"search": 2, "champion": 1})
NICENESS = 10
#: How often to look for new ladders.
LOOK_SECONDS = 10


def label_of(name: str, slug: str) -> str:
    """A new label makes a new version, with a rating of its own. The first release's had none."""
    return f"edition {version}" if (version := house_version(name, slug)) > 1 else ""


async def play(endpoint: Endpoint, slugs: Sequence[str], names: Sequence[str]) -> None:
    concurrency = {name: matches for process in POOL for name, matches in process.items()}
    playing: set[str] = set()
    streams: set[asyncio.Task[None]] = set()
    for attempt in count():
        for slug, name in product(sorted(set(slugs) - playing), names):
            hello = Hello(game=slug, name=name, version=label_of(name, slug), concurrency=concurrency[name])
            stream = BotStream(endpoint, hello, HOUSE_BOTS[name], dozes=endpoint.server.startswith("unix:"))
            streams.add(asyncio.create_task(stream.run(patient=True)))
        playing.update(slugs)
        ended, _ = await asyncio.wait(streams, timeout=LOOK_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        if ended:
            ended.pop().result()
            break
        slugs = await _opened_apart(endpoint, attempt)


async def _opened_apart(endpoint: Endpoint, attempt: int) -> list[str]:
    """The games listed apart for which the admin has opened a ladder."""
    if installed := games.slugs(apart=True):
        with suppress(grpc.RpcError):  # the referee is restarting
            async with endpoint.open_async(attempt) as channel:
                listed = await LaddersStub(channel).ListLadders(ListLaddersRequest(), timeout=LOOK_SECONDS)
            return [each.setup.game for each in listed.ladders if each.setup.game in installed and not each.unavailable]
    return []


if __name__ == "__main__":
    end_with_parent()
    os.nice(NICENESS)
    logging.getLogger("showring.client").setLevel(logging.ERROR)
    authority = os.environ.get("SHOWRING_TLS_CA")
    try:
        asyncio.run(
            play(
                Endpoint(
                    os.environ["SHOWRING_SERVER"], os.environ["SHOWRING_TOKEN"], Path(authority) if authority else None
                ),
                sys.argv[1].split(","),
                sys.argv[2:],
            )
        )
    except ShowringError as error:
        sys.exit(f"house bots: {error}")
