"""Lists of matches, and the page of one."""

from fastapi import APIRouter, Request, Response

from dashboard.api import ladders, matches
from dashboard.pages.rendering import macro, render
from dashboard.visit import Before, GameFilter, LadderFilter, MoveNumber, Season, SeatNumber, Visit
from ladder.actions import bots
from ladder.read_models.matches import Match
from ladder.store.matches import matches as stored_matches
from showring.viewer.markup import viewer

router = APIRouter()


@router.get("/matches")
def match_list(
    request: Request,
    visit: Visit,
    ladder: LadderFilter = None,
    season: Season = 0,
    game: GameFilter = None,
    before: Before = 0,
) -> Response:
    page = matches.list_matches(visit, ladder, season, game, before=before)
    shown = ladders.get_ladder(visit, ladder, season) if ladder else None
    return render(request, "matches.html", matches=page, ladder=shown, game=game, before=before)


@router.get("/matches/{match_id}")
def match(request: Request, visit: Visit, match_id: int, move: MoveNumber = None, seat: SeatNumber = None) -> Response:
    stored = stored_matches.get(visit.connection, match_id)
    (shown,) = Match.all_of(visit.connection, [stored])
    if stored.outcome is None:
        return render(request, "open_match.html", match=shown)
    replay = stored_matches.replay_of(visit.connection, stored)
    if visit.person:
        replay.notes = bots.read_notes(visit.database, visit.person, match_id)
    markup = viewer(
        replay,
        lambda: visit.pictures.timeline(match_id),
        pictures=f"/matches/{match_id}/picture.svg",
        move=move,
        seat=seat,
        names=[macro("player", shown, each) for each in shown.seats],
        clock=stored.setup.clock,
    )
    return render(request, "replay.html", match=shown, seed=replay.seed, viewer=markup)
