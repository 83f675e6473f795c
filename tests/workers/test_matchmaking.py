import time
from collections import Counter
from itertools import pairwise

import pytest
import sqlalchemy as sa

from ladder.bus import LocalBus
from ladder.store.matches import matches
from ladder.store.matches.records import Record
from ladder.store.ratings import ladders, ratings
from ladder.store.tables import play
from showring.rating.scale import Rating
from tests.ladder.store.filling import add_bot, play_matches, rate
from workers.context import Context
from workers.matchmaking import NO_SHOW_SECONDS, matchmake


class Lobby:
    def __init__(self, database, monkeypatch):
        self.database, self.bus, self.streams, self.now = database, LocalBus(), [], 1e9
        monkeypatch.setattr(time, "time", lambda: self.now)

    def connect(self, owner, name="bot", game="plant", concurrency=1):
        bot = add_bot(self.database, owner, name, game)
        self.streams.append(bot.presence("referee", 0, concurrency))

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


@pytest.fixture
def proven(lobby):
    """Seven guests, of whom the last has played too little, and the rest are rated in the order of their names."""
    bots = [add_bot(lobby.database, f"guest{number}") for number in range(7)]
    play_matches(lobby.database, list(pairwise(bots)))
    rate(lobby.database)
    fits = {bot.version_id: Rating(2000 - 10 * number, 50, 30) for number, bot in enumerate(bots[:6])}
    with lobby.database.write() as connection:
        ladder_id = ladders.find(connection, "plant").id
        ratings.store_fit(connection, ladder_id, 99, fits | {bots[6].version_id: Rating(2500, 300, 5)}, (), 0)
    lobby.clear()
    lobby.connect("house", "champion", concurrency=4)


@pytest.mark.usefixtures("proven")
def test_the_champion_meets_the_five_best_guests_that_have_played_enough(lobby):
    met, champion = [], lobby.streams[:]
    for number in range(7):
        lobby.connect(f"guest{number}", concurrency=3)
        met.append(len(lobby.sweep()))
        lobby.streams[:] = champion
        lobby.clear()
    assert met == [1, 1, 1, 1, 1, 0, 0]


@pytest.mark.usefixtures("proven")
def test_the_champion_rests_three_times_as_long_as_it_thought(lobby):
    lobby.connect("guest0", concurrency=3)
    (players,) = lobby.sweep()
    assert lobby.sweep() == [players]
    own = players.index("house/champion")
    record = Record([own, 1 - own, own], ["a", "b", "c"], [], [], times_ms=[4_000, 60_000, 6_000])
    with lobby.database.write() as connection:
        connection.execute(sa.update(play.matches).values(status="played", ended_at=lobby.now, record=record.pack()))
    lobby.now += 29
    assert lobby.sweep() == []
    lobby.now += 2
    assert len(lobby.sweep()) == 1
