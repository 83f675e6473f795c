"""Matches. Until one has finished, its players and its public view are all that can be had."""

from collections.abc import Sequence
from typing import Any

import msgspec
from fastapi import APIRouter, Response

from dashboard.api.model import Page, page_of
from dashboard.pictures import live_tick
from dashboard.visit import PAGE, Before, Limit, MoveNumber, Season, SeatNumber, Visit
from ladder.errors import NotNow
from ladder.read_models.base import Model
from ladder.read_models.matches import Match
from ladder.store import public_queries
from ladder.store.matches import matches
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.status import Status
from ladder.store.ratings import ladders

router = APIRouter(tags=["matches"])


class Position(Model):
    moves: int
    """How many have been made."""
    view: Any


@router.get("/matches")
def list_matches(
    visit: Visit, ladder: str | None = None, season: Season = 0, limit: Limit = PAGE, before: Before = 0
) -> Page[Match]:
    """Matches that have ended, newest first, of one ladder or of all."""
    ladder_id = ladders.find(visit.connection, ladder, season).id if ladder else None
    return match_page(public_queries.ended(visit.connection, ladder_id, limit + 1, before), limit)


@router.get("/matches/live")
def list_live_matches(visit: Visit, ladder: str | None = None, limit: Limit = PAGE) -> list[Match]:
    """Matches under way, oldest first."""
    ladder_id = ladders.find(visit.connection, ladder).id if ladder else None
    return [Match.of(match) for match in public_queries.running(visit.connection, ladder_id, limit)]


@router.get("/matches/{match_id}")
def get_match(visit: Visit, match_id: int) -> Match:
    """A match's players, and its result if it has one."""
    return Match.read(visit.connection, match_id)


@router.get("/matches/{match_id}/replay", response_model=dict[str, Any])
def get_replay(visit: Visit, match_id: int) -> Response:
    """A finished match's seed and moves, as a replay file."""
    replay = matches.replay_of(visit.connection, matches.get(visit.connection, match_id))
    return Response(msgspec.json.encode(replay), media_type="application/json")


@router.get("/matches/{match_id}/position")
def get_position(visit: Visit, match_id: int, move: MoveNumber = None, seat: SeatNumber = None) -> Position:
    """The public view of a match under way, or any view of any position of a finished one."""
    if is_live(matches.get(visit.connection, match_id), move, seat):
        moves, view = visit.pictures.live_view(match_id, live_tick())
        return Position(moves=moves, view=view)
    timeline = visit.pictures.timeline(match_id)
    moves = timeline.stop_at(move)
    return Position(moves=moves, view=timeline.view(moves, seat))


def is_live(match: StoredMatch, move: int | None, seat: int | None) -> bool:
    """Whether to show the match as it stands, or from its replay. Raises `NotNow` if it can't be shown as asked."""
    if match.outcome:
        return False
    if match.status is not Status.RUNNING:
        raise NotNow(f"match {match.id} is {match.status.shown}, so it has no position to show")
    if move is not None or seat is not None:
        raise NotNow(f"match {match.id} is being played; until it ends, only the public view of the present is shown")
    return True


def match_page(stored: Sequence[StoredMatch], limit: int) -> Page[Match]:
    return page_of([Match.of(match) for match in stored], limit, lambda match: match.id)
