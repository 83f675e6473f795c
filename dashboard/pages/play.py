"""The pages that show play: home, ladders, bots and matches."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from dashboard.api import bots, games, ladders, matches
from dashboard.pages import charts, tournaments
from dashboard.pages.rendering import bot_url, render
from dashboard.visit import Before, MoveNumber, Offset, Season, SeatNumber, Visit
from ladder.read_models.matches import Match
from ladder.store.matches import matches as stored_matches
from showring.errors import ShowringError
from showring.viewer.markup import viewer

router = APIRouter()

STANDINGS_SHOWN = 50
LIVE_SHOWN = 4
EVENTS_SHOWN = 3
LATEST_SHOWN = 6
VERSIONS_SHOWN = 8
BOT_MATCHES_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Rerun:
    """A finished match that a page plays by itself."""

    match: Match
    moves: int


@router.get("/")
def home(request: Request, visit: Visit) -> Response:
    latest = matches.list_matches(visit, limit=LATEST_SHOWN).items
    return render(
        request,
        "home.html",
        games=games.list_games(),
        events=tournaments.ahead(visit)[:EVENTS_SHOWN],
        ladders=ladders.list_ladders(visit),
        live=matches.list_live_matches(visit, limit=LIVE_SHOWN),
        latest=latest,
        rerun=_rerun(visit, latest),
    )


@router.get("/ladders/{name}")
def ladder(request: Request, visit: Visit, name: str, season: Season = 0, offset: Offset = 0) -> Response:
    shown = ladders.get_ladder(visit, name, season)
    standings = ladders.get_standings(visit, name, season, STANDINGS_SHOWN, offset)
    latest = matches.list_matches(visit, name, season, LATEST_SHOWN).items
    return render(
        request,
        "ladder.html",
        ladder=shown,
        game=games.even_if_missing(shown.game),
        seasons=ladders.get_ladder(visit, name).season if shown.closed else shown.season,
        standings=standings,
        offset=offset,
        scale=charts.interval_scale(standings.items),
        live=[] if shown.closed else matches.list_live_matches(visit, name, LIVE_SHOWN),
        latest=latest,
        rerun=_rerun(visit, latest),
    )


@router.get("/bots/{game}/{owner}/{name}")
def bot(
    request: Request,
    visit: Visit,
    game: str,
    owner: str,
    name: str,
    ladder: str | None = None,
    season: Season = 0,
    offset: Offset = 0,
    before: Before = 0,
) -> Response:
    shown = bots.get_bot(visit, game, owner, name, ladder, season)
    return render(
        request,
        "bot.html",
        bot=shown,
        game=games.even_if_missing(game),
        ladder=ladders.get_ladder(visit, shown.on.ladder, shown.on.season),
        chart=charts.elo_chart(shown.results),
        versions=bots.list_versions(visit, game, owner, name, ladder, season, VERSIONS_SHOWN, offset),
        matches=bots.list_bot_matches(visit, game, owner, name, BOT_MATCHES_SHOWN, before),
        offset=offset,
        before=before,
    )


@router.get("/matches")
def match_list(
    request: Request, visit: Visit, ladder: str | None = None, season: Season = 0, before: Before = 0
) -> Response:
    page = matches.list_matches(visit, ladder, season, before=before)
    return render(request, "matches.html", matches=page, ladder=ladder, before=before)


@router.get("/matches/{match_id}")
def match(request: Request, visit: Visit, match_id: int, move: MoveNumber = None, seat: SeatNumber = None) -> Response:
    stored = stored_matches.get(visit.connection, match_id)
    if stored.outcome is None:
        return render(request, "open_match.html", match=Match.of(stored))
    replay = stored_matches.replay_of(visit.connection, stored)
    shown = viewer(
        replay,
        lambda: visit.pictures.timeline(match_id),
        pictures=f"/matches/{match_id}/picture.svg",
        move=move,
        seat=seat,
        links={name: bot_url(replay.game, name) for name in replay.players},
    )
    return render(request, "replay.html", match=Match.of(stored), seed=replay.seed, viewer=shown)


def _rerun(visit: Visit, latest: Sequence[Match]) -> Rerun | None:
    """The newest of these that can be played through."""
    for match in latest:
        with suppress(ShowringError):  # it is void, or its rules are not installed
            match.setup.game_under(match.rules_version)
            record = stored_matches.record_of(visit.connection, stored_matches.get(visit.connection, match.id))
            return Rerun(match, len(record.actions))
    return None
