"""Signing in at a provider, which runs on loopback."""

import socket

import httpx
import pytest

from dashboard.site import OpenIdProvider, SignUp
from ladder.store.accounts import accounts
from tests.dashboard.interactive.provider import providing
from tests.dashboard.serving import Document, said
from tests.ladder.competitions.classroom import Classroom

PEOPLE = {
    "u1": {"email": "Ann@Uni.example", "email_verified": True, "preferred_username": "Ann Ørn"},
    "u2": {"email": "bo@uni.example", "email_verified": False},
    "u3": {"email": "house@elsewhere.example", "email_verified": True},
}


@pytest.fixture(scope="module")
def provider():
    with providing(PEOPLE) as provider:
        yield provider


def way_back(visitor, subject, wrong="", **parameters):
    """Where the provider sends a browser that has signed in there."""
    there = visitor.get("/sign-in/openid", params=parameters, follow_redirects=False).headers["location"]
    return httpx.post(there, data={"sub": subject, "wrong": wrong}, trust_env=False, timeout=60).headers["location"]


def sign_in(visitor, subject, **parameters):
    return visitor.get(way_back(visitor, subject, **parameters))


def test_a_verified_address_on_a_roster_lets_its_owner_in_and_no_other_does(site_with, provider, monkeypatch):
    site = site_with(openid=provider)
    room = Classroom(site.database, monkeypatch)
    room.open({}).invite({"ann": "Alder", "bo": "Birch"})
    assert "Sign in with the University" in site.page("/sign-in").text
    ann, bo, outsider = (site.visitor() for _ in range(3))
    assert "Alder: ann-rn" in Document(sign_in(ann, "u1").text).text
    assert "your address is not verified" in said(sign_in(bo, "u2"))[1]
    assert "house@elsewhere.example is on no roster" in said(sign_in(outsider, "u3"))[1]
    assert (ann.account, bo.account, outsider.account) == ("ann-rn", None, None)

    room.open({}, name="AI 201").invite({"ann": "Aspen"})
    assert (
        sign_in(phone := site.visitor(), "u1", then="/competitions/2").raise_for_status().url.path == "/competitions/2"
    )
    with site.database.write() as connection:
        accounts.set_banned(connection, "ann-rn", True)
    assert (phone.account, said(sign_in(phone, "u1"))) == (None, (403, "the account ann-rn is banned"))


def test_an_invitation_or_open_sign_up_makes_a_new_account_and_never_takes_over_a_namesake(site_with, provider):
    closed, opened = site_with(openid=provider), site_with(openid=provider, browser_signup=SignUp.ANYONE)
    with closed.database.write() as connection:
        (code,) = accounts.invite(connection, ["Bo"])
    bo, outsider = closed.visitor(), opened.visitor()
    assert sign_in(bo, "u2", invitation="inv_guess").status_code == 403
    sign_in(bo, "u2", invitation=code)
    sign_in(outsider, "u3")
    assert (bo.account, outsider.account) == ("bo", "house-2")


def test_the_way_back_works_once_and_only_in_the_browser_that_set_out(site_with, provider):
    site = site_with(openid=provider, browser_signup=SignUp.ANYONE)
    ann, victim = site.visitor(), site.visitor()
    address, cookies = way_back(ann, "u1"), dict(ann.cookies)
    assert "wasn't begun in this browser" in said(victim.get(address))[1]
    way_back(victim, "u3")
    assert "wasn't begun in this browser" in said(victim.get(address))[1]
    assert ann.get(address).status_code == 200
    (thief := site.visitor()).cookies = cookies
    assert (thief.get(address).status_code, thief.account, victim.account) == (403, None, None)
    assert "access_denied" in said(sign_in(victim, "nobody"))[1]


def test_an_id_token_that_is_wrong_in_any_way_signs_nobody_in(site_with, provider):
    visitor = site_with(openid=provider, browser_signup=SignUp.ANYONE).visitor()
    for wrong in ("key", "iss", "aud", "nonce", "exp", "sub"):
        assert (wrong, sign_in(visitor, "u1", wrong=wrong).status_code, visitor.account) == (wrong, 403, None)


def test_a_provider_that_is_away_is_said_to_be(site_with, stack):
    unanswered = stack.enter_context(socket.socket())
    unanswered.bind(("127.0.0.1", 0))
    away = OpenIdProvider(f"http://127.0.0.1:{unanswered.getsockname()[1]}", "showring", "secret", "Nobody")
    status, why = said(site_with(openid=away).visitor().get("/sign-in/openid"))
    assert (status, "can't be reached" in why) == (503, True)
