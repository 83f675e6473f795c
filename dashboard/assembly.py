"""Puts the pages, the API and their files together."""

import asyncio
from dataclasses import replace
from pathlib import Path

from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles

from dashboard import api, interactive, refusals
from dashboard.admission import admitting
from dashboard.headers import with_strict_headers
from dashboard.pages import assets, bots, guide, ladders, matches, tournaments
from dashboard.pictures import Pictures
from dashboard.recent import REST_FACTOR, Recent, SharedRefreshes
from dashboard.site import Site
from dashboard.visit import PAGE
from ladder.store import sight


def assemble(site: Site) -> FastAPI:
    app = FastAPI(
        title="Showring",
        summary="Games, ladders, bots, matches and events. Read-only, and it needs no token.",
        version="1",
        openapi_url="/api/openapi.json",
        generate_unique_id_function=lambda route: route.name,
        docs_url=None,  # FastAPI's own pages load scripts from other hosts
        redoc_url=None,
    )
    for_strangers = sight.for_strangers(site.database, private_server=site.private)
    app.state.site, app.state.turn = replace(site, database=for_strangers), asyncio.Lock()
    # These are shared by all callers, so a route first finds the match or the event through its own `Visit`.
    app.state.pictures, app.state.tournaments = Pictures(site.database), Recent()
    # One page names the winners of many tournaments, and each has to be read whole for that.
    app.state.winners = Recent(most=1_000, rest_factor=PAGE * REST_FACTOR)
    app.include_router(api.router)
    if not site.read_only:
        interactive.add_to(app, site)  # first, or /events/new would be taken for an id
    for subject in (ladders, bots, matches, tournaments, guide, assets):
        app.include_router(subject.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for refusal in refusals.HANDLED:
        app.add_exception_handler(refusal, refusals.explain)
    app.add_middleware(SharedRefreshes)
    app.add_middleware(admitting)
    app.add_middleware(GZipMiddleware, compresslevel=1)
    app.add_middleware(with_strict_headers)
    return app
