"""The search for a bot, and a bot's record."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from dashboard.api import bots, games, ladders
from dashboard.api.matches import match_page
from dashboard.api.model import Page
from dashboard.pages import charts
from dashboard.pages.rendering import render
from dashboard.visit import Before, GameFilter, LadderFilter, Offset, Search, Season, Visit
from ladder.read_models.matches import Match
from ladder.store.matches import matches

router = APIRouter()

VERSIONS_SHOWN = 8
MATCHES_SHOWN = 10


@router.get("/bots")
def search(request: Request, visit: Visit, q: Search = "", game: GameFilter = None, offset: Offset = 0) -> Response:
    found = bots.list_bots(visit, q, game, offset=offset)
    return render(request, "bots.html", found=found, q=q, game=game, games=games.list_games(), offset=offset)


@router.get("/bots/{game}/{owner}/{name}")
def bot(
    request: Request,
    visit: Visit,
    game: str,
    owner: str,
    name: str,
    ladder: LadderFilter = None,
    season: Season = 0,
    offset: Offset = 0,
    before: Before = 0,
    against: str = "",
    every_match: Annotated[bool, Query(alias="all")] = False,
) -> Response:
    shown, rules = bots.get_bot(visit, game, owner, name, ladder, season), games.even_if_missing(game)
    every_match = every_match or not (ladder or season or shown.rated_on)
    if against:
        listed = _meetings(visit, shown, against, before)
    else:
        on, number = (None, 0) if every_match else (shown.on.ladder, shown.on.season)
        listed = bots.list_bot_matches(visit, game, owner, name, on, number, MATCHES_SHOWN, before)
    return render(
        request,
        "bot.html",
        bot=shown,
        game=rules,
        ladder=ladders.get_ladder(visit, shown.on.ladder, shown.on.season),
        chart=charts.results_chart(shown.results, cooperative=rules.cooperative),
        versions=bots.list_versions(visit, game, owner, name, ladder, season, VERSIONS_SHOWN, offset),
        matches=listed,
        against=against,
        own=visit.own_bots(game),
        every_match=every_match,
        offset=offset,
        before=before,
    )


def _meetings(visit: Visit, shown: bots.Bot, rival: str, before: int) -> Page[Match]:
    """The very matches that the head to head counts."""
    met = next((each.matches for each in shown.rivals if each.bot == rival), [])
    ids = [match_id for match_id in met if not before or match_id < before][: MATCHES_SHOWN + 1]
    return match_page(visit, matches.by_ids(visit.connection, ids), MATCHES_SHOWN)
