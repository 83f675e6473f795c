"""The referee's event loop, which takes gRPC's events in batches.

grpc.aio wakes its loop with one byte for each event. It then handles every waiting event, but reads only one byte (see
its completion_queue.pyx.pxi). So a busy loop would turn once for each event anyway, and a few hundred unread bytes
would hold up the thread that brings them.
"""

import socket
from collections.abc import Callable
from typing import Any

import uvloop

_GRPC_READER = "PollerCompletionQueue._handle_events"


class EventLoop(uvloop.Loop):
    def add_reader(self, fd: Any, callback: Callable[..., Any], *args: Any) -> None:  # type: ignore[override]
        if _GRPC_READER in repr(callback):
            callback, args = _skip_spare_wakeups, (fd, callback)
        super().add_reader(fd, callback, *args)


def _skip_spare_wakeups(wakeups: socket.socket, handle_events: Callable[[], object]) -> None:
    if spare := len(wakeups.recv(4096, socket.MSG_PEEK)) - 1:
        wakeups.recv(spare)
    handle_events()
