"""Who the dashboard takes a request to be from."""

import time_machine

from dashboard.callers import SESSION_COOKIE
from ladder import clock, limits
from ladder.actions import access, accounts, sessions
from ladder.store.accounts import accounts as stored_accounts
from tests.ladder.store.filling import add_bot


def signed_up(database, name):
    token = accounts.sign_up(database, name, "", open_signup=True).token
    return token, access.authenticate(database, token)


def is_known(site, **headers):
    return "private" in site.get("/games", headers=headers).headers["cache-control"]


def test_a_token_or_a_session_names_the_caller_until_the_token_is_revoked(site_on_each):
    site = site_on_each
    token, ada = signed_up(site.database, "ada")
    bearer, cookie = f"Bearer {token}", f"{SESSION_COOKIE}={sessions.sign_in(site.database, ada)}"
    assert [is_known(site), is_known(site, authorization=bearer), is_known(site, cookie=cookie)] == [False, True, True]
    assert not is_known(site, authorization="Basic YWRhOnNlY3JldA==")
    link_secret = sessions.make_link(site.database, ada, site.url).rpartition("/")[2]
    assert not is_known(site, cookie=f"{SESSION_COOKIE}={link_secret}")
    with site.database.write() as connection:
        stored_accounts.rotate_token(connection, ada.account_id)
    assert not is_known(site, cookie=cookie)
    assert site.http.get("/api/games", headers={"authorization": bearer}).status_code == 401


def test_a_session_lapses_and_a_token_keeps_only_its_newest(database):
    _, ada = signed_up(database, "ada")
    oldest, *others = (sessions.sign_in(database, ada) for _ in range(limits.SESSIONS_PER_TOKEN + 1))
    assert sessions.caller_of(database, oldest) is None
    assert {sessions.caller_of(database, each) for each in others} == {ada}
    with time_machine.travel(clock.now() + limits.SESSION_SECONDS + 1):
        assert sessions.caller_of(database, others[-1]) is None


def test_a_caller_neither_reads_nor_fills_the_shared_cache(shared_site, monkeypatch):
    monkeypatch.setattr("dashboard.recent.PAGE_SECONDS", 600)
    token, _ = signed_up(shared_site.database, "bob")
    shared = {"cache-control": "max-stale"}

    def bots_listed(**headers):
        return len(shared_site.get("/api/bots", headers=shared | headers).json()["items"])

    assert bots_listed(authorization=f"Bearer {token}") == 0
    add_bot(shared_site.database, "cy", "first")
    assert bots_listed() == 1
    add_bot(shared_site.database, "di", "second")
    assert (bots_listed(), bots_listed(authorization=f"Bearer {token}")) == (1, 2)
