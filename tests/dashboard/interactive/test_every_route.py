"""Every route, tried with every wrong token and session, from another site, and with nonsense."""

import http.client
import re
from contextlib import closing
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from dashboard.admission import UPLOAD_PATH
from dashboard.assembly import assemble
from dashboard.site import OpenIdProvider, Site
from ladder import limits
from ladder.actions import access, accounts, tokens
from ladder.bus import LocalBus
from ladder.store.hosting import bot_logs
from tests.dashboard.playing import create_event
from tests.dashboard.serving import routes_of, said
from tests.ladder.store.filling import caller_named

#: For nobody, another owner, and the token of the bot itself. A revoked token is refused everywhere.
PUBLIC, SIGNED_IN, FORBIDDEN, GO_ON = (200, 200, 200), (401, 200, 403), (401, 403, 403), (303, 303, 303)
NO_SEAT = (404, 404, 404)
BOT, EVENT, COMPETITION = "/my/bots/{game}/{owner}/{name}", "/events/{event_id}", "/competitions/{competition_id}"
VERSION, TEAM = {"version": 1}, {"team": "Alder"}
#: It is in Ada's code and her log.
SECRET = "quince"

#: The status that each caller gets, and the form. Ada owns the bot, and is in the competition.
TABLE = {
    "GET /sign-in": (PUBLIC, {}),
    "POST /sign-in": ((401, 401, 401), {"token": "sr_guess"}),
    "GET /sign-in/link/{secret}": ((401, 401, 401), {}),
    "GET /sign-up": (PUBLIC, {}),
    "POST /sign-up": ((403, 403, 403), {"name": "eve", "invitation": "inv_guess"}),
    "GET /account": (SIGNED_IN, {}),
    "POST /account/tokens": (SIGNED_IN, {"label": "spare"}),
    "POST /account/tokens/revoke": ((401, 404, 403), {"token": "{token_id}"}),
    "POST /account/rename": ((401, 409, 403), {"name": "ada"}),
    "POST /account/erase": ((401, 400, 403), {"name": "ada"}),
    "GET /play": (PUBLIC, {}),
    "GET /play/{slug}": (PUBLIC, {}),
    "POST /play/{slug}": ((401, 303, 403), {"rival": "ada/prize", "seats": 2, "seat": 0}),
    "GET /play/matches/{match_id}": (NO_SEAT, {}),
    "POST /play/matches/{match_id}": (NO_SEAT, {"turn": 1, "action": "farm a1"}),
    "POST /play/matches/{match_id}/leave": (NO_SEAT, {}),
    "GET /my/bots": (SIGNED_IN, {}),
    "GET /my/bots/new": (SIGNED_IN, {}),
    f"POST {UPLOAD_PATH}": (
        FORBIDDEN,
        {"game": "plant", "bot": "ada/prize", "file": "bot.py", "code": "pass", "language": "python", "label": "x"},
    ),
    f"GET {BOT}": (FORBIDDEN, {}),
    f"GET {BOT}/edit": (FORBIDDEN, {**VERSION, "file": "bot.py"}),
    f"GET {BOT}/log": (FORBIDDEN, {**VERSION, "match": 0}),
    f"POST {BOT}/promote": (FORBIDDEN, VERSION),
    f"POST {BOT}/roll-back": (FORBIDDEN, VERSION),
    f"POST {BOT}/prune": (FORBIDDEN, VERSION),
    f"POST {BOT}/retire": (FORBIDDEN, {}),
    "POST /my/challenges": (FORBIDDEN, {"game": "plant", "bot": "ada/prize", "rival": "ada/prize", "count": 1}),
    "GET /my/challenges": ((401, 404, 403), {"id": 1}),
    "GET /events/new": (FORBIDDEN, {}),
    "POST /events/new": (
        FORBIDDEN,
        {
            "name": "Cup",
            "game": "plant",
            "format": "swiss",
            "timezone": "UTC",
            "more": "seats = 2",
            "confirmed": "true",
        },
    ),
    f"POST {EVENT}/enter": (FORBIDDEN, {"bot": "ada/prize"}),
    f"POST {EVENT}/withdraw": (FORBIDDEN, {"bot": "ada/prize"}),
    f"POST {EVENT}/pause": (FORBIDDEN, {}),
    f"POST {EVENT}/resume": (FORBIDDEN, {}),
    f"POST {EVENT}/cancel": (FORBIDDEN, {}),
    "POST /competitions/join": (FORBIDDEN, {"invitation": "inv_guess"}),
    f"GET {COMPETITION}": (PUBLIC, {}),
    f"GET {COMPETITION}/grades.csv": (FORBIDDEN, {}),
    f"GET {COMPETITION}/export.zip": (FORBIDDEN, {}),
    f"POST {COMPETITION}/extend": (FORBIDDEN, {**TEAM, "until": "2032-01-01T12:00"}),
    f"POST {COMPETITION}/accept": (FORBIDDEN, TEAM | VERSION),
    f"POST {COMPETITION}/disqualify": (FORBIDDEN, {**TEAM, "reason": "spite"}),
    f"POST {COMPETITION}/reinstate": (FORBIDDEN, TEAM),
    f"POST {COMPETITION}/rerun": (FORBIDDEN, {}),
    f"POST {COMPETITION}/team/ask": (FORBIDDEN, {"account": "ada"}),
    f"POST {COMPETITION}/team/join": (FORBIDDEN, TEAM),
    "POST /sign-out": (GO_ON, {}),
}
#: These are the same for everyone, and no token is looked at.
FILES = {"GET /viewer.css", "GET /viewer.js"}
#: test_openid.py has these.
WITH_A_PROVIDER = {"GET /sign-in/openid", "GET /sign-in/openid/back"}


def routes(site, **settings):
    app = assemble(Site(site.database, LocalBus(), lambda: "", True, **settings))
    return {f"{method} {path}" for method, path, _ in routes_of(app) if method != "HEAD"}


@pytest.fixture
def scene(site_on_each, room):
    site, database = site_on_each, site_on_each.database
    room.open({"ada": "Alder"}, private=False)
    room.submit("ada", name="ada/prize", source=f"# {SECRET}")
    with database.write() as connection:
        bot_logs.add(connection, 1, [(0, False, SECRET)])
    ada = site.visitor("ada")
    ada.send_form("/my/challenges", **TABLE["POST /my/challenges"][1]).raise_for_status()
    seated = ada.send_form("/play/plant", rival="ada/prize").raise_for_status()
    names = {
        "game": "plant",
        "slug": "plant",
        "owner": "ada",
        "name": "prize",
        "secret": "guess",
        "event_id": create_event(database, [], format="swiss", starts_at="2099-01-01 12:00"),
        "match_id": seated.url.path.rpartition("/")[2],
        "competition_id": room.id,
        "token_id": access.authenticate(database, ada.token).token_id,
    }

    def ask(visitor, route, fields=None, **changes):
        method, path = route.format(**names | changes).split(" ", 1)
        fields = fields or {key: str(value).format(**names) for key, value in TABLE.get(route, ((), {}))[1].items()}
        given = {"params" if method == "GET" else "data": fields}
        return visitor.request(method, path, follow_redirects=False, **given)

    return SimpleNamespace(site=site, ada=ada, ask=ask, names=names)


def test_the_table_has_every_route_that_read_only_lacks(shared_site):
    provider = OpenIdProvider("https://id.example", "showring", "secret", "Example")
    assert (
        routes(shared_site, openid=provider) - routes(shared_site, read_only=True, openid=provider)
        == TABLE.keys() | WITH_A_PROVIDER
    )
    assert {route.split()[0] for route in routes(shared_site, read_only=True)} == {"GET"}


@pytest.mark.parametrize("backend", ["sqlite"], indirect=True)
def test_each_wrong_caller_gets_its_status_and_none_of_adas_secrets(scene):
    site, database = scene.site, scene.site.database
    bob, lapsed = site.visitor("bob"), site.visitor("ada")
    tokens.revoke(database, caller_named(database, "ada"), access.authenticate(database, lapsed.token).token_id)
    bots_own = accounts.make_bot_token(database, caller_named(database, "ada"), "prize", "plant").token
    bobs_token, bots_token, revoked = (
        site.visitor(authorization=f"Bearer {x}") for x in (bob.token, bots_own, lapsed.token)
    )
    callers = [(site.visitor(), 0), (lapsed, 0), (bob, 1), (bobs_token, 1), (bots_token, 2)]
    assert all(SECRET in scene.ask(scene.ada, f"GET {BOT}/{page}").text for page in ("edit", "log"))
    assert said(site.visitor().send_form("/sign-in", token=bots_own))[0] == 403
    for route in [*sorted(routes(site, read_only=True) - FILES), *TABLE]:
        answers = [scene.ask(visitor, route) for visitor, _ in callers]
        statuses = [each.status_code for each in answers]
        wanted = [TABLE[route][0][column] for _, column in callers] if route in TABLE else [statuses[0]] * len(callers)
        assert (route, statuses, scene.ask(revoked, route).status_code) == (route, wanted, 401)
        assert not any(SECRET in each.text for each in answers), route
        assert {each.headers["cache-control"] for each in answers[2:]} == {"private, no-store"}, route


@pytest.mark.parametrize("backend", ["sqlite"], indirect=True)
def test_no_form_is_taken_from_another_origin_or_past_its_size(scene):
    ada, url = scene.ada, scene.site.url
    forms = [route for route in TABLE if route.startswith("POST")]
    for origin in ("https://evil.example", "null", f"{url}0", url.replace("http", "https"), None):
        ada.headers.update({"origin": origin}) if origin else ada.headers.pop("origin")
        assert {said(scene.ask(ada, route))[1].partition(";")[0] for route in forms} == {
            "that form didn't come from this site"
        }
    for route in forms:
        most = limits.FORM_BYTES + (20 << 20) * route.endswith(UPLOAD_PATH)
        assert answer_to_headers(url, route.format(**scene.names).split()[1], {"Content-Length": most + 1}) == 413
    assert answer_to_headers(url, "/sign-in", {"Transfer-Encoding": "chunked"}) == 400
    assert answer_to_headers(url, UPLOAD_PATH, {"Content-Length": 1 << 20}) == 401


def answer_to_headers(url, path, headers):
    """The body never comes, so the server must answer without it."""
    with closing(http.client.HTTPConnection(url.removeprefix("http://"), timeout=60)) as connection:
        connection.request("POST", path, headers={"Origin": url, **headers})
        return connection.getresponse().status


def test_nonsense_in_any_field_or_path_is_refused_and_never_a_failure(scene):
    staff = scene.site.visitor("judge")
    for route, (_, fields) in TABLE.items():
        visitor = staff if "{competition_id}" in route or "/events/new" in route else scene.ada
        for nonsense in ("<script>\0", "9" * 30):
            tries = [scene.ask(visitor, route, fields | {key: nonsense}) for key in fields]
            in_path = (key for key in scene.names if f"{{{key}}}" in route)
            tries += [scene.ask(visitor, route, **{key: quote(nonsense)}) for key in in_path]
            assert [each.request.url for each in tries if each.status_code >= 500 or "<script>" in each.text] == []


def test_read_only_has_no_way_in_and_ignores_a_session(site_with):
    ada, read_only = site_with().visitor("ada"), site_with(read_only=True)
    visitor = read_only.visitor()
    visitor.cookies = ada.cookies
    assert said(visitor.send_form("/games")) == (405, "the dashboard is read-only, and answers GET alone")
    assert visitor.send_form("/sign-in", token=ada.token).status_code == 404
    for path in ("/", "/games", "/games/plant", "/events", "/write"):
        page = visitor.get(path)
        assert (re.findall('"/(?:play|my|sign|account)', page.text), page.headers["cache-control"]) == ([], "no-cache")
