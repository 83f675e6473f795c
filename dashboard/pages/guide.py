"""The pages that explain: rules, how to write a bot, and the API."""

from fastapi import APIRouter, Request, Response

from dashboard.api import games, ladders
from dashboard.pages.assets import proto_names
from dashboard.pages.rendering import render
from dashboard.visit import Visit

router = APIRouter()

_EVERY_HOST = ("0.0.0.0", "[::]")


@router.get("/games/{slug}")
def rules(request: Request, visit: Visit, slug: str) -> Response:
    game = games.get_game(slug)
    return render(request, "rules.html", game=game, ladders=[x for x in ladders.list_ladders(visit) if x.game == slug])


@router.get("/write")
def write_a_bot(request: Request, visit: Visit, game: str = "plant") -> Response:
    return render(
        request,
        "write.html",
        game=games.get_game(game),
        games=games.list_games(),
        server=_reachable(visit.site.bots_address(), request.url.hostname or "localhost"),
        open_signup=visit.site.open_signup,
        protos=proto_names(),
    )


@router.get("/api")
def api_reference(request: Request, _visit: Visit) -> Response:
    return render(request, "api.html", spec=request.app.openapi(), spec_url=request.app.openapi_url)


def _reachable(address: str, page_host: str) -> str:
    """A server that listens on every host is reached at the one that this page was."""
    scheme, slashes, rest = address.rpartition("//")
    host, _, port = rest.rpartition(":")
    if host not in _EVERY_HOST:
        return address
    return f"{scheme}{slashes}{f'[{page_host}]' if ':' in page_host else page_host}:{port}"
