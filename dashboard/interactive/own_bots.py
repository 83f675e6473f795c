"""My bots: each one's versions, trial and log, and challenges."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from dashboard.api.model import page_of
from dashboard.interactive.forms import Number, Text, go_to
from dashboard.pages.rendering import own_bot_url, render
from dashboard.visit import Offset, Visit
from ladder.actions import bots, challenges, workbench
from ladder.actions.competitions import showing
from ladder.read_models.matches import Match
from ladder.store.accounts import bots as stored_bots
from ladder.store.accounts.accounts import Role
from ladder.store.hosting.uploads import FAILED, ON_TRIAL
from ladder.store.matches import history
from ladder.store.matches.matches import LARGEST_ID
from showring.bots import HOUSE_BOTS

router = APIRouter(prefix="/my")

BOT = "/bots/{game}/{owner}/{name}"
VERSIONS_SHOWN, MATCHES_SHOWN = 8, 8
_PASSED = ("ready", "draft", "late")

Id = Annotated[int, Query(ge=0, le=LARGEST_ID)]


@router.get("/bots")
def bot_list(request: Request, visit: Visit) -> Response:
    own = workbench.list_own(visit.database, visit.caller)
    competitions = showing.list_own(visit.database, visit.caller) if visit.caller else []
    return render(request, "own/bots.html", bots=own, competitions=competitions)


@router.get(BOT)
def bot(request: Request, visit: Visit, game: str, owner: str, name: str, offset: Offset = 0) -> Response:
    asking = visit.database, visit.caller
    whole = bots.list_versions(*asking, f"{owner}/{name}", game)
    bot_id = stored_bots.find(visit.connection, whole.bot, game).id
    newest = next((each for each in whole.versions[:1] if each.hosted), None)
    is_in_doubt = newest and newest.status in (ON_TRIAL, FAILED)
    fit = [each for each in whole.versions if each.status == "active" or (each.hosted and each.status in _PASSED)]
    own = next((each for each in visit.own_bots(game) if each.name == whole.bot), None)
    return render(
        request,
        "own/bot.html",
        game=game,
        bot=whole,
        own=own,
        versions=page_of(whole.versions[offset:], VERSIONS_SHOWN, lambda _: offset + VERSIONS_SHOWN),
        offset=offset,
        newest=newest,
        trial=newest and workbench.read_trial(*asking, whole.bot, game, newest.number),
        log=bots.read_log(*asking, whole.bot, game, newest.number, 0).entries if newest and is_in_doubt else [],
        matches=Match.all_of(visit.connection, history.matches_of(visit.connection, bot_id, MATCHES_SHOWN)),
        challengers={f"{whole.bot}@{each.number}": f"v{each.number} {each.label}" for each in fit[:VERSIONS_SHOWN]},
        rivals=[f"{Role.HOUSE}/{each}" for each in HOUSE_BOTS],
        competition=showing.show(*asking, whole.competition_id) if whole.competition_id else None,
    )


@router.get(f"{BOT}/log")
def log(request: Request, visit: Visit, game: str, owner: str, name: str, version: Id = 0, match: Id = 0) -> Response:
    read = bots.read_log(visit.database, visit.caller, f"{owner}/{name}", game, version, match)
    shown = {"game": game, "name": f"{owner}/{name}", "version": version, "match": match}
    return render(request, "own/log.html", entries=read.entries, **shown)


@router.post(f"{BOT}/promote")
def promote(visit: Visit, game: str, owner: str, name: str, version: Number) -> Response:
    return _shown(game, bots.promote(visit.database, visit.caller, f"{owner}/{name}", game, version))


@router.post(f"{BOT}/roll-back")
def roll_back(visit: Visit, game: str, owner: str, name: str, version: Number) -> Response:
    return _shown(game, bots.roll_back(visit.database, visit.caller, f"{owner}/{name}", game, version))


@router.post(f"{BOT}/prune")
def prune(visit: Visit, game: str, owner: str, name: str, version: Number) -> Response:
    return _shown(game, bots.prune(visit.database, visit.caller, f"{owner}/{name}", game, [version], None))


@router.post(f"{BOT}/retire")
def retire(visit: Visit, game: str, owner: str, name: str) -> Response:
    return _shown(game, bots.retire(visit.database, visit.caller, f"{owner}/{name}", game))


@router.post("/challenges")
def challenge(visit: Visit, game: Text, bot: Text, rival: Text = "", count: Annotated[int, Form(ge=0)] = 0) -> Response:
    asked = challenges.challenge(visit.database, visit.caller, bot, game, [rival], count)
    return go_to(f"/my/challenges?{'&'.join(f'id={each.id}' for each in asked)}")


@router.get("/challenges")
def challenge_list(
    request: Request, visit: Visit, ids: Annotated[list[Id], Query(alias="id", default_factory=list)]
) -> Response:
    asked = challenges.read(visit.database, visit.caller, ids)
    return render(request, "own/challenges.html", challenges=asked)


def _shown(game: str, changed: bots.Versions) -> Response:
    return go_to(own_bot_url(game, changed.bot))
