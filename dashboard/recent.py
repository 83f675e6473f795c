"""Answers that are used again for a moment, so that a hall full of watchers costs little more than one."""

import asyncio
import time
from collections.abc import Callable, Hashable
from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar, cast

from fastapi import Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dashboard.callers import is_personal

T = TypeVar("T")

VALUES_KEPT = 16
#: A value is kept for this many times as long as it took to work out.
REST_FACTOR = 20
PAGES_KEPT = 64
PAGE_SECONDS = 1.0


@dataclass(slots=True)
class _Kept:
    value: Any = None
    until: float = float("-inf")
    renewing: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def is_stale(self) -> bool:
        return self.until < time.monotonic()


class Recent:
    """For values whose cost varies widely, such as a whole tournament. The dearer one is, the longer it is kept."""

    def __init__(self, most: int = VALUES_KEPT, rest_factor: int = REST_FACTOR) -> None:
        self._kept, self._rest_factor = lru_cache(most)(lambda _key: _Kept()), rest_factor

    def get(self, key: Hashable, work_out: Callable[[], T]) -> T:
        kept = self._kept(key)
        if kept.is_stale:
            began = time.thread_time()
            kept.value = work_out()
            kept.until = time.monotonic() + self._rest_factor * (time.thread_time() - began)
        return cast(T, kept.value)


def sharing_refreshes(app: ASGIApp) -> ASGIApp:
    """Open pages refresh with `Cache-Control: max-stale`, and share one answer a second, unless it is personal."""
    kept_for = lru_cache(PAGES_KEPT)(lambda _path, _query: _Kept())

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or not _may_share(Request(scope)):
            return await app(scope, receive, send)
        kept = kept_for(scope["path"], scope["query_string"])
        async with kept.renewing:
            if kept.is_stale:
                kept.value = await _recorded(app, scope, receive)
                if "set-cookie" not in Headers(scope=kept.value[0]):
                    kept.until = time.monotonic() + PAGE_SECONDS
            messages = deepcopy(kept.value)  # outer middleware writes to them
        for message in messages:
            await send(message)
        return None

    return serve


def _may_share(request: Request) -> bool:
    return request.headers.get("cache-control") == "max-stale" and not is_personal(request)


async def _recorded(app: ASGIApp, scope: Scope, receive: Receive) -> list[Message]:
    messages: list[Message] = []

    async def record(message: Message) -> None:
        messages.append(message)

    await app(scope, receive, record)
    return messages
