"""Answers that are used again for a moment, so that a hall full of watchers costs little more than one."""

import asyncio
import time
from collections.abc import Callable, Hashable
from contextlib import nullcontext, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache
from math import inf
from typing import Any, TypeVar, cast

from fastapi import Request
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dashboard.callers import is_personal

T = TypeVar("T")

VALUES_KEPT = 16
#: A value is kept for this many times as long as it took to work out.
REST_FACTOR = 20
PAGES_KEPT = 512
PAGE_SECONDS = 1.0
#: An answer that nobody has asked for in this long is never used again.
WATCHED_SECONDS = 5.0
RENEWALS_WAITED_FOR = 3


@dataclass(slots=True)
class _Kept:
    value: Any = None
    until: float = -inf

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

    def forget(self, key: Hashable) -> None:
        self._kept(key).until = -inf


@dataclass(slots=True)
class _Page:
    #: Empty if it has no answer that can be shared.
    messages: list[Message] = field(default_factory=list)
    made_at: float = -inf
    asked_at: float = -inf
    renewal: asyncio.Task[None] | None = None


class SharedRefreshes:
    """Open pages refresh with `Cache-Control: max-stale`, and share one answer a second, unless it is personal.

    When too many different pages are open for that, each gets its last answer at once, and they are renewed in turn.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._page_for = lru_cache(PAGES_KEPT)(lambda _path, _query: _Page())
        self._turn, self._renewals = asyncio.Lock(), set[asyncio.Task[None]]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or not _may_share(Request(scope)):
            return await self._app(scope, receive, send)
        page, now = self._page_for(scope["path"], scope["query_string"]), time.monotonic()
        if now - page.made_at > PAGE_SECONDS and not page.renewal:
            if now - page.asked_at > WATCHED_SECONDS:
                page.messages = []
            page.renewal = asyncio.create_task(self._renew(page, dict(scope)))
            self._renewals.add(page.renewal)
        page.asked_at = now
        if page.renewal and not (page.messages and self._is_crowded):
            await asyncio.wait([page.renewal])
        if not page.messages:
            return await self._app(scope, receive, send)
        start, *body = deepcopy(page.messages)  # outer middleware writes to them
        MutableHeaders(scope=start)["age"] = str(int(time.monotonic() - page.made_at))
        for message in (start, *body):
            await send(message)
        return None

    @property
    def _is_crowded(self) -> bool:
        return len(self._renewals) > RENEWALS_WAITED_FOR

    async def _renew(self, page: _Page, scope: Scope) -> None:
        messages: list[Message] = []
        # A page with nothing to show meanwhile doesn't queue behind those that have.
        async with self._turn if page.messages else nullcontext():
            began = time.monotonic()
            with suppress(Exception):  # each request then meets the fault by itself
                messages = await _recorded(self._app, scope)
            is_shareable = messages and "set-cookie" not in Headers(scope=messages[0])
            self._renewals.discard(page.renewal)
            page.messages, page.made_at, page.renewal = messages if is_shareable else [], time.monotonic(), None
            if self._is_crowded:  # leave time to play, and to answer
                await asyncio.sleep(page.made_at - began)


def _may_share(request: Request) -> bool:
    asks_to = request.headers.get("cache-control") == "max-stale"
    return asks_to and not (is_personal(request) or request.url.path.startswith("/sign-in/"))  # those work only once


async def _recorded(app: ASGIApp, scope: Scope) -> list[Message]:
    """It may outlast the request that began it."""
    messages, request = list[Message](), asyncio.Queue[Message]()
    request.put_nowait({"type": "http.request"})

    async def record(message: Message) -> None:
        messages.append(message)

    await app(scope, request.get, record)
    return messages
