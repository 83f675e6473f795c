"""People's whole jobs, in a browser, on one real server."""

import json
import re
from contextlib import suppress
from random import Random

import pytest
from playwright.sync_api import Error, expect

from rig.processes import find_program
from rig.showring import Server
from rig.waiting import wait_for
from showring import games
from tests.dashboard.conftest import PATIENCE_MS
from tests.dashboard.test_every_page import LAPTOP, PHONE, faults_of
from tests.system.authors import FOUR_LINES, PATIENCE_SECONDS, zipped

ENDED = re.compile(r"\d/matches/\d+$")
#: Waits for a turn, and gives the middle of something to click. Ending each turn early keeps a match short.
AIM = """async ([share, inPicture]) => {
    while (!document.querySelector("#words button")) await new Promise((resolve) => setTimeout(resolve, 10));
    const all = (selector) => [...document.querySelectorAll(selector)];
    const spots = document.querySelector("#board .chosen") || !inPicture ? [] : all("#board .open");
    const buttons = all("#words button");
    const brief = buttons.filter((button) => ["done", "pass", "shop", "keep nothing"].includes(button.value));
    const choices = [spots, brief, buttons].find((some) => some.length);
    const target = choices[Math.floor(share * choices.length)];
    target.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = target.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2, isSpot: spots.length > 0, plays: target.value };
}"""
#: Against random moves, these take several times as many turns.
SHORTER_AGAINST_GREEDY = ("farm-feud", "reap-what-you-sow", "seeds-of-war")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("browsed"), "--move-seconds", 30) as started:
        started.url = f"http://{started.web}"
        yield started


@pytest.fixture(scope="module")
def window(server, browser):
    """A new one for each test would cost more than a match does."""
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("dialog", lambda dialog: dialog.accept())
        yield context.new_page()


@pytest.fixture
def page(window, complaints):
    listeners = {
        "console": lambda said: complaints.append(said.text),
        "pageerror": lambda error: complaints.append(str(error)),
    }
    for event, listener in listeners.items():
        window.on(event, listener)
    window.context.clear_cookies()
    window.set_viewport_size(LAPTOP)
    yield window
    window.goto("about:blank")  # or a live page would go on refreshing in the next test
    for event, listener in listeners.items():
        window.remove_listener(event, listener)


def press(page, words):
    page.get_by_role("button", name=words, exact=True).click()


def follow(page, words):
    page.get_by_role("link", name=words, exact=True).first.click()


def sit_down(page, server, slug, rival="house/random", **choices):
    wait_for(lambda: rival in json.loads(server.get(f"/api/ladders/{slug}"))["available"], rival, PATIENCE_SECONDS, 0.5)
    page.goto(f"{server.url}/play/{slug}")
    for name, value in {"rival": rival, **choices}.items():
        page.locator(f"select[name='{name}']").select_option(str(value))
    press(page, "Sit down")
    page.wait_for_url(re.compile("/play/matches/"))


def click_to_the_end(page):
    """Returns the actions that were played, and how many clicks in the picture took."""
    random, played, taken = Random(1), [], 0
    with suppress(Error):  # the page gives way to the viewer
        while True:
            aim = page.evaluate(AIM, [random.random(), taken < 5])
            page.mouse.click(aim["x"], aim["y"])
            taken += aim["isSpot"] and page.locator("#board .chosen").count()
            played += filter(None, [aim.get("plays")])
    page.wait_for_url(ENDED)
    return played, taken


def moves_of(server, page, seat):
    replay = json.loads(server.get(f"/api/matches/{page.url.rpartition('/')[2]}/replay"))
    return [move["action"] for move in replay["moves"] if move["seat"] == seat]


@pytest.mark.parametrize("slug", games.slugs())
def test_a_whole_match_is_played_by_clicking_and_ends_in_the_viewer(page, server, slug):
    game = games.load(slug)
    shortest = {f"option-{name}": 1 for name in ("rounds", "hands") if name in game.known_options}
    fewest = {"seats": min(game.seat_counts)} if len(game.seat_counts) > 1 else {}
    sit_down(
        page,
        server,
        slug,
        f"house/{'greedy' if slug in SHORTER_AGAINST_GREEDY else 'random'}",
        seat=1,
        **fewest,
        **shortest,
    )
    played, taken = click_to_the_end(page)
    expect(page.locator(".players")).to_contain_text("A person")
    assert moves_of(server, page, 1) == played
    assert taken


def test_a_match_is_played_by_keyboard_and_taken_up_again_on_a_phone(page, server):
    sit_down(page, server, "plant", seat=0)
    your_move, news = page.get_by_role("heading", name="Your move"), page.get_by_role("log")
    expect(your_move).to_be_visible()
    page.keyboard.type("farm z")
    expect(page.locator("#words")).to_have_text("No legal action begins like that.")
    page.keyboard.press("Escape")
    page.keyboard.type("Farm  a1\n")
    expect(news).to_have_text("0 farm a1 you")
    page.keyboard.type("co\n")
    page.keyboard.press("ArrowRight")
    second = page.locator("#words :focus").get_attribute("value")
    page.keyboard.press("Enter")
    expect(news).to_have_text(re.compile(rf"^\s*0 {second} you\s+1 \w+ [a-e]\d\s*$"))
    assert faults_of(page) == {}

    before = news.inner_text()
    page.set_viewport_size(PHONE)
    page.goto(f"{server.url}/play")
    follow(page, "Go on with Plant, you bastard!")
    expect(news).to_have_text(before, use_inner_text=True)
    assert faults_of(page) == {}
    square, other = (page.locator("#board .usable").nth(place) for place in (0, 1))
    other.click()
    square.click()
    assert square.bounding_box()["width"] > 44
    expect(page.locator("#words button").first).to_be_in_viewport()
    assert {each.get_attribute("value").split()[1] for each in page.locator("#words button").all()} == {
        square.get_attribute("data-spot")
    }
    table = page.url
    press(page, "Leave")
    page.goto(table)
    expect(page.locator("main")).to_contain_text("the person left the table")


def test_the_page_holds_its_own_seats_view_and_no_other(page, server):
    sit_down(page, server, "goody-two-shoos", seats=3, seat=0)
    expect(page.get_by_role("heading", name="Your move")).to_be_visible()
    first_page = page.request.get(page.url).text()
    click_to_the_end(page)
    match = f"/api/matches/{page.url.rpartition('/')[2]}"
    own = json.loads(server.get(f"{match}/position?move=0&seat=0"))["view"]["hand"]
    table = first_page.partition('id="rules"')[0]
    assert set(re.findall(r"(?:star|circle|square|triangle) \d+", table)) == set(own) - {"shoo"}
    assert json.loads(server.get(f"{match}/replay"))["seed"] not in first_page


@pytest.mark.timeout(4 * PATIENCE_SECONDS)
def test_a_newcomer_goes_from_the_address_to_a_rated_bot_with_no_terminal(page, server, complaints):
    find_program("bwrap", "bubblewrap")
    verdict, patient = page.locator("#verdict"), {"timeout": 1000 * PATIENCE_SECONDS}
    page.goto(server.url)
    follow(page, "Write one in your browser")
    page.get_by_label("Name").fill("ada")
    press(page, "Sign up")
    follow(page, "I have kept it")

    editor = page.get_by_role("textbox", name="bot.py", exact=True)
    editor.evaluate(
        "area => { area.focus(); area.selectionStart = area.selectionEnd = area.value.indexOf('-> str:') + 7 }"
    )
    page.keyboard.type('\nturn.note("<b>mine</b>")\nprint("<i>hello</i>")')
    follow(page, "test_bot.py")
    page.get_by_role("textbox", name="test_bot.py").fill("# none")
    follow(page, "bot.py")
    expect(editor).to_have_value(re.compile(r'str:\n {8}turn.note\("<b>mine</b>"\)\n {8}print'))
    page.get_by_label("Name").fill("no good")
    press(page, "Upload")
    expect(page.get_by_role("alert")).to_contain_text("can't name a bot")
    page.get_by_label("Name").fill("sprout")
    press(page, "Upload")
    expect(verdict).to_contain_text(re.compile(r"It is rated \d+"), **patient)
    assert "ada/sprout" in server.get("/api/ladders/plant/standings")
    own_page = page.url
    follow(page, "Its log")
    expect(page.locator("main")).to_contain_text("<i>hello</i>")
    page.go_back()
    follow(page, "See the trial")
    expect(page.locator(".said").first).to_contain_text("<b>mine</b>")
    assert "mine" not in server.get(page.url.removeprefix(server.url))

    page.goto(own_page)
    follow(page, "New version")
    expect(editor).to_have_value(re.compile("<b>mine</b>"))
    follow(page, "test_bot.py")
    expect(page.get_by_role("textbox", name="test_bot.py")).to_have_value("# none")
    drop(page, "broken.zip", zipped({"showring.toml": 'run = "./bot"\nbuild = "echo no such luck; exit 1"'}))
    press(page, "Upload")
    expect(verdict).to_contain_text("its build failed: no such luck", **patient)
    follow(page, "New version")
    drop(page, "shell.zip", zipped(FOUR_LINES))
    page.get_by_label("A draft").check()
    press(page, "Upload")
    expect(verdict).to_contain_text("As a draft", **patient)
    press(page, "Promote version 3")
    expect(page.locator("#version-3")).to_contain_text("active")

    page.goto(f"{server.url}/bots/plant/house/random")
    press(page, "Challenge")
    expect(page.locator("#progress")).to_have_text("2 of 2 matches", **patient)
    sit_down(page, server, "plant", rival="ada/sprout")
    assert click_to_the_end(page)[0]
    page.goto(own_page)
    press(page, "Roll back to version 1")
    expect(page.locator("#version-1")).to_contain_text("active")
    press(page, "Retire")
    expect(page.locator("#versions")).not_to_contain_text("active")
    complaints[:] = [each for each in complaints if not re.search("status of 40[01]", each)]


def drop(page, name, data):
    carrying = """([name, bytes]) => {
        const carried = new DataTransfer();
        carried.items.add(new File([new Uint8Array(bytes)], name));
        return carried;
    }"""
    page.wait_for_load_state()
    page.dispatch_event("h1", "drop", {"dataTransfer": page.evaluate_handle(carrying, [name, list(data)])})
    expect(page.get_by_role("button", name="Remove")).to_be_visible()


def test_the_link_of_showring_open_signs_a_browser_in(page, server):
    page.goto(server.json("open", token=server.sign_up("bob"))["url"])
    expect(page.get_by_role("link", name="bob")).to_be_visible()
    expect(page).to_have_url(f"{server.url}/my/bots")
