"""Choosing a game and a rival, and the table at which a person plays."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Annotated

import msgspec
from fastapi import APIRouter, Form, Request, Response
from starlette.concurrency import run_in_threadpool

from dashboard import callers
from dashboard.api import games, ladders
from dashboard.interactive.forms import Fields, Number, Text, go_to, refused
from dashboard.interactive.rates import rates_of
from dashboard.pages.rendering import render
from dashboard.site import Site
from dashboard.visit import Visit
from ladder.actions import casual
from ladder.actions.access import seen_by
from ladder.actions.casual import Table, Wish
from ladder.bus import MATCHES_QUEUED, PERSON_ACTED, REFEREES, BusError
from ladder.read_models.matches import Match
from ladder.store.accounts.accounts import Role
from ladder.store.public_queries import Availability
from showring.bots import HOUSE_BOTS
from showring.errors import ShowringError
from showring.games.history import Seen
from showring.protocol.messages import seen_in
from showring.viewer.html import Html

router = APIRouter(prefix="/play")

#: The pauses between looks at a table that waits for its bots. Most answer at once.
PAUSES = (0.01, 0.015, 0.025, 0.05, 0.1, 0.1, 0.2, *[0.5] * 15)
EARLIER_SHOWN = 40
USUAL_RIVAL = f"{Role.HOUSE}/greedy"

Count = Annotated[int | None, Form(ge=0, le=1_000)]


@router.get("")
def lobby(request: Request, visit: Visit) -> Response:
    listed = games.played_on(ladder.game for ladder in ladders.list_ladders(visit))
    return render(request, "play/lobby.html", games=listed, open=_open_matches(request, visit))


@router.get("/matches/{match_id}")
async def table(request: Request, match_id: int, wait: bool = False) -> Response:
    """With `wait`, the answer is held back for a while, unless it is the person's turn."""
    database = seen_by(request.app.state.site.database, callers.caller_of(request))
    pauses = iter(PAUSES if wait else ())
    while True:
        async with request.app.state.turn:
            found = await run_in_threadpool(casual.look, database, _visitor(request), match_id)
            if found is None:
                return go_to(f"/matches/{match_id}")
            if found.is_open or (pause := next(pauses, None)) is None:
                return await run_in_threadpool(_table_page, request, found)
        await asyncio.sleep(pause)


@router.post("/matches/{match_id}")
def move(request: Request, visit: Visit, match_id: int, turn: Number, action: Text = "") -> Response:
    casual.move(visit.database, _visitor(request), match_id, turn, action)
    _tell_referees(visit.site, PERSON_ACTED)
    return go_to(f"/play/matches/{match_id}?wait=1")


@router.post("/matches/{match_id}/leave")
def leave(request: Request, visit: Visit, match_id: int) -> Response:
    casual.leave(visit.database, _visitor(request), match_id)
    _tell_referees(visit.site, PERSON_ACTED)
    return go_to("/play")


@router.get("/{slug}")
def choose(request: Request, visit: Visit, slug: str, rival: str = USUAL_RIVAL) -> Response:
    return _choices(request, visit, Wish(slug, rival))


@router.post("/{slug}")
def sit_down(
    request: Request, visit: Visit, fields: Fields, slug: str, rival: Text = "", seats: Count = None, seat: Count = None
) -> Response:
    options = {name.removeprefix("option-"): value for name, value in fields.items() if name.startswith("option-")}
    wish, visitor = Wish(slug, rival, seats, seat, options), _visitor(request) or secrets.token_hex(24)
    try:
        rates_of(request).matches.charge(request)
        match_id = casual.sit_down(visit.database, visit.caller, visitor, wish)
    except ShowringError as error:
        return refused(request, error, partial(_choices, request, visit, wish))
    _tell_referees(visit.site, MATCHES_QUEUED)
    response = go_to(f"/play/matches/{match_id}")
    callers.set_cookie(request, response, callers.VISITOR_COOKIE, visitor)
    return response


def _choices(request: Request, visit: Visit, wish: Wish, error: str = "") -> Response:
    game = games.get_game(wish.game)
    shown = {"rivals": list(_rivals(visit, wish)), "open": _open_matches(request, visit)}
    return render(request, "play/choose.html", game=game, wish=wish, error=error, **shown)


def _rivals(visit: Visit, wish: Wish) -> Iterator[str]:
    """The house's bots, weakest first, and then for somebody who is signed in the hosted ones."""
    own = {ladder.name for ladder in ladders.list_ladders(visit) if ladder.game == wish.game}
    ready = {each.name: each.availability for each in visit.available.values() if each.ladder in own}
    yield from (name for each in HOUSE_BOTS if (name := f"{Role.HOUSE}/{each}") in ready)
    if visit.caller:
        yield from (name for name, state in ready.items() if state is Availability.HOSTED)
        if "@" in wish.rival:
            yield wish.rival


def _table_page(request: Request, found: Table) -> Response:
    history, since, drawing = list[Seen](), 0, None
    if turn := found.turn:
        history, since = seen_in(turn), turn.seen_from
        drawing = Html(found.match.setup.game_under(found.match.rules_version).svg(msgspec.json.decode(turn.view_json)))
    return render(
        request,
        "play/table.html",
        table=found,
        game=games.get_game(found.match.game),
        drawing=drawing,
        news=history[since:],
        earlier=history[max(0, since - EARLIER_SHOWN) : since],
    )


def _open_matches(request: Request, visit: Visit) -> list[Match]:
    return casual.list_open(visit.database, _visitor(request))


def _visitor(request: Request) -> str:
    return callers.cookie(request, callers.VISITOR_COOKIE)


def _tell_referees(site: Site, news: bytes) -> None:
    with suppress(BusError):  # they look by themselves, a little later
        site.bus.publish(REFEREES, news)
