"""Waiting on conditions, finding free ports, and asking what listens on them."""

import random
import socket
import time
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

POLL_SECONDS = 0.05


def wait_for(condition: Callable[[], T | None], what: str, seconds: float = 120, every: float = POLL_SECONDS) -> T:
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds:g} s for {what}")
        time.sleep(every)
    return value


def free_port() -> int:
    """One below the range that outgoing connections use, so that it stays free while its server restarts."""
    while True:
        port = random.SystemRandom().randrange(12_000, 32_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def fetch(url: str) -> str:
    """A page from this machine, past any proxy that the environment names."""
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=120) as response:
        return str(response.read().decode())


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
