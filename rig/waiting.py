"""Waiting on conditions, finding free ports, and asking what listens on them."""

import socket
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

POLL_SECONDS = 0.05
#: Below those that outgoing connections use.
PORTS, PORTS_A_BLOCK = range(12_000, 32_000), 100


def wait_for(condition: Callable[[], T | None], what: str, seconds: float = 120, every: float = POLL_SECONDS) -> T:
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds:g} s for {what}")
        time.sleep(every)
    return value


def free_port() -> int:
    """One that nobody else is given, so that it stays free while its server starts and restarts."""
    with _taking_a_port:
        while True:
            port = next(_ports)
            with suppress(OSError), socket.create_server(("127.0.0.1", port)):
                return port


def _own_ports() -> Iterator[int]:
    """A socket that is named after a block of ports keeps other processes off it, until this one ends."""
    claims = []
    for first in PORTS[::PORTS_A_BLOCK]:
        with suppress(OSError):
            claims.append(socket.create_server(f"\0showring-ports-{first}", family=socket.AF_UNIX))
            yield from range(first, first + PORTS_A_BLOCK)


_ports, _taking_a_port = _own_ports(), threading.Lock()


def fetch(url: str) -> str:
    """A page from this machine, past any proxy that the environment names."""
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=120) as response:
        return str(response.read().decode())


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
