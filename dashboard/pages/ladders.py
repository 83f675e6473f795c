"""The home page, and the pages of games and ladders."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from dashboard.api import games, ladders, matches
from dashboard.pages import charts, tournaments
from dashboard.pages.rendering import render
from dashboard.visit import Offset, Season, Visit
from ladder.read_models.matches import Match
from ladder.store.hosting import hosts
from ladder.store.matches import matches as stored_matches
from showring.errors import ShowringError

router = APIRouter()

STANDINGS_SHOWN = 50
LIVE_SHOWN = 4
EVENTS_SHOWN = 3
LATEST_SHOWN = 6


@dataclass(frozen=True, slots=True)
class Rerun:
    """A finished match that a page plays by itself."""

    match: Match
    moves: int


@router.get("/")
def home(request: Request, visit: Visit) -> Response:
    latest = matches.list_matches(visit, limit=LATEST_SHOWN).items
    opened = ladders.list_ladders(visit)
    return render(
        request,
        "home.html",
        games=_played_on(opened),
        events=tournaments.ahead(visit)[:EVENTS_SHOWN],
        ladders=opened,
        hosts_bots=hosts.capacity(visit.connection) > 0,
        live=matches.list_live_matches(visit, limit=LIVE_SHOWN),
        latest=latest,
        rerun=_rerun(visit, latest),
    )


@router.get("/games")
def game_list(request: Request, visit: Visit) -> Response:
    opened = ladders.list_ladders(visit)
    return render(request, "games.html", games=_played_on(opened), apart=games.list_games(apart=True), ladders=opened)


def _played_on(opened: Sequence[ladders.Ladder]) -> list[games.Game]:
    return games.played_on(ladder.game for ladder in opened)


@router.get("/ladders")
def ladder_list(request: Request, visit: Visit) -> Response:
    return render(request, "ladders.html", ladders=ladders.list_ladders(visit))


@router.get("/ladders/{name}")
def ladder(request: Request, visit: Visit, name: str, season: Season = 0, offset: Offset = 0) -> Response:
    shown = ladders.get_ladder(visit, name, season)
    standings = ladders.get_standings(visit, name, season, STANDINGS_SHOWN, offset)
    latest = matches.list_matches(visit, name, season, limit=LATEST_SHOWN).items
    return render(
        request,
        "ladder.html",
        ladder=shown,
        game=games.even_if_missing(shown.game),
        seasons=ladders.get_ladder(visit, name).season if shown.closed else shown.season,
        standings=standings,
        offset=offset,
        scale=charts.interval_scale(standings.items),
        live=[] if shown.closed else matches.list_live_matches(visit, name, limit=LIVE_SHOWN),
        latest=latest,
        rerun=_rerun(visit, latest),
    )


def _rerun(visit: Visit, latest: Sequence[Match]) -> Rerun | None:
    """The newest of these that can be played through."""
    for match in latest:
        with suppress(ShowringError):  # it is void, or its rules are not installed
            match.setup.game_under(match.rules_version)
            record = stored_matches.record_of(visit.connection, stored_matches.get(visit.connection, match.id))
            return Rerun(match, len(record.actions))
    return None
