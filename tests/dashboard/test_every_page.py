"""Every kind of page, with the longest names allowed, on a phone and on a laptop."""

import re
from itertools import count

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ladder import limits
from ladder.setup import Setup
from ladder.store.db.locks import Lock
from ladder.store.ratings import ladders
from showring import games
from showring.match import Cause, Clock
from showring.replay import Replay
from showring.viewer import offline
from tests.dashboard.playing import Playing, create_event, lowest_name_wins, presence_of, run_event
from tests.ladder.store.filling import add_bot

PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1_280, "height": 720}
LONG, LONGER = "w" * limits.NAME_LENGTH, "W" * limits.LABEL_LENGTH


def fill(site):
    """By a short name, the address of each kind of page."""
    database, numbers = site.database, count()
    bots = [add_bot(database, letter + LONG[1:], LONG, label=LONGER) for letter in "abcde"]
    site.bus.announce("referee", presence_of(bots[:3]))
    with database.write() as connection:
        ladders.create(connection, LONG, Setup.of(games.load("plant"), Clock()))

    def held(decide=lowest_name_wins, rounds=99, **keys):
        run_event(database, event := create_event(database, bots, name=LONGER, **keys), bots, decide, rounds)
        return f"/events/{event}"

    def with_a_second_final(playing):
        names = playing.stored.players
        return playing.win_for(names.index(max(names) if next(numbers) == 7 else min(names)))

    pages = {
        "double knockout": held(with_a_second_final, format="double-knockout"),
        "two stages": held(format="swiss", rounds=3, final={"format": "knockout", "top": 2}),
        "tables of four": held(lambda playing: playing.rank([4, 3, 1, 2]), format="round-robin", seats=4, rounds=2),
    }
    open_entry = create_event(
        database, [], name=LONGER, format="swiss", schedule="0 19 * * FRI", timezone="Europe/Berlin"
    )
    Playing.at(database, bots[:2], LONG).play_out()
    with database.write(Lock.SCHEDULING, Lock.RATING) as connection:
        ladders.start_season(connection, LONG)
    forfeited = Playing.at(database, bots[:3]).move(4)
    forfeited.match.forfeit(0, Cause.TIMEOUT)
    forfeited.move(4).forfeit(1, Cause.CRASH)
    return pages | {
        "open entry": f"/events/{open_entry}",
        "home": "/",
        "ladder": "/ladders/plant",
        "closed season": f"/ladders/{LONG}?season=1",
        "bot": f"/bots/plant/{bots[0].name}",
        "head to head": f"/bots/plant/{bots[0].name}?ladder={LONG}&season=1&against={bots[1].name}",
        "forfeit": f"/matches/{forfeited.id}",
        "event match": "/matches/1",
        "live match": f"/matches/{Playing.at(database, bots[:2], LONG).move(5).id}",
        "void match": f"/matches/{Playing.at(database, bots[:2]).void('a fault of ours').id}",
        "rules": "/games/seeds-of-war",
        "refusal": f"/ladders/{LONGER}",
        **{name: f"/{name}" for name in ("games", "ladders", "bots", "matches", "events", "write", "api")},
        **{name: f"/{name}" for name in ("sign-in", "sign-up", "play")},
    }


def faults_of(page):
    # axe's own fetch of the style sheets would break the page's policy.
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    faults = {fault["id"]: [node["html"] for node in fault["nodes"]][:3] for fault in found}
    width = page.evaluate("document.documentElement.scrollWidth")
    return faults | ({"scrolls sideways": width} if width > page.viewport_size["width"] else {})


@pytest.fixture(scope="module")
def pages(shared_site):
    return fill(shared_site)


@pytest.mark.parametrize(("size", "theme"), [(PHONE, "light"), (LAPTOP, "dark")])
def test_every_page_passes_axe_and_never_scrolls_sideways(page, complaints, shared_site, pages, size, theme):
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    faults = {}
    for name, path in pages.items():
        page.goto(shared_site.url + path)
        faults[name] = faults_of(page)
    assert {name: found for name, found in faults.items() if found} == {}
    complaints[:] = [each for each in complaints if "404" not in each]


def test_an_offline_replay_passes_too_and_axe_does_find_faults(page, shared_site, pages, tmp_path):
    replay = Replay.parse(shared_site.get(f"/api{pages['forfeit']}/replay").text, "the API")
    (tmp_path / "match.html").write_text(offline.page(replay), encoding="utf-8")
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "match.html").as_uri())
    expect(page.locator(".now")).to_contain_text("forfeits")
    assert faults_of(page) == {}
    page.locator("img").evaluate("image => image.removeAttribute('alt')")
    assert list(faults_of(page)) == ["image-alt"]


def test_no_games_rules_scroll_sideways_on_a_phone(page, shared_site):
    page.set_viewport_size(PHONE)
    for slug in games.slugs():
        page.goto(f"{shared_site.url}/games/{slug}")
        assert (slug, page.evaluate("document.documentElement.scrollWidth")) == (slug, PHONE["width"])


@pytest.mark.parametrize("size", [PHONE, LAPTOP])
def test_a_whole_bracket_fits_with_its_scores(page, shared_site, pages, size):
    page.set_viewport_size(size)
    page.goto(shared_site.url + pages["double knockout"])
    expect(page.get_by_role("heading", name="Second final")).to_be_visible()
    edges = page.locator(".bracket b").evaluate_all("all => all.map((each) => each.getBoundingClientRect().right)")
    assert len(edges) == 18
    assert max(edges) < size["width"]


def test_a_phone_shows_tie_breaks_and_stays_at_the_round_that_was_chosen(page, shared_site, pages):
    page.set_viewport_size(PHONE)
    page.goto(shared_site.url + pages["two stages"])
    expect(page.locator("#qualifier tbody tr").first.get_by_text("buchholz")).to_be_visible()
    page.get_by_role("navigation", name="Rounds").get_by_role("link", name="2").click()
    expect(page.locator("#round").get_by_role("heading", name="Round 2")).to_be_in_viewport()


def test_times_are_the_visitors_with_the_events_beside_them_even_after_a_refresh(page, shared_site, pages):
    both_zones = re.compile(r"Sat,? .* 0?[23]:00 GMT\+9 \(Fri 19:00 in Europe/Berlin\)")
    page.goto(shared_site.url + pages["open entry"])
    expect(start := page.locator(".heading time").first).to_have_text(both_zones)
    start.evaluate("time => time.textContent = 'stale'")
    expect(start).to_have_text(both_zones)


def test_a_closed_seasons_ring_plays(page, shared_site, pages):
    page.goto(shared_site.url + pages["closed season"])
    expect(page.locator("#ring img")).to_have_attribute("src", re.compile(r"move=[2-9]"))
    page.get_by_role("button", name="Replaying").click()
    expect(page.get_by_role("button", name="Paused")).to_be_visible()
