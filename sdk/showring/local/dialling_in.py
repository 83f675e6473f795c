"""`showring connect`, for a program that speaks the line protocol."""

import asyncio
from time import monotonic

from showring.client.bridge import Bridge
from showring.client.endpoint import Endpoint
from showring.local.processes import Launcher
from showring.protocol.session import Timing
from showring.v1.play_pb2 import Hello

#: A referee gives a bot no more matches at once than this.
MOST_AHEAD = 64


async def dial_in(launcher: Launcher, referee: Endpoint, hello: Hello) -> None:
    """Play until cancelled, and then finish the matches under way."""
    bridge = Bridge(referee, hello, Timing(), monotonic)
    adapter = launcher.line_adapter(bridge.session, owns_clock=False, processes=min(hello.concurrency, MOST_AHEAD))

    async def play() -> None:
        await adapter.greeted.wait()  # no match starts until the referee sees us
        await bridge.run_then_leave()

    carrying, playing = asyncio.create_task(adapter.run()), asyncio.create_task(play())
    try:
        await asyncio.wait([carrying, playing], return_when=asyncio.FIRST_COMPLETED)
    except asyncio.CancelledError:
        playing.cancel()
        await playing
    else:
        (carrying if carrying.done() else playing).result()
    finally:
        playing.cancel()
        carrying.cancel()
        await asyncio.wait([carrying, playing])
