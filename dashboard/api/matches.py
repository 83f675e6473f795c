"""Matches. Until one has finished, its players and its public view are all that can be had."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Query, Response

from dashboard.api.games import known_slug
from dashboard.api.model import Page, page_of, refusals
from dashboard.api.parameters import MatchId
from dashboard.pictures import live_tick
from dashboard.visit import PAGE, Before, GameFilter, LadderFilter, Limit, MoveNumber, Season, SeatNumber, Visit
from ladder.errors import Invalid, NotFound, NotNow
from ladder.read_models.base import Model
from ladder.read_models.matches import Match
from ladder.store import public_queries
from ladder.store.matches import feed, matches
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.status import Status
from ladder.store.ratings import ladders

router = APIRouter(tags=["matches"])


class Position(Model):
    moves: int
    """How many have been made."""
    view: Any


class Results(Model):
    items: list[Match]
    next: int
    """The `after` that asks for whatever follows. It is never null: with no items, ask again later."""


@router.get("/results")
def list_results(
    visit: Visit,
    after: Annotated[int, Query(ge=0, le=matches.LARGEST_ID, description="The last `next`; 0 is the start.")] = 0,
    limit: Limit = PAGE,
) -> Results:
    """Matches in the order that they ended. Following `next` gives each exactly once, however many end at once."""
    if after > (last := feed.last_number(visit.connection)):
        raise NotFound(f"after: this server's results only go up to {last}; is {after} another database's cursor?")
    stored, cursor = feed.after(visit.connection, after, limit)
    return Results(items=Match.all_of(visit.connection, stored), next=cursor)


@router.get("/matches")
def list_matches(
    visit: Visit,
    ladder: LadderFilter = None,
    season: Season = 0,
    game: GameFilter = None,
    limit: Limit = PAGE,
    before: Before = 0,
) -> Page[Match]:
    """Matches that have ended, the last to begin first. To keep up with them as they end, use /api/results."""
    ladder_id, slug = _narrowed(visit, ladder, season, game)
    return match_page(
        visit, public_queries.ended(visit.connection, limit + 1, before, ladder_id=ladder_id, game=slug), limit
    )


@router.get("/matches/live")
def list_live_matches(
    visit: Visit, ladder: LadderFilter = None, game: GameFilter = None, limit: Limit = PAGE
) -> list[Match]:
    """Matches under way, oldest first."""
    stored = public_queries.running(visit.connection, *_narrowed(visit, ladder, 0, game), limit)
    return Match.all_of(visit.connection, stored)


@router.get("/matches/{match_id}")
def get_match(visit: Visit, match_id: MatchId) -> Match:
    """A match's players, and its result if it has one."""
    return Match.read(visit.connection, match_id)


@router.get("/matches/{match_id}/replay", response_model=dict[str, Any], responses=refusals(409))
def get_replay(visit: Visit, match_id: MatchId) -> Response:
    """A finished match's seed and moves, as a replay file."""
    replay = matches.replay_of(visit.connection, matches.get(visit.connection, match_id))
    return Response(msgspec.json.encode(replay), media_type="application/json")


@router.get("/matches/{match_id}/position", responses=refusals(409))
def get_position(visit: Visit, match_id: MatchId, move: MoveNumber = None, seat: SeatNumber = None) -> Position:
    """The public view of a match under way, or any view of any position of a finished one."""
    if is_live(matches.get(visit.connection, match_id), move, seat):
        moves, view, _ = visit.pictures.live_view(match_id, live_tick())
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


def match_page(visit: Visit, stored: Sequence[StoredMatch], limit: int) -> Page[Match]:
    return page_of(Match.all_of(visit.connection, stored), limit, lambda match: match.id)


def _narrowed(visit: Visit, ladder: str | None, season: int, game: str | None) -> tuple[int | None, str | None]:
    """The id of the season and the slug of the game that were asked for."""
    slug = known_slug(visit, game)
    if not ladder:
        if season:
            raise Invalid("season: each ladder counts its own seasons, so give ladder too")
        return None, slug
    found = ladders.find(visit.connection, ladder, season)
    if slug not in (None, found.setup.slug):
        raise Invalid(f"game: the ladder {found.name} plays {found.setup.slug}, not {slug}")
    return found.id, slug
