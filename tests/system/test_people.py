"""A person's match on a real referee, against a house bot that the test moves."""

import json
import signal
from contextlib import closing

from ladder.store.accounts import accounts
from ladder.store.db.database import Database
from rig.waiting import wait_for
from tests.dashboard.serving import Document, Visitor
from tests.system.wire import Wire


def house_token(server):
    with closing(Database(server.database_url)) as database, database.write() as connection:
        return accounts.issue_token(connection, accounts.find(connection, "house"))


def open_turn(person, table):
    """Its number and its legal actions, once there is one."""

    def look():
        page = Document(person.get(table, params={"wait": 1}).raise_for_status().text)
        return next(((page.values("data-turn")[0], json.loads(each)) for each in page.values("data-actions")), None)

    return wait_for(look, "the person's turn")


def next_turn(bot, table):
    while not table.endswith(f"/{(turn := bot.expect('turn')).match_id}"):
        pass
    return turn


def test_it_holds_up_no_rated_match_and_outlasts_a_killed_server(start_server, stack, backend):
    server = start_server("--no-house", "--move-seconds", 600, backend=backend)
    token, person = house_token(server), stack.enter_context(Visitor(f"http://{server.web}"))
    house = stack.enter_context(Wire(server.address, token, "random", concurrency=1))
    house.expect("welcome")
    table = person.send_form("/play/plant", rival="house/random", seat=1).raise_for_status().url.path
    waiting = open_turn(person, table)

    with Wire(server.address, server.sign_up("ada")):
        (rated,) = wait_for(lambda: json.loads(server.get("/api/matches/live")), "a match on the ladder")
        assert sorted(seat["bot"] for seat in rated["seats"]) == ["ada/bot", "house/random"]

    server.stop(signal.SIGKILL)
    server.start()
    assert open_turn(person, table) == waiting
    house = stack.enter_context(Wire(server.address, token, "random", concurrency=1))
    number, (action, *_) = waiting
    person.post(table, data={"turn": number, "action": action}, follow_redirects=False)
    turn = next_turn(house, table)
    assert action in [seen.text for seen in turn.seen]
    house.move(turn)
    house.move(next_turn(house, table))  # the last to place a farm is the first to plant
    assert int(open_turn(person, table)[0]) == int(number) + 1
    assert server.audit()["problems"] == []
