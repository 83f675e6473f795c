"""The viewer on a phone and on a laptop, in Debian's Chromium."""

import re

import pytest
from playwright.sync_api import expect

from rig.showring import run
from showring import games
from showring.games.sample import sample_position
from showring.match import Cause
from showring.replay import Replay
from tests.dashboard.playing import Playing, add_bots

PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1_280, "height": 720}
#: Lays the drawing on show over its image, where its text can be measured.
MEASURE = """async (image) => {
    const text = await drawings[image.src].text();
    const drawing = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    const { width, height } = image.getBoundingClientRect();
    drawing.setAttribute("width", width);
    drawing.setAttribute("height", height);
    document.body.append(drawing);
    const edges = drawing.getBoundingClientRect();
    const shown = [...drawing.querySelectorAll("text")].filter((each) => each.getBoundingClientRect().width);
    const found = {
        smallest: Math.min(...shown.map((each) => each.getAttribute("font-size") * each.getScreenCTM().a)),
        cut_off: shown.filter((each) => each.getBoundingClientRect().right > edges.right)
            .map((each) => each.textContent),
        seats: [...drawing.querySelectorAll("circle + text")]
            .map((each) => [each.textContent, getComputedStyle(each.previousSibling).fill]),
    };
    drawing.remove();
    return found;
}"""


def picture(page, move):
    image = page.locator(".stage img[src^='blob:']")
    expect(image).to_have_attribute("alt", re.compile(rf"after move {move}\b"))
    return image


@pytest.mark.parametrize("slug", games.slugs())
def test_a_drawing_is_legible_and_has_the_results_colours(page, shared_site, monkeypatch, slug):
    game, played = games.load(slug), Playing.of(shared_site.database, slug).move(11).forfeit_all()
    fullest = games.load(slug, seats=max(game.seat_counts))
    busy = fullest.svg(sample_position(fullest).view(0))
    monkeypatch.setattr("showring.viewer.timeline.Timeline.drawing", lambda *_: busy)
    for size in (PHONE, LAPTOP):
        page.set_viewport_size(size)
        page.goto(f"{shared_site.url}/matches/{played.id}?move=0")
        found = picture(page, 0).evaluate(MEASURE)
        assert (size, found["smallest"] >= 10, found["cut_off"]) == (size, True, []), found["smallest"]
    if slug != "farmers-fields":  # whose drawing has seats only once the harvest is in
        badges = "seats => seats.map((each) => [each.textContent, getComputedStyle(each).backgroundColor])"
        in_result = page.locator(".players .seat").evaluate_all(badges)
        assert [badge for badge in in_result if badge not in found["seats"]] == []


def test_on_a_phone_the_move_is_on_screen_with_the_board_which_can_be_enlarged(page, shared_site):
    played = Playing.of(shared_site.database, "reap-what-you-sow").move(5).forfeit_all()
    page.set_viewport_size(PHONE)
    page.goto(f"{shared_site.url}/matches/{played.id}?move=3")
    width = picture(page, 3).bounding_box()["width"]
    expect(page.locator(".now")).to_contain_text(played.match.moves[2][1])
    for part in (".now", ".steer"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert picture(page, 3).bounding_box()["y"] + 1.2 * width < page.locator(".controls").bounding_box()["y"]

    page.get_by_role("button", name="Enlarge").click()
    assert picture(page, 3).bounding_box()["width"] == 2 * width
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_forfeit_is_explained_and_the_stand_ins_play_is_not_the_bots(page, site):
    played = Playing.at(site.database, add_bots(site.database, 3, "yugoslavia"), "yugoslavia").move(9)
    own_score = played.match.state.scores()[1]
    played.match.forfeit(1, Cause.TIMEOUT)
    played.move(40).forfeit(2, Cause.CRASH)
    page.goto(f"{site.url}/matches/{played.id}")

    drawing = picture(page, len(played.match.moves)).evaluate("image => drawings[image.src].text()")
    assert "Match over: seat 2 crashed" in drawing
    assert "to move" not in drawing
    assert "to-move" not in drawing
    row = page.locator(".players li", has_text="owner1/bot")
    expect(row.locator(".score")).to_have_text(f"{own_score:g}")
    for words in ("1 s a decision and 10 s in the bank", "A stand-in then made", "logs --game yugoslavia --name bot"):
        expect(row).to_contain_text(words)
    expect(page.locator(".moves [data-seat='1']").last).to_contain_text("stand-in")
    row.get_by_role("link", name="after move 9").click()
    picture(page, 9)
    expect(page.locator(".now")).to_contain_text("Seat 1 forfeits: timeout")


def test_the_hint_gives_the_position_on_show_and_arrows_step_after_the_view_menu(page, shared_site, tmp_path):
    played = Playing.of(shared_site.database, "plant").play_out()
    page.goto(f"{shared_site.url}/matches/{played.id}?move=4")
    menu = page.get_by_label("View")
    menu.select_option("0")
    menu.press("ArrowRight")
    picture(page, 5)
    expect(menu).to_have_value("0")

    at = re.search(r"--at (\d+)", page.locator(".hint").inner_text())[1]
    (tmp_path / "match.json").write_bytes(shared_site.get(f"/api/matches/{played.id}/replay").content)
    replay = Replay.read(tmp_path / "match.json")
    on_show = next(replay.load_game().text(state.view(None)) for made, state in replay.positions() if made == 5)
    assert on_show in run("replay", "match.json", "--at", at, folder=tmp_path).stdout


def test_the_result_of_eleven_is_whole_and_says_how_they_are_ranked(page, site):
    bots = add_bots(site.database, 11, "farmers-fields")
    played = Playing.at(site.database, bots, "farmers-fields").play_out()
    page.set_viewport_size(LAPTOP)
    page.goto(f"{site.url}/matches/{played.id}")
    expect(page.locator(".players li")).to_have_count(11)
    assert page.locator(".players").evaluate("list => list.scrollHeight - list.clientHeight") == 0
    expect(page.locator(".side")).to_contain_text("Holders of a Token of Life rank first whatever they scored")
