"""The read-only JSON API. The pages are drawn from what these same functions return."""

from fastapi import APIRouter

from dashboard.api import bots, games, ladders, matches, tournaments
from dashboard.api.model import Problem

router = APIRouter(prefix="/api", responses={"4XX": {"model": Problem, "description": "Why it was refused."}})
for subject in (games, ladders, bots, matches, tournaments):
    router.include_router(subject.router)
