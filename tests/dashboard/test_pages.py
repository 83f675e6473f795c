"""The pages as the server sends them."""

import shlex
from urllib.parse import quote, urljoin

import pytest
import typer

from ladder.languages import Offer
from ladder.store.accounts import bots as stored_bots
from ladder.store.hosting import hosts, offers, uploads
from ladder.store.tables import people, play
from showring import games
from showring.cli import build_app
from showring.match import Cause
from tests.dashboard.playing import Playing, add_bots, create_event, lowest_name_wins, presence_of, run_event
from tests.dashboard.serving import Document, serving
from tests.ladder.store.filling import add_bot

HOSTILE = "\"'></title><img src=x onerror=alert(1)>{{7*7}}&amp;"


def crawl(site, worth_following=lambda address: True):
    """By address, the response to every link and every source that can be reached from the home page."""
    found, waiting = {}, {"/"}
    while waiting:
        address = waiting.pop()
        response = found[address] = site.http.get(address)
        if response.headers["content-type"].startswith("text/html"):
            page = Document(response.text)
            linked = {urljoin(address, link).partition("#")[0] for link in page.values("href") + page.values("src")}
            waiting |= {link for link in linked - found.keys() if worth_following(link)}
    return found


def test_every_link_leads_somewhere_on_this_host_under_a_strict_policy(site):
    bots = add_bots(site.database, 3)
    site.bus.announce("referee", presence_of(bots))
    Playing.at(site.database, bots[:2]).move(2).forfeit(0, Cause.AWAY)
    Playing.at(site.database, bots[:2]).void("a fault of ours")
    run_event(site.database, create_event(site.database, bots, format="knockout"), bots, lowest_name_wins)
    run_event(site.database, create_event(site.database, bots, format="round-robin"), bots, lowest_name_wins, rounds=1)
    Playing.at(site.database, bots[1:]).move(2)

    found = crawl(site, lambda address: address.startswith("/") or pytest.fail(f"{address} is on another host"))
    assert {"/events/2", "/bots/plant/owner2/bot", "/proto/showring/v1/play.proto", "/viewer.js"} <= found.keys()
    assert {f"/games/{slug}{more}" for slug in games.slugs() for more in ("", "/picture.svg")} <= found.keys()
    for address, response in found.items():
        policy = response.headers["content-security-policy"]
        assert (address, response.status_code) == (address, 200)
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy
        assert response.headers["x-content-type-options"] == "nosniff"


def test_empty_pages_say_what_to_do_next(site):
    add_bot(site.database, "ada")
    event = create_event(site.database, [], format="swiss", schedule="0 19 * * FRI")
    advice = {
        "/": "Nothing has been played yet. Connect a bot",
        "/ladders/plant": "No results in this season yet. Connect a bot",
        "/ladders/plant?offset=50": "The ladder isn't this long.",
        "/matches": "No matches here yet. Connect a bot",
        "/bots/plant/ada/bot": "No rated match in this season yet.",
        f"/events/{event}": f"No entrants yet. To take part: showring tournament enter {event}",
    }
    for path, words in advice.items():
        assert words in site.page(path).text


def test_with_no_events_the_schedule_says_how_to_add_one(shared_site):
    assert "showring tournament create FILE" in shared_site.page("/events").text


def test_whatever_people_write_stays_text(site):
    bots = [add_bot(site.database, owner, label=HOSTILE) for owner in ("ada", "bea")]
    played, void = Playing.at(site.database, bots).play_out(), Playing.at(site.database, bots).void(HOSTILE)
    event = create_event(site.database, bots, format="round-robin", name=HOSTILE)
    run_event(site.database, event, bots, lowest_name_wins)
    live = Playing.at(site.database, bots).move()
    with site.database.write() as connection:  # sign-up refuses such a name, but the pages mustn't rely on that
        connection.execute(people.bots.update().where(people.bots.c.id == bots[1].bot_id).values(name=HOSTILE))
        connection.execute(play.matches.update().where(play.matches.c.id == played.id).values(reason=HOSTILE))

    paths = ["/", "/ladders/plant", "/bots/plant/ada/bot", "/matches", "/events", f"/events/{event}"]
    paths += [f"/matches/{match.id}" for match in (played, void, live)]
    paths += [f"/{quote(HOSTILE)}", f"/write?game={quote(HOSTILE)}", f"/matches?ladder={quote(HOSTILE)}"]
    for path in paths:
        page = Document(site.http.get(path).text)
        assert HOSTILE[:38] in page.text, path
        assert page.values("onerror") == [], path


def test_long_lists_link_to_their_next_pages(site, monkeypatch):
    monkeypatch.setattr("dashboard.pages.ladders.STANDINGS_SHOWN", 2)
    monkeypatch.setattr("dashboard.pages.tournaments.PAGE", 2)
    bots = add_bots(site.database, 6)
    league = create_event(site.database, bots, format="round-robin", matches_per_pairing=2)
    run_event(site.database, league, bots, lowest_name_wins)

    def pages_from(path):
        page = site.page(path)
        return [
            page,
            *(
                later
                for link in page.values("href", rel="next")
                for later in pages_from(urljoin(path, link.partition("#")[0]))
            ),
        ]

    def ids(path, prefix):
        return [[each for each in page.values("id") if each.startswith(prefix)] for page in pages_from(path)]

    assert ids("/ladders/plant", "bot-") == [[f"bot-{bot.name}" for bot in bots[n : n + 2]] for n in (0, 2, 4)]
    newest, older = ids("/matches?ladder=plant", "match-")
    assert (len(newest), newest + older) == (25, [f"match-{number}" for number in range(30, 0, -1)])
    assert [len(page.values("class", **{"class": "pairing"})) for page in pages_from(f"/events/{league}")] == [2, 1]


def test_an_event_shows_its_progress_cross_table_and_bracket(site_on_each):
    site = site_on_each
    bots = add_bots(site.database, 4)
    keys = {"format": "round-robin", "matches_per_pairing": 2, "final": {"format": "knockout", "top": 4}}
    event = create_event(site.database, bots, **keys)
    later = create_event(site.database, [], name="Next Year", format="swiss", starts_at="2999-01-01T12:00:00")
    run_event(site.database, event, bots, lowest_name_wins)

    text = site.page(f"/events/{event}").text
    assert "15 of 15 matches" in text
    assert "2 owner1/bot 0–2 2–0 2–0" in text  # noqa: RUF001
    assert "Final owner0/bot ✓ 1 owner1/bot 0 Match 15" in text
    schedule = site.page("/events")
    assert [link for link in schedule.values("href") if "/events/" in link] == [f"/events/{later}", f"/events/{event}"]
    assert site.http.get(f"/events/{event}?round=6").status_code == 404


def test_a_bots_page_tells_trials_and_failed_uploads_apart(site):
    (bot,) = add_bots(site.database, 1)
    with site.database.write() as connection:
        uploads.add(connection, stored_bots.get(connection, bot.bot_id), b"archive", "hopeful", "")
        stored_bots.add_version(connection, bot.bot_id, "broken", "digest", uploads.FAILED)
    text = site.page(f"/bots/plant/{bot.name}").text
    for words in ("broken failed its trial", "hopeful on trial", "Match 1 trial"):
        assert words in text


def test_a_match_under_older_rules_still_shows_its_moves_and_result(site):
    played = Playing.of(site.database, "plant").play_out()
    with site.database.write() as connection:
        connection.execute(play.matches.update().values(rules_version=0))
    text = site.page(f"/matches/{played.id}").text
    assert "No pictures: this match used version 0 of the rules" in text
    assert all(action in text for _, action in played.match.moves)
    assert "ring" not in site.page("/").values("id")


@pytest.mark.parametrize(
    ("listening", "open_signup", "expected"),
    [
        ("0.0.0.0:50051", True, "--server show.example:50051 "),
        ("https://[::]:443", True, "--server https://show.example:443 "),
        ("bots.example:7000", False, "--server bots.example:7000 --invitation CODE "),
    ],
)
def test_the_guide_names_this_server(shared_site, listening, open_signup, expected):
    with serving(shared_site.database, bots_address=listening, open_signup=open_signup) as site:
        assert expected in Document(site.get("/write", headers={"Host": "show.example:8420"}).text).text


@pytest.mark.parametrize(("language", "is_hosted"), [("cpp", True), ("go", False)])
def test_the_guides_commands_are_ones_that_showring_takes(site, language, is_hosted):
    with site.database.write() as connection:
        hosts.renew(connection, "host", 1, None, [])
        offers.publish(connection, "host", Offer({"cpp": "12.2"}, {"numpy": "2.1"}))
    page = site.get(f"/write?language={language}").text
    assert all(words in page for words in ("C++ 12.2", "numpy 2.1"))
    blocks = [part.partition(">")[2].partition("</pre>")[0] for part in page.split("<pre")]
    lines = [shlex.split(line) for block in blocks[1:] for line in block.splitlines() if line.startswith("showring")]
    commands = typer.main.get_command(build_app()).commands
    assert {name for _, name, *_ in lines} == {"new", "play", "signup", "connect", *["submit"] * is_hosted}
    for _, name, *arguments in lines:
        commands[name].make_context(name, arguments)
