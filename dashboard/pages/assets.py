"""What pages load beside the static files: drawings, the viewer, and the protocol."""

from importlib.resources import files

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse

from dashboard import pictures
from dashboard.api.matches import is_live
from dashboard.visit import MoveNumber, SeatNumber, Visit
from ladder.errors import NotFound
from ladder.store.matches import matches
from showring.errors import printable, suggest
from showring.games.layout import narrowed
from showring.viewer.markup import asset, stylesheet

router = APIRouter()

#: A plugged-in game draws what it likes, so a drawing that is opened by itself may do nothing at all.
_INERT = {"Content-Security-Policy": "default-src 'none'; sandbox"}
_SVG = "image/svg+xml"


@router.get("/games/{slug}/picture.svg")
def game_picture(_visit: Visit, slug: str, narrow: bool = False) -> Response:
    drawing = narrowed(pictures.of_game(slug)) if narrow else pictures.of_game(slug)
    return Response(drawing, media_type=_SVG, headers={**_INERT, "Cache-Control": "max-age=3600"})


@router.get("/matches/{match_id}/picture.svg")
def match_picture(
    visit: Visit, match_id: int, move: MoveNumber = None, seat: SeatNumber = None, narrow: bool = False
) -> Response:
    match = matches.get(visit.connection, match_id)
    if is_live(match, move, seat):
        drawing = visit.pictures.live(match_id, match.game, pictures.live_tick())
    else:
        drawing = visit.pictures.finished(match_id, visit.pictures.timeline(match_id).stop_at(move), seat)
    return Response(narrowed(drawing) if narrow else drawing, media_type=_SVG, headers=_INERT)


@router.get("/viewer.css")
async def viewer_style() -> Response:
    return Response(stylesheet(), media_type="text/css")


@router.get("/viewer.js")
async def viewer_script() -> Response:
    return Response(asset("viewer.js"), media_type="text/javascript")


@router.get("/proto/showring/v1/{name}")
def proto(name: str) -> Response:
    if name not in proto_names():
        raise NotFound(f'the protocol has no file "{printable(name)}"; {suggest(name, proto_names())}')
    return PlainTextResponse(files("showring.v1").joinpath(name).read_bytes())


def proto_names() -> list[str]:
    return sorted(file.name for file in files("showring.v1").iterdir() if file.name.endswith(".proto"))
