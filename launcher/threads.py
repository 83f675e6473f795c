"""The referee and the web server, each on a thread of its own."""

import asyncio
import logging
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from ipaddress import IPv4Network, IPv6Network

import uvicorn
from fastapi import FastAPI

from referee_service.event_loop import EventLoop
from referee_service.server import RefereeServer

log = logging.getLogger(__name__)

STOP_SECONDS = 8.0


@contextmanager
def refereeing(server: RefereeServer, on_failure: Callable[[], None]) -> Iterator[int]:
    """Yields the port, once it is open."""
    port: Future[int] = Future()
    loop, stop = EventLoop(), asyncio.Event()

    def run() -> None:
        try:
            loop.run_until_complete(server.run(port.set_result, stop))
        except Exception as error:
            if port.done():
                log.exception("the referee failed")
                on_failure()
            else:
                port.set_exception(error)

    thread = threading.Thread(target=run, name="referee", daemon=True)
    thread.start()
    try:
        yield port.result()
    finally:
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(stop.set)
        thread.join(STOP_SECONDS)


class _WebServer(uvicorn.Server):
    """Uvicorn's own wakes ten times a second, to see whether it should stop."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.stop: Future[None] = Future()

    async def main_loop(self) -> None:
        stopped = asyncio.wrap_future(self.stop)
        while not stopped.done():
            await self.on_tick(0)  # which renews the Date header
            await asyncio.wait([stopped], timeout=1)


@contextmanager
def serving_web(app: FastAPI, listener: socket.socket, proxies: Sequence[IPv4Network | IPv6Network]) -> Iterator[None]:
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=1,
        forwarded_allow_ips=list(map(str, proxies)),
    )
    server = _WebServer(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="web", daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.stop.set_result(None)
        thread.join(STOP_SECONDS)
