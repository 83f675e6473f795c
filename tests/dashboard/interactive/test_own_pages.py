"""Every kind of page that needs an account, with the longest names allowed, on a phone and on a laptop."""

import pytest

from ladder.store.hosting import bot_logs
from tests.dashboard.playing import create_event, presence_of
from tests.dashboard.test_every_page import LAPTOP, LONG, LONGER, PHONE, faults_of
from tests.ladder.competitions.classroom import DEADLINE
from tests.ladder.store.filling import add_bot


def fill(site, room):
    """By who looks, the address of each kind of page."""
    room.open({LONG: LONGER, "bo": "Birch", "cy": "Cedar"}, name=LONGER, submissions_per_day=3)
    site.bus.announce("referee", presence_of([add_bot(site.database, "house", name) for name in ("random", "greedy")]))
    own, path = f"{LONG}/{LONG}", f"/competitions/{room.id}"
    room.submit(LONG, "bo")
    for keywords in ({}, {}, {"draft": True}, {"passes": False}):
        room.submit(LONG, name=own, **keywords)
    with site.database.write() as connection:
        bot_logs.add(connection, 8, [(0, False, LONGER * 3), (0, True, "it crashed")])
    judge, owner = site.visitor("judge"), site.visitor(LONG)
    judge.send_form(f"{path}/disqualify", team="Birch", reason=LONGER)
    judge.send_form(f"{path}/extend", team=LONGER, until="2031-03-20 12:00")
    room.now = DEADLINE + 60
    room.submit("cy")
    event = f"/events/{create_event(site.database, [], name=LONGER, format='swiss', schedule='0 19 * * FRI')}"
    challenge = owner.send_form("/my/challenges", game="plant", bot=own, rival="house/random").url.raw_path.decode()
    bot = f"/my/bots/plant/{own}"
    return {
        judge: [path, "/events", "/events/new"],
        owner: [
            *("/account", "/my/bots", "/my/bots/new", bot, f"{bot}/log", challenge),
            *(path, event, "/bots/plant/house/random", "/play/plant"),
        ],
    }


@pytest.mark.parametrize("backend", ["sqlite"], indirect=True)
def test_each_passes_axe_and_never_scrolls_sideways(site_on_each, room, page):
    faults = {}
    for visitor, paths in fill(site_on_each, room).items():
        page.goto(f"{site_on_each.url}/sign-in")
        page.get_by_label("Token").fill(visitor.token)
        page.get_by_role("button", name="Sign in").click()
        for path in paths:
            assert page.goto(site_on_each.url + path).ok, path
            if path == "/events/new":
                page.get_by_label("Name", exact=True).fill(LONGER)
                page.get_by_role("button", name="Preview").click()
                page.get_by_role("button", name="Schedule it").wait_for()
            for size, theme in [(PHONE, "light"), (LAPTOP, "dark")]:
                page.set_viewport_size(size)
                page.emulate_media(color_scheme=theme)
                faults[visitor, path, theme] = faults_of(page)
    page.close()
    assert {where[1:]: found for where, found in faults.items() if found} == {}
