"""A network link on loopback, which can be dropped, stalled, severed, delayed and slowed."""

import asyncio
import threading
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from rig.waiting import free_port

#: A severed connection's two ends are each left open for this long after the other has closed.
LINGER_SECONDS = 120


@dataclass(eq=False)
class _Connection:
    ends: list[asyncio.StreamWriter] = field(default_factory=list)
    is_severed: bool = False

    def reset(self) -> None:
        for end in self.ends:
            end.transport.abort()


class Link:
    """Carries TCP to a port of this machine. It acknowledges all that it is sent, as a proxy or a tunnel does."""

    def __init__(self, target: int | str) -> None:
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        #: Each way. Both may be changed at any time.
        self.delay_seconds = 0.0
        self.bytes_a_second = float("inf")
        self._target = int(str(target).rpartition(":")[2])
        self._connections: set[_Connection] = set()
        self._is_dropped = False
        self._flowing = asyncio.Event()
        self._loop = asyncio.new_event_loop()

    def __enter__(self) -> Self:
        self._flowing.set()
        self._thread = threading.Thread(target=self._loop.run_forever, name="link", daemon=True)
        self._thread.start()
        self._server: asyncio.Server = self._run(
            asyncio.start_server(self._serve, "127.0.0.1", self.port, backlog=4096)
        )
        return self

    def __exit__(self, *_: object) -> None:
        self.drop()
        self._run(self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def drop(self) -> None:
        """Reset every connection, and each new one, until it is mended."""
        self._is_dropped = True
        for connection in self._connections.copy():
            self._loop.call_soon_threadsafe(connection.reset)

    def stall(self) -> None:
        """Hold everything back until it is mended."""
        self._loop.call_soon_threadsafe(self._flowing.clear)

    def sever(self) -> None:
        """As a failover does: the present connections stay open and carry nothing ever again, while new ones work."""
        for connection in self._connections.copy():
            connection.is_severed = True

    def mend(self) -> None:
        self._is_dropped, self.delay_seconds = False, 0.0
        self._loop.call_soon_threadsafe(self._flowing.set)

    def _run(self, step: Coroutine[Any, Any, Any]) -> Any:
        return asyncio.run_coroutine_threadsafe(step, self._loop).result()

    async def _close(self) -> None:
        self._server.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    async def _serve(self, near_reader: asyncio.StreamReader, near: asyncio.StreamWriter) -> None:
        connection = _Connection([near])
        self._connections.add(connection)
        with suppress(OSError, ExceptionGroup, asyncio.CancelledError):
            await self._flowing.wait()
            if not self._is_dropped:
                far_reader, far = await asyncio.open_connection("127.0.0.1", self._target)
                connection.ends.append(far)
                async with asyncio.TaskGroup() as group:
                    for source, sink in ((near_reader, far), (far_reader, near)):
                        on_the_way = asyncio.Queue[tuple[float, bytes]]()
                        group.create_task(self._take(source, on_the_way))
                        group.create_task(self._deliver(connection, on_the_way, sink))
        connection.reset()
        self._connections.discard(connection)

    async def _take(self, source: asyncio.StreamReader, on_the_way: asyncio.Queue[tuple[float, bytes]]) -> None:
        with suppress(OSError):
            while data := await source.read(1 << 16):
                on_the_way.put_nowait((self._loop.time() + self.delay_seconds, data))
        on_the_way.put_nowait((0, b""))

    async def _deliver(
        self, connection: _Connection, on_the_way: asyncio.Queue[tuple[float, bytes]], sink: asyncio.StreamWriter
    ) -> None:
        while True:
            due, data = await on_the_way.get()
            if (wait := max(0, due - self._loop.time()) + len(data) / self.bytes_a_second) > 0:
                await asyncio.sleep(wait)
            await self._flowing.wait()
            if not data:
                await asyncio.sleep(LINGER_SECONDS * connection.is_severed)
                sink.close()
                return
            if not connection.is_severed:
                sink.write(data)
                await sink.drain()
