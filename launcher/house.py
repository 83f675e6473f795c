"""A process of house bots. They use `Play` like anyone, and give way to everything else on the machine."""

import asyncio
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from launcher.children import end_with_parent
from showring.bots import HOUSE_BOTS
from showring.client.endpoint import Endpoint
from showring.client.stream import BotStream
from showring.errors import ShowringError
from showring.v1.play_pb2 import Hello

#: The processes: in each, the matches that a bot takes at once in one game. Search is apart, since only it is slow.
POOL = ({"random": 16, "greedy": 16}, {"search": 2})
NICENESS = 10


async def play(endpoint: Endpoint, slugs: Sequence[str], names: Sequence[str]) -> None:
    concurrency = {name: matches for process in POOL for name, matches in process.items()}
    hellos = [Hello(game=slug, name=name, concurrency=concurrency[name]) for slug in slugs for name in names]
    await asyncio.gather(*(BotStream(endpoint, hello, HOUSE_BOTS[hello.name]).run(patient=True) for hello in hellos))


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
