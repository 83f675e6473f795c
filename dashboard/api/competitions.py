"""Competitions."""

from typing import Annotated

from fastapi import APIRouter, Path

from dashboard.visit import Visit
from ladder.actions.competitions import showing
from ladder.read_models.competitions import Competition, Summary

router = APIRouter(tags=["competitions"])

CompetitionId = Annotated[int, Path(description="A competition's id.", examples=[1])]


@router.get("/competitions")
def list_competitions(visit: Visit) -> list[Summary]:
    """Competitions, newest first. A private one is listed only to its members and staff."""
    return showing.list_all(visit.database, visit.caller)


@router.get("/competitions/{competition_id}")
def get_competition(visit: Visit, competition_id: CompetitionId) -> Competition:
    """A competition and its teams. With a member's token, also which version of their team's bot counts."""
    return showing.show(visit.database, visit.caller, competition_id)
