"""The pages that explain: rules, how to write a bot, and the API."""

from collections import defaultdict
from functools import cache
from importlib.metadata import entry_points

from fastapi import APIRouter, Request, Response

from dashboard import sdk_wheel
from dashboard.api import games, ladders, server
from dashboard.pages.assets import proto_names
from dashboard.pages.rendering import render
from dashboard.visit import Visit
from ladder.errors import NotFound
from ladder.languages import LANGUAGES
from showring.errors import printable, suggest
from showring.games import catalogue
from showring.starters import FILE_TO_EDIT

router = APIRouter()


@router.get("/games/{slug}")
def rules(request: Request, visit: Visit, slug: str) -> Response:
    game = games.get_game(slug)
    return render(request, "rules.html", game=game, ladders=[x for x in ladders.list_ladders(visit) if x.game == slug])


@router.get("/write")
def write_a_bot(request: Request, visit: Visit, game: str = "plant", language: str = "python") -> Response:
    if language not in FILE_TO_EDIT:
        raise NotFound(f'there is no starter in "{printable(language)}"; {suggest(language, FILE_TO_EDIT)}')
    about = server.get_server(request, visit)
    own = [ladder.name for ladder in ladders.list_ladders(visit) if ladder.game == game]
    return render(
        request,
        "write.html",
        game=games.get_game(game),
        games=games.list_games(),
        ladder=game if game in own else next(iter(own), None),
        language=language,
        starters=FILE_TO_EDIT,
        titles={name: each.title for name, each in LANGUAGES.items()},
        server=about,
        requirement=f'"showring-sdk[openspiel] @ {about.sdk}"' if catalogue.is_apart(game) else about.sdk,
        plug_ins=_plug_ins(),
        open_signup=visit.site.open_signup,
        protos=proto_names(),
    )


@router.get("/sdk/{name}")
def sdk(name: str) -> Response:
    if name != sdk_wheel.FILE_NAME:
        raise NotFound(f"this server's SDK is now /sdk/{sdk_wheel.FILE_NAME}")
    return Response(sdk_wheel.wheel(), media_type="application/zip")


@router.get("/api")
def api_reference(request: Request, _visit: Visit) -> Response:
    return render(request, "api.html", spec=request.app.openapi(), spec_url=request.app.openapi_url)


@cache
def _plug_ins() -> dict[str, list[str]]:
    """The slugs of the games that each other package gives."""
    found = defaultdict[str, list[str]](list)
    for entry in entry_points(group=catalogue.ENTRY_POINT_GROUP):
        if entry.dist:
            found[f"{entry.dist.name} {entry.dist.version}"].append(entry.name)
    return found
