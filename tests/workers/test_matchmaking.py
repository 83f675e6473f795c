import time
from collections import Counter

import pytest
import sqlalchemy as sa

from ladder.bus import LocalBus, Presence
from ladder.store.matches import matches
from ladder.store.ratings import ladders
from ladder.store.tables import play
from tests.ladder.store.filling import add_bot
from workers.context import Context
from workers.matchmaking import NO_SHOW_SECONDS, matchmake


class Lobby:
    def __init__(self, database, monkeypatch):
        self.database, self.bus, self.streams, self.now = database, LocalBus(), [], 1e9
        monkeypatch.setattr(time, "time", lambda: self.now)

    def connect(self, owner, name="bot", game="plant", concurrency=1):
        bot = add_bot(self.database, owner, name, game)
        self.streams.append(Presence(bot.route_key, bot.session, "referee", 0, bot.bot_id, bot.version_id, concurrency))

    def connect_house(self, game="plant"):
        for name in ("random", "greedy", "search"):
            self.connect("house", name, game, 64)

    def sweep(self, pace=0, exhibitions=()):
        """The players of every queued match, after one run of the task."""
        self.bus.announce("referee", self.streams)
        matchmake(Context(self.database, self.bus, pace, 16, exhibitions))
        with self.database.read() as connection:
            return [match.players for match in matches.where(connection, play.matches.c.status == "queued")]

    def clear(self):
        with self.database.write() as connection:
            connection.execute(sa.delete(play.matches))


@pytest.fixture
def lobby(database, monkeypatch):
    return Lobby(database, monkeypatch)


def test_house_bots_play_only_when_a_guest_waits_or_in_an_exhibition(lobby):
    lobby.connect_house()
    assert lobby.sweep() == []
    lobby.connect("ada", concurrency=3)
    assert ["ada/bot" in players for players in lobby.sweep()] == [True] * 3
    assert len(lobby.sweep()) == 3
    assert len(lobby.sweep(pace=30, exhibitions=["plant"])) > 3


@pytest.mark.parametrize(("pace", "step"), [(6, 1), (240, 0.5)])
def test_a_fast_bot_keeps_to_the_pace(lobby, pace, step):
    lobby.connect_house()
    for owner in ("ada", "bob"):
        lobby.connect(owner, concurrency=64)
    played = Counter()
    for _ in range(int(30 / step)):
        played.update(name for players in lobby.sweep(pace) for name in players)
        lobby.clear()
        lobby.now += step
    for name in ("ada/bot", "bob/bot"):
        assert pace / 2 <= played[name] <= pace / 2 + pace / 60 + 1


def test_no_owner_holds_two_rival_seats_at_a_larger_table_and_the_house_fills_it(lobby):
    for name in ("one", "two", "three"):
        lobby.connect("ada", name, "yugoslavia")
    lobby.connect_house("yugoslavia")
    tables = lobby.sweep()
    assert [Counter(name.split("/")[0] for name in players) for players in tables] == [{"ada": 1, "house": 3}] * 3


def test_a_paused_ladder_starts_nothing(lobby):
    lobby.connect("ada")
    lobby.connect("bob")
    with lobby.database.write() as connection:
        ladders.set_paused(connection, "plant", True)
    assert lobby.sweep() == []


def test_a_bot_that_left_before_its_match_began_frees_its_opponent(lobby):
    lobby.connect("ada")
    lobby.connect("bob")
    assert len(lobby.sweep()) == 1
    lobby.streams.pop()
    lobby.connect("cat")
    lobby.now += NO_SHOW_SECONDS + 1
    assert [sorted(players) for players in lobby.sweep()] == [["ada/bot", "cat/bot"]]
