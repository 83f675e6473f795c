"""Signing in at an OpenID Connect provider, by the authorisation code flow with PKCE."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from secrets import compare_digest
from urllib.parse import parse_qsl, urlencode

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import BaseApp, FrameworkIntegration, OAuth2Mixin, OpenIDMixin
from authlib.integrations.requests_client import OAuth2Session
from fastapi import APIRouter, Request, Response
from joserfc.errors import JoseError

from dashboard import callers
from dashboard.interactive.forms import go_to
from dashboard.interactive.rates import rates_of
from dashboard.interactive.sign_in import HOME, may_sign_up, signed_in
from dashboard.origins import origin_of, own_path
from dashboard.site import OpenIdProvider, Site
from ladder.actions import identities
from ladder.errors import Denied, Invalid, Outage
from showring.errors import printable

log = logging.getLogger(__name__)

router = APIRouter(prefix="/sign-in/openid")

#: Holds what the browser must bring back, so that any dashboard can finish what another began.
FLOW_COOKIE, FLOW_SECONDS = "showring-openid", 900
PATIENCE_SECONDS = 10


class Client(OAuth2Mixin[requests.Response], OpenIDMixin, BaseApp[requests.Response]):
    """As Authlib makes its clients for each framework, but with no session store."""

    client_cls = OAuth2Session


def client_for(provider: OpenIdProvider) -> Client:
    return Client(
        FrameworkIntegration("openid"),
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid email profile",
            "code_challenge_method": "S256",
            "default_timeout": PATIENCE_SECONDS,
        },
    )


# Neither route takes a turn, so that a slow provider holds up no page.
@router.get("")
def begin(request: Request, then: str = "", invitation: str = "") -> Response:
    rates_of(request).sign_ins.charge(request)
    with _provider(request) as client:
        flow = client.create_authorization_url(_callback(request))
    response = go_to(flow.pop("url"))
    kept = urlencode({**flow, "then": own_path(then), "invitation": invitation.strip()})
    callers.set_cookie(request, response, FLOW_COOKIE, kept, FLOW_SECONDS)
    return response


@router.get("/back")
def finish(request: Request, code: str = "", state: str = "", error: str = "") -> Response:
    flow = dict(parse_qsl(callers.cookie(request, FLOW_COOKIE)))
    if error:
        raise Denied(f"the provider didn't sign you in: {printable(error)}")
    if not (
        {"state", "nonce", "code_verifier"} <= flow.keys() and compare_digest(state.encode(), flow["state"].encode())
    ):
        raise Invalid("that sign-in wasn't begun in this browser, or took too long; begin it again")
    rates_of(request).sign_ins.charge(request)
    with _provider(request) as client:
        token = client.fetch_access_token(_callback(request), code=code, code_verifier=flow["code_verifier"])
        if (proof := client.parse_id_token(token, flow["nonce"])) is None:
            raise Denied("the provider sent no ID token")
        claims = {**proof, **client.userinfo(token={**token, "userinfo": proof})}
    email = str(claims.get("email", ""))
    nickname = str(claims.get("preferred_username") or email).partition("@")[0]
    person = identities.Vouched(proof["iss"], proof["sub"], email * (claims.get("email_verified") is True), nickname)
    site: Site = request.app.state.site
    secret = identities.sign_in(site.database, person, flow.get("invitation", ""), open_signup=may_sign_up(request))
    response = signed_in(request, go_to(own_path(flow.get("then", ""), HOME)), secret)
    callers.set_cookie(request, response, FLOW_COOKIE, "")
    return response


def _callback(request: Request) -> str:
    return f"{request.app.state.site.url or origin_of(request)}{router.prefix}/back"


@contextmanager
def _provider(request: Request) -> Iterator[Client]:
    try:
        yield request.app.state.openid
    except requests.RequestException as error:
        log.warning("can't reach the OpenID provider: %s", error)
        raise Outage("the provider can't be reached; try again later, or sign in with a token") from error
    except (AuthlibBaseError, JoseError) as error:
        raise Denied(f"the provider didn't sign you in: {printable(str(error), 200)}") from error
