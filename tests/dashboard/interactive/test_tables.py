"""A person's matches, with the test standing in for the referee. test_whole_jobs.py plays them on a real server."""

import json
from html import unescape

import pytest
import time_machine

from ladder import clock, limits
from ladder.bus import LocalBus
from ladder.store.matches import casual, history, matches, queue
from showring import games
from showring.v1.play_pb2 import Seen, Turn
from tests.dashboard.playing import presence_of
from tests.dashboard.serving import Document, said
from tests.ladder.store.filling import add_bot
from workers import casual as tidying
from workers.context import Context

GAME = "goody-two-shoos"


@pytest.fixture
def house(site_on_each):
    bot = add_bot(site_on_each.database, "house", "random", GAME)
    site_on_each.bus.announce("referee", presence_of([bot]))
    return bot


def sit_down(visitor, **wish):
    return visitor.send_form(f"/play/{GAME}", **{"rival": "house/random", "seat": 0, **wish})


def id_of(response):
    return int(response.raise_for_status().url.path.rpartition("/")[2])


def ask(site, match_id, number=1, **history):
    state = games.load(GAME).start(1)
    turn = Turn(turn=number, view_json=json.dumps(state.view(0)), legal_actions=state.legal_actions(0), **history)
    with site.database.write() as connection:
        casual.ask(connection, {match_id: (number, turn.SerializeToString())})
    return list(turn.legal_actions)


def answer_to(site, match_id):
    with site.database.read() as connection:
        return casual.replies(connection, [match_id])[0].answer


def test_a_table_is_for_its_own_browser_alone(site_on_each, house, monkeypatch):
    monkeypatch.setattr("dashboard.recent.PAGE_SECONDS", 600)
    site = site_on_each
    ada, rival, stranger = (site.visitor(cache_control="max-stale") for _ in range(3))
    path = f"/play/matches/{(match_id := id_of(sit_down(ada)))}"
    sit_down(rival)
    first, *_ = legal = ask(site, match_id)
    table = ada.get(path)
    assert json.loads(Document(table.text).values("data-actions")[0]) == legal
    assert table.headers["cache-control"] == "private, no-store"
    for other in (rival, stranger):
        tries = other.get(path), other.send_form(path, turn=1, action=first), other.send_form(f"{path}/leave")
        assert {said(each) for each in tries} == {(404, f"this browser has no seat in match {match_id}")}
    assert (answer_to(site, match_id), ada.get(path).status_code) == (None, 200)


def test_the_first_legal_answer_to_the_open_turn_stands(site_on_each, house):
    site, ada = site_on_each, site_on_each.visitor()
    path = f"/play/matches/{(match_id := id_of(sit_down(ada)))}"
    first, second, *_ = ask(site, match_id)
    assert said(ada.send_form(path, turn=1, action="play\0shoo"))[0] == 400
    for turn, action in [(2, second), (1, first), (1, second)]:
        assert ada.post(path, data={"turn": turn, "action": action}, follow_redirects=False).status_code == 303
    assert answer_to(site, match_id) == first
    assert f"You played {first}" in ada.words(path)


def test_the_table_tells_what_happened_since_the_last_turn(site_on_each, house):
    ada, texts = site_on_each.visitor(), {3: "long ago", 1: "<i>theirs", 0: "mine", None: "dealt"}
    seen = [Seen(seat=seat, text=text) for seat, text in texts.items()]
    ask(site_on_each, match_id := id_of(sit_down(ada)), 2, seen=seen, seen_from=1)
    shown = ada.words(f"/play/matches/{match_id}")
    assert "Since your last turn 1 <i>theirs 0 mine you dealt Before that 3 long ago" in shown


def test_a_wish_that_cant_be_met_is_explained(site_on_each, house):
    add_bot(site_on_each.database, "bob", "dials", GAME)
    stranger, ada = site_on_each.visitor(), site_on_each.visitor("ada")
    assert said(sit_down(stranger, rival="bob/dials"))[0] == 401
    assert "dials in" in said(sit_down(ada, rival="bob/dials"))[1]
    assert "no seat 3" in said(sit_down(ada, seats=3, seat=3))[1]
    assert "can't be played with 2 seats" in said(sit_down(ada, seats=2))[1]
    assert 'option rounds can\'t be "9"' in unescape(sit_down(ada, **{"option-rounds": 9}).text)


def test_tables_are_limited_and_leaving_frees_one(site_on_each, house, monkeypatch):
    monkeypatch.setattr(limits, "CASUAL_MATCHES", limits.CASUAL_MATCHES_PER_VISITOR + 1)
    ada, bob = site_on_each.visitor(), site_on_each.visitor()
    first, *others = (id_of(sit_down(ada)) for _ in range(limits.CASUAL_MATCHES_PER_VISITOR))
    assert "finish or leave one first" in said(sit_down(ada))[1]
    sit_down(bob).raise_for_status()
    assert "all that there is room for" in said(sit_down(bob))[1]
    assert ada.send_form(f"/play/matches/{first}/leave").text.count("Go on with") == len(others)
    sit_down(bob).raise_for_status()
    assert "the person left the table" in ada.words(f"/play/matches/{first}")


def test_few_people_at_once_play_the_bots_that_think_at_length(site_on_each, house, monkeypatch):
    monkeypatch.setattr(limits, "CASUAL_MATCHES_WITH_SEARCHERS", 2)
    add_bot(site_on_each.database, "house", "search", GAME)
    rivals = ["house/search", "house/random", "house/search", "house/search", "house/random"]
    assert [sit_down(site_on_each.visitor(), rival=each).status_code for each in rivals] == [200, 200, 200, 429, 200]


def test_a_persons_match_is_in_no_list_and_takes_none_of_the_bots_room(site_on_each, house):
    site, ada = site_on_each, site_on_each.visitor()
    ada.send_form(f"/play/matches/{id_of(sit_down(ada))}/leave")
    sit_down(ada)
    for path in ("/matches", f"/bots/{GAME}/house/random/matches"):
        assert site.json(path)["items"] == []
    assert [bot["name"] for bot in site.json("/bots")["items"]] == ["house/random"]
    with site.database.read() as connection:
        assert not queue.open_matches_by_bot(connection, [house.bot_id])
        assert history.latest_thinking(connection, [house.bot_id]) == (0, 0)


def test_a_match_whose_bot_never_comes_is_called_off(site_on_each, house):
    match_id = id_of(sit_down(site_on_each.visitor()))
    with time_machine.travel(clock.now() + tidying.START_SECONDS + 1):
        tidying.tidy(Context(site_on_each.database, LocalBus(), pace=0, elo_k=16))
    with site_on_each.database.read() as connection:
        assert "the bot didn't come" in matches.get(connection, match_id).void_reason
        assert not casual.exist(connection)


def test_a_match_against_a_private_teams_bot_is_hidden_as_the_bot_is(site_on_each, room):
    room.open().submit("ann")
    ann, outsider = site_on_each.visitor("ann"), site_on_each.visitor("eve")
    assert outsider.send_form("/play/plant", rival="ai-101:alder/bot").status_code == 404
    assert "alder" not in outsider.get("/play/plant").text
    match_id = id_of(ann.send_form("/play/plant", rival="ai-101:alder/bot"))
    assert "Go on with" in ann.words("/play")
    ann.send_form(f"/play/matches/{match_id}/leave").raise_for_status()
    assert [each.get(f"/matches/{match_id}").status_code for each in (ann, outsider)] == [200, 404]
