"""The web application."""

import asyncio

from fastapi import APIRouter, FastAPI
from starlette.types import ASGIApp, Receive, Scope, Send

from dashboard.site import Site


def monitoring_app(probes: APIRouter) -> FastAPI:
    """For a role that has no pages."""
    app = FastAPI(openapi_url=None)
    app.include_router(probes)
    return app


def dashboard_app(probes: APIRouter, site: Site) -> FastAPI:
    app = monitoring_app(probes)
    app.mount("", _OnFirstVisit(site))
    return app


class _OnFirstVisit:
    """The pages take half a second to import. A server starts without them, and one that nobody watches never pays."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._pages: ASGIApp | None = None
        self._assembling = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._assembling:
            self._pages = self._pages or await asyncio.to_thread(self._assemble)
        await self._pages(scope, receive, send)

    def _assemble(self) -> ASGIApp:
        from dashboard.assembly import assemble

        return assemble(self._site)
