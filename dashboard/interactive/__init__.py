"""The pages on which people sign in, play and change things. They only translate: `ladder.actions` has the rules."""

import asyncio

from fastapi import FastAPI

from dashboard.interactive import account, competitions, own_bots, play, sign_in, tournaments, uploads
from dashboard.interactive.rates import Rates
from dashboard.site import Site


def add_to(app: FastAPI, site: Site) -> None:
    app.state.rates, app.state.unpacking = Rates(), asyncio.Lock()
    for subject in (sign_in, account, play, uploads, own_bots, tournaments, competitions):
        app.include_router(subject.router, include_in_schema=False)
    if site.openid:
        from dashboard.interactive import openid  # Authlib is slow to import

        app.state.openid = openid.client_for(site.openid)
        app.include_router(openid.router, include_in_schema=False)
