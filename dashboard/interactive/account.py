"""An account's own page, with its tokens."""

from functools import partial

from fastapi import APIRouter, Request, Response

from dashboard.api.server import address_for_bots
from dashboard.interactive.forms import Number, Text, go_to, refused
from dashboard.pages.rendering import render
from dashboard.visit import Visit
from ladder.actions import leaving, tokens
from ladder.actions.access import Access, require
from ladder.errors import Invalid
from showring.errors import ShowringError

router = APIRouter(prefix="/account")


@router.get("")
def account(request: Request, visit: Visit) -> Response:
    return _page(request, visit)


@router.post("/tokens")
def make_token(request: Request, visit: Visit, label: Text = "") -> Response:
    try:
        return _page(request, visit, made=tokens.make(visit.database, visit.caller, label))
    except ShowringError as error:
        return refused(request, error, partial(_page, request, visit, label=label))


@router.post("/tokens/revoke")
def revoke_token(visit: Visit, token: Number) -> Response:
    tokens.revoke(visit.database, visit.caller, token)
    return go_to("/account")


@router.post("/rename")
def rename(visit: Visit, name: Text = "") -> Response:
    leaving.rename(visit.database, visit.caller, require(visit.caller, Access.OWNER).account, name)
    return go_to("/account")


@router.post("/erase")
def erase(visit: Visit, name: Text = "") -> Response:
    if name.strip().lower() != (own := require(visit.caller, Access.OWNER).account):
        raise Invalid(f"nothing was erased, since you didn't type {own}")
    leaving.erase(visit.database, visit.caller, own)
    return go_to("/")


def _page(request: Request, visit: Visit, error: str = "", *, made: str = "", label: str = "") -> Response:
    listed, server = tokens.list_own(visit.database, visit.caller), address_for_bots(request)
    return render(request, "account/account.html", tokens=listed, server=server, made=made, label=label, error=error)
