"""The read-only JSON API. The pages are drawn from what these same functions return."""

from fastapi import APIRouter, Depends

from dashboard.api import bots, competitions, games, ladders, matches, server, tournaments
from dashboard.api.model import refusals
from dashboard.api.parameters import refuse_misplaced

router = APIRouter(prefix="/api", dependencies=[Depends(refuse_misplaced)], responses=refusals(400, 404, "4XX", 503))
for subject in (server, games, ladders, bots, matches, tournaments, competitions):
    router.include_router(subject.router)
