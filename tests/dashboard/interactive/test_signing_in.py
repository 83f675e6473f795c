"""Signing up, in and out, and an account's tokens."""

import re

import pytest

from dashboard.site import SignUp
from ladder import limits
from ladder.actions import access, sessions, tokens
from ladder.store.accounts import accounts
from launcher.settings import Settings
from tests.dashboard.serving import said


def token_in(response):
    return re.search(r"sr_\w{48}", response.raise_for_status().text)[0]


def test_a_newcomer_is_shown_a_token_that_signs_in_again(site_with):
    site = site_with(browser_signup=SignUp.ANYONE)
    ada = site.visitor()
    welcome = ada.send_form("/sign-up", name=" Ada ")
    token, earlier_cookies = token_in(welcome), dict(ada.cookies)
    assert f"showring login --server 127.0.0.1:50051 --token {token}" in welcome.text
    assert ada.account == "ada"
    assert said(site.visitor().send_form("/sign-up", name="ada"))[0] == 409

    ada.send_form("/sign-out")
    assert ada.account is None
    ada.cookies.update(earlier_cookies)
    assert ada.account is None
    ada.cookies.clear()
    assert said(ada.send_form("/sign-in", token=token[:-1])) == (401, "that token is wrong, or has been revoked")
    ada.send_form("/sign-in", token=f" {token}\n")
    assert ada.account == "ada"


@pytest.mark.parametrize(
    ("flags", "who"),
    [
        ({}, SignUp.THIS_MACHINE),
        ({"web": "0.0.0.0:8420"}, SignUp.THIS_MACHINE),
        ({"listen": "0.0.0.0:7420"}, SignUp.INVITED),
        ({"role": "dashboard"}, SignUp.INVITED),
        ({"signup": "invitation"}, SignUp.INVITED),
        ({"signup": "open", "role": "dashboard"}, SignUp.ANYONE),
    ],
)
def test_a_browser_lets_in_nobody_whom_the_referee_keeps_out(flags, who):
    assert Settings.gather(flags).browser_signup is who


def test_sign_up_that_is_open_to_this_machine_is_not_open_through_a_proxy_or_another_name(site_with):
    site, public = site_with(browser_signup=SignUp.THIS_MACHINE), "https://ring.example"
    outsiders = [
        site.visitor(x_forwarded_for="192.0.2.7"),
        site.visitor(host="ring.example", origin="http://ring.example"),
        site_with(browser_signup=SignUp.THIS_MACHINE, url=public).visitor(origin=public),
    ]
    for outsider in outsiders:
        status, why = said(outsider.send_form("/sign-up", name="eve"))
        assert (status, "by invitation" in why) == (403, True)
    assert site.visitor().send_form("/sign-up", name="ada").status_code == 200


def test_an_invitations_link_works_once(site):
    with site.database.write() as connection:
        (code,) = accounts.invite(connection, ["Ada"])
    assert site.page(f"/sign-up?invitation={code}").values("value", name="invitation") == [code]
    assert said(site.visitor().send_form("/sign-up", name="ada"))[0] == 403
    assert site.visitor().send_form("/sign-up", name="ada", invitation=code).status_code == 200
    assert "has been used" in said(site.visitor().send_form("/sign-up", name="bob", invitation=code))[1]


def test_a_link_signs_one_browser_in_and_is_never_shared(shared_site, monkeypatch):
    monkeypatch.setattr("dashboard.recent.PAGE_SECONDS", 600)
    caller = access.authenticate(shared_site.database, shared_site.visitor("linked").token)
    link = sessions.make_link(shared_site.database, caller, shared_site.url)
    first, second = (shared_site.visitor(cache_control="max-stale") for _ in range(2))
    first.get(link)
    assert "has been used" in said(second.get(link))[1]
    assert (first.account, second.account) == ("linked", None)


def test_signing_in_leads_back_to_the_page_but_never_off_the_site(shared_site):
    stranger, token = shared_site.visitor(), shared_site.visitor("returning").token
    asked = stranger.get("/account?x=1")
    assert (asked.status_code, 'name="then" value="/account?x=1"' in asked.text) == (401, True)

    def led_to(then):
        answer = stranger.post("/sign-in", data={"token": token, "then": then}, follow_redirects=False)
        return answer.headers["location"]

    assert led_to("/events?before=3") == "/events?before=3"
    assert {led_to(each) for each in ("//a.example", "/\\a.example", "https://a.example", "/\t/a.example")} == {
        led_to("")
    }


def test_revoking_a_token_ends_its_sessions_and_no_others(site_on_each):
    laptop, phone = site_on_each.visitor("ada"), site_on_each.visitor()
    label = '<b>"phone"</b>'
    phone.send_form("/sign-in", token=token_in(laptop.send_form("/account/tokens", label=label)))
    assert label in phone.words("/account")
    first, second = tokens.list_own(site_on_each.database, access.authenticate(site_on_each.database, laptop.token))
    assert said(site_on_each.visitor("bob").send_form("/account/tokens/revoke", token=second.id))[0] == 404
    laptop.send_form("/account/tokens/revoke", token=second.id)
    assert (laptop.account, phone.account) == ("ada", None)
    assert "your only token" in said(laptop.send_form("/account/tokens/revoke", token=first.id))[1]


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_cookies_are_hidden_from_scripts_and_other_sites(shared_site, scheme):
    token = shared_site.visitor(f"baker-{scheme}").token
    visitor = shared_site.visitor(x_forwarded_proto=scheme, origin=shared_site.url.replace("http", scheme))
    cookie = visitor.post("/sign-in", data={"token": token}, follow_redirects=False).headers["set-cookie"]
    assert {"HttpOnly", "SameSite=lax"} <= set(cookie.split("; "))
    assert ("Secure" in cookie, cookie.startswith("__Host-")) == (scheme == "https",) * 2


def test_tries_at_signing_in_are_limited(site_with, monkeypatch):
    monkeypatch.setattr(limits, "SIGN_INS", (3, 1))
    guesser = site_with().visitor()
    statuses = [guesser.send_form("/sign-in", token="sr_guess").status_code for _ in range(4)]
    assert statuses == [401, 401, 401, 429]
    assert guesser.send_form("/sign-up", name="eve").status_code == guesser.get("/sign-in/link/x").status_code == 429


def test_a_private_server_shows_the_way_in_and_then_the_rest(site_with):
    site = site_with(private=True)
    with site.database.write() as connection:
        (code,) = accounts.invite(connection, ["Ada"])
    ada, paths = site.visitor(), ("/", "/play", "/play/plant", "/my/bots")
    assert {said(ada.get(path)) for path in paths} == {(401, "sign in first, and you will be brought back")}
    ada.send_form("/sign-up", name="ada", invitation=code).raise_for_status()
    assert {ada.get(path).status_code for path in paths} == {200}
