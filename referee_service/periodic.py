"""Jobs that visit every stream or every live match, again and again."""

import asyncio
import time
from collections.abc import Callable

#: The share of the loop's time that one job may take, unless it would then rest for longer than it may.
SHARE = 0.01
IDLE_REST = 0.5


async def repeat(job: Callable[[], None], rest: float, longest_rest: float, is_idle: Callable[[], bool]) -> None:
    """For ever, resting for longer when there is a crowd to visit, or nobody."""
    took = 0.0
    while True:
        await asyncio.sleep(IDLE_REST if is_idle() else max(rest, min(took / SHARE, longest_rest)))
        began = time.thread_time()
        job()
        took = time.thread_time() - began
