"""The threads on which calls wait for the database."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Generic, TypeVar

Key = TypeVar("Key")
Found = TypeVar("Found")

#: Well under the parameters that SQLite and Postgres allow a statement.
LARGEST_BATCH = 500

# Apart from the referee's own threads, so that a crowd of callers never holds up a commit.
_threads = ThreadPoolExecutor(6, "rpc")


def in_thread(function: Callable[..., Found], *arguments: object) -> asyncio.Future[Found]:
    return asyncio.get_running_loop().run_in_executor(_threads, function, *arguments)


class Batches(Generic[Key, Found]):
    """Look-ups that wait together are made together, so that a crowd costs few statements.

    None joins a batch that has begun, so each sees all that was committed before it was asked for.
    """

    def __init__(self, look_up: Callable[[list[Key]], Mapping[Key, Found]]) -> None:
        self._look_up = look_up
        self._waiting: dict[asyncio.Future[Found | None], Key] = {}
        self._working: asyncio.Task[None] | None = None

    async def find(self, key: Key) -> Found | None:
        """Raises whatever its batch did."""
        answer: asyncio.Future[Found | None] = asyncio.get_running_loop().create_future()
        self._waiting[answer] = key
        if self._working is None or self._working.done():
            self._working = asyncio.create_task(self._work())
        try:
            return await answer
        finally:
            self._waiting.pop(answer, None)

    async def _work(self) -> None:
        while batch := {answer: self._waiting.pop(answer) for answer in list(islice(self._waiting, LARGEST_BATCH))}:
            looking = in_thread(self._look_up, list(batch.values()))
            await asyncio.wait([looking])
            error = looking.exception()
            for answer, key in batch.items():
                if answer.done():  # its caller has gone
                    continue
                if error:
                    answer.set_exception(error)
                else:
                    answer.set_result(looking.result().get(key))
