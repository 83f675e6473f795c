"""The dashboard and the offline viewer, in Debian's Chromium."""

import json
import re

from playwright.sync_api import expect

from rig.showring import run
from showring import games
from showring.replay import Replay
from tests.dashboard.playing import Playing, add_bots
from tests.system.wire import create_ladder, play_out, seat_bots


def drawings_of(replay, seat=None):
    """By the moves made, each position's drawing."""
    game = replay.load_game()
    views = {made: state.view(seat) for made, state in replay.positions()}
    return list(views), lambda made: game.svg(views[made])


def shown(page, move, seat=None):
    """The viewer's drawing, once the browser has decoded this position."""
    picture = page.locator(".stage img[src^='blob:']")
    whose = "" if seat is None else f", as seat {seat} saw it"
    expect(picture).to_have_attribute("alt", f"The position after move {move}{whose}")
    return picture.evaluate("image => drawings[image.src].text()")


def test_a_ladder_and_its_match_change_live(page, bare_server, stack, unique):
    site, ladder = f"http://{bare_server.web}", create_ladder(bare_server, unique("live"), move_ms=600_000)
    page.goto(f"{site}/ladders/{ladder}")
    expect(page.get_by_text("No results in this season yet")).to_be_visible()
    rules = page.get_by_role("link", name="Rules")
    rules.focus()

    bots = seat_bots(bare_server, stack, ladder)
    watcher = page.context.new_page()
    watcher.goto(site + page.locator("#playing a").get_attribute("href"))
    expect(watcher.get_by_text("Spectators get the public view")).to_be_visible()
    play_out(*bots)

    for bot in bots:
        expect(page.locator(".standings tr", has_text=bot.name)).to_contain_text("online")
    expect(page.locator(".standings .form a")).to_have_count(2)
    expect(rules).to_be_focused()  # so the page wasn't reloaded
    expect(watcher.locator(".counter")).to_have_text(re.compile(r"Move (\d+) of \1"))
    bots[0].close()
    expect(page.locator(".standings tr", has_text=bots[0].name)).to_contain_text("offline")


def test_standings_change_places_and_the_ring_plays(page, site):
    table = add_bots(site.database, 2)
    Playing.at(site.database, table).play_out()
    page.goto(f"{site.url}/ladders/plant")
    expect(page.locator("#ring img")).to_have_attribute("src", re.compile(r"move=[1-9]"))

    names = page.locator(".standings .name")
    first, second = names.all_text_contents()
    for _ in range(2):
        Playing.at(site.database, table).win_for([bot.name for bot in table].index(second))
    expect(names).to_have_text([second, first])
    page.get_by_role("button", name="Live").click()
    expect(page.get_by_role("button", name="Paused")).to_be_visible()


def test_a_page_outlasts_a_break_in_the_network(page, complaints, site):
    page.goto(f"{site.url}/matches")
    page.context.set_offline(True)
    expect(page.get_by_role("button", name="Reconnecting")).to_be_visible()
    played = Playing.of(site.database, "plant").win_for(0)
    page.context.set_offline(False)
    expect(page.get_by_role("link", name=f"Match {played.id}")).to_be_visible()
    complaints[:] = [each for each in complaints if "ERR_INTERNET_DISCONNECTED" not in each]


def test_a_replay_of_each_game_can_be_stepped_through(page, shared_site):
    for slug in games.slugs():
        played = Playing.of(shared_site.database, slug).play_out()
        replay = Replay.of(played.match, played.stored.players)
        (stops, public), (_, private) = drawings_of(replay), drawings_of(replay, seat=0)
        page.goto(f"{shared_site.url}/matches/{played.id}")
        assert shown(page, stops[-1]) == public(stops[-1]), slug
        for key, step in (("ArrowLeft", -2), ("Home", 0), ("ArrowRight", 1)):
            page.keyboard.press(key)
            assert shown(page, stops[step]) == public(stops[step]), slug
        page.keyboard.press("v")
        assert shown(page, stops[1], seat=0) == private(stops[1]), slug


def test_the_viewer_plays_scrubs_and_links_to_a_move(page, shared_site):
    played = Playing.of(shared_site.database, "goody-two-shoos").play_out()
    stops, private = drawings_of(Replay.of(played.match, played.stored.players), seat=2)
    page.goto(f"{shared_site.url}/matches/{played.id}?move={stops[9]}&seat=2")
    assert shown(page, stops[9], seat=2) == private(stops[9])

    page.locator(f"[data-move='{stops[11]}'] a").click()
    expect(page).to_have_url(re.compile(rf"\?move={stops[11]}&seat=2$"))
    expect(page.locator(".moves [aria-current]").last).to_contain_text(played.match.moves[stops[11] - 1][1])
    page.get_by_role("slider").fill(str(len(stops) - 5))
    assert shown(page, stops[-5], seat=2) == private(stops[-5])

    page.get_by_label("Steps").select_option("15")
    page.get_by_role("slider").press("Space")
    assert shown(page, stops[-1], seat=2) == private(stops[-1])
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_the_keyboard_reaches_the_content_and_the_theme(page, shared_site):
    page.goto(f"{shared_site.url}/write")
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(page.locator("main a").first).to_be_focused()

    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).not_to_have_css("background-color", light)
    page.get_by_role("button", name="Switch between light and dark").press("Enter")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", light)


def test_a_script_in_a_games_drawing_never_runs(page, complaints, site, monkeypatch):
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" onload="window.ran=1"><script>window.ran=1</script></svg>'
    monkeypatch.setattr(type(games.load("plant")), "svg", lambda *_: drawing)
    played = Playing.of(site.database, "plant").play_out()
    page.goto(f"{site.url}/matches/{played.id}?move=0")
    assert shown(page, 0) == drawing
    assert page.evaluate("window.ran") is None
    page.goto(f"{site.url}/matches/{played.id}/picture.svg")
    assert page.evaluate("window.ran") is None
    assert any("Blocked script execution" in each for each in complaints)
    complaints.clear()


def test_replay_html_works_with_no_network_and_keeps_names_as_text(page, shared_site, tmp_path):
    hostile = "</title></script><img src=x onerror=alert(1)> Zoë"
    replay = Replay.of(Playing.of(shared_site.database, "farm-feud").play_out().match, [hostile, "plain"])
    (tmp_path / "match.json").write_text(json.dumps(replay.to_json()))
    assert run("replay", "match.json", "--html", "match.html", folder=tmp_path).returncode == 0

    (stops, public), (_, private) = drawings_of(replay), drawings_of(replay, seat=1)
    page.context.set_offline(True)
    page.goto((tmp_path / "match.html").as_uri())
    assert shown(page, stops[-1]) == public(stops[-1])
    for key in ("Home", "ArrowRight", "v", "v"):
        page.keyboard.press(key)
    assert shown(page, stops[1], seat=1) == private(stops[1]) != public(stops[1])
    expect(page).to_have_url(re.compile(rf"\?move={stops[1]}&seat=1$"))
    page.reload()
    assert shown(page, stops[1], seat=1) == private(stops[1])
    expect(page.locator(".players")).to_contain_text(hostile)
    assert hostile in page.title()
