"""A server's life, from its start to a clean stop."""

import gc
import logging
import os
import resource
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from launcher.addresses import Address
from launcher.logs import start_logging
from launcher.roles import ServerRole
from launcher.settings import Settings
from showring.errors import ShowringError

if TYPE_CHECKING:
    from launcher.server import Server

log = logging.getLogger(__name__)

#: A stop that takes longer, say because the database hangs, is cut short. That loses no more than a crash does.
STOP_SECONDS = 25
#: Between collections. At Python's 700, one commit's turns would all be promoted, and looked through again and again.
YOUNG_OBJECTS = 100_000


def serve(settings: Settings, *, announce: bool = True) -> None:
    with running(settings) as server:
        if announce:
            places = {"bots connect to": server.bots_address, "the dashboard is at": server.web_address}
            where = "".join(f"; {words} {address}" for words, address in places.items() if address)
            log.info("%s is ready%s", f"the {settings.role} role" if settings.role else "Showring", where)
        server.main_work()
    if server.failed:
        raise ShowringError("the server stopped after a fault; its log says which")


@contextmanager
def running(settings: Settings) -> Iterator["Server"]:
    """A started server. Ctrl-C and SIGTERM set its `stopping`."""
    _require_free_addresses(settings)
    start_logging(settings)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)  # each bot takes one
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or a fit would take every core from play
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="showring-")))
        if settings.redis and settings.role in (None, ServerRole.WORKER):
            # Forked workers count through files. prometheus_client looks for this as it is imported.
            os.environ.setdefault("PROMETHEUS_MULTIPROC_DIR", str(scratch))
        # What is imported lasts for good, so the collector needn't look through it, now or in the middle of play.
        gc.disable()
        from launcher.server import Server

        gc.freeze()
        gc.set_threshold(YOUNG_OBJECTS)
        gc.enable()
        server = Server(settings, stack, scratch)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: server.stopping.set())
        try:
            server.start()
            yield server
        finally:
            deadline = threading.Timer(STOP_SECONDS, os._exit, [1])
            deadline.daemon = True
            deadline.start()


def _require_free_addresses(settings: Settings) -> None:
    """Before anything is made or logged, and because gRPC wouldn't say why it can't listen."""
    for flag, address, role in (
        ("--listen", settings.listen, ServerRole.REFEREE),
        ("--web", settings.web, ServerRole.DASHBOARD),
    ):
        if settings.role in (None, role):
            Address.parse(address).bind(flag).close()
