"""Signing up, in and out."""

from functools import partial

from fastapi import APIRouter, Request, Response

from dashboard import callers
from dashboard.api.server import address_for_bots
from dashboard.interactive.forms import Text, go_to, refused
from dashboard.interactive.rates import rates_of
from dashboard.origins import is_from_this_machine, own_path
from dashboard.pages.rendering import render
from dashboard.site import SignUp, Site
from dashboard.visit import Visit
from ladder.actions import access, accounts, sessions
from ladder.errors import Unauthenticated
from showring.errors import ShowringError

router = APIRouter()

HOME = "/my/bots"


@router.get("/sign-in")
async def sign_in_form(request: Request, then: str = "") -> Response:
    return _sign_in_form(request, then)


@router.post("/sign-in")
def sign_in(request: Request, visit: Visit, token: Text = "", then: Text = "") -> Response:
    database = visit.site.database
    try:
        rates_of(request).sign_ins.charge(request)
        secret = sessions.sign_in(database, access.authenticate(database, token.strip()))
    except Unauthenticated:
        wrong = Unauthenticated("that token is wrong, or has been revoked")
        return refused(request, wrong, partial(_sign_in_form, request, then))
    except ShowringError as error:
        return refused(request, error, partial(_sign_in_form, request, then))
    return signed_in(request, go_to(own_path(then, HOME)), secret)


@router.get("/sign-in/link/{secret}")
def sign_in_by_link(request: Request, visit: Visit, secret: str) -> Response:
    rates_of(request).sign_ins.charge(request)
    try:
        return signed_in(request, go_to(HOME), sessions.sign_in_by_link(visit.site.database, secret))
    except Unauthenticated as error:
        return refused(request, error, partial(_sign_in_form, request, ""))


@router.post("/sign-out")
def sign_out(request: Request, visit: Visit) -> Response:
    return signed_in(request, go_to("/"), "")


@router.get("/sign-up")
async def sign_up_form(request: Request, invitation: str = "", then: str = "") -> Response:
    return _sign_up_form(request, "", invitation, then)


@router.post("/sign-up")
def sign_up(request: Request, visit: Visit, name: Text = "", invitation: Text = "", then: Text = "") -> Response:
    database = visit.site.database
    try:
        rates_of(request).sign_ins.charge(request)
        made = accounts.sign_up(database, name, invitation.strip(), open_signup=may_sign_up(request))
    except ShowringError as error:
        return refused(request, error, partial(_sign_up_form, request, name, invitation, then))
    request.state.caller = caller = access.authenticate(database, made.token)
    shown = {
        "token": made.token,
        "notice": made.notice,
        "server": address_for_bots(request),
        "then": own_path(then, HOME),
    }
    return signed_in(request, render(request, "account/welcome.html", **shown), sessions.sign_in(database, caller))


def may_sign_up(request: Request) -> bool:
    """Without an invitation."""
    site: Site = request.app.state.site
    is_local = site.browser_signup is SignUp.THIS_MACHINE and is_from_this_machine(request, site.url)
    return is_local or site.browser_signup is SignUp.ANYONE


def signed_in(request: Request, response: Response, secret: str) -> Response:
    """This session takes the place of any that the browser had. With no secret, it is left with none."""
    if earlier := callers.cookie(request, callers.SESSION_COOKIE):
        sessions.sign_out(request.app.state.site.database, earlier)
    callers.set_cookie(request, response, callers.SESSION_COOKIE, secret)
    return response


def _sign_in_form(request: Request, then: str, error: str = "") -> Response:
    return render(request, "account/sign_in.html", then=own_path(then), error=error)


def _sign_up_form(request: Request, name: str, invitation: str, then: str, error: str = "") -> Response:
    filled_in = {"name": name, "invitation": invitation, "then": own_path(then)}
    return render(request, "account/sign_up.html", is_open=may_sign_up(request), error=error, **filled_in)
