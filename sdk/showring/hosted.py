"""What a host runs for a Python bot: `python -m showring.hosted BOT`."""

import asyncio
import logging
import os
import sys

from showring.bots.faults import authors_traceback
from showring.bots.loading import BadBot, load_bot
from showring.client.endpoint import Endpoint
from showring.client.stream import BotStream
from showring.v1.play_pb2 import Hello


async def play(spec: str) -> None:
    endpoint = Endpoint(os.environ["SHOWRING_SERVER"], os.environ["SHOWRING_TOKEN"])
    await BotStream(endpoint, Hello(game=os.environ["SHOWRING_GAME"]), load_bot(spec)).run(patient=True)


if __name__ == "__main__":
    logging.getLogger("showring.client").setLevel(logging.ERROR)
    try:
        asyncio.run(play(sys.argv[1]))
    except BadBot as error:
        sys.exit(f"{authors_traceback(error.__cause__) if error.__cause__ else ''}{error}")
