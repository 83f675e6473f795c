"""Prints the moves a second of a comprl server with 32 bots: comprl_speed.py SECONDS

The game has no rules, and 32 moves, like a match of Plant. Matchmaking runs every 0.1 s and pairs anyone.
"""

import io
import multiprocessing
import socket
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

BOTS, ROUNDS, MATCHMAKING_SECONDS = 32, 16, 0.1
#: As many as our own bots and the floor's are spread over.
BOT_PROCESSES = 2
WARM_UP_MATCHES = 100


def referee(database: Path, listener: socket.socket) -> None:
    from comprl.server import config
    from comprl.server.__main__ import Server
    from comprl.server.data import sql_backend
    from comprl.server.data.models import Base
    from comprl.server.interfaces import IGame
    from comprl.server.networking import COMPFactory
    from sqlalchemy import create_engine
    from twisted.internet import reactor, task

    class NoRules(IGame):
        rounds = 0

        def __init__(self, players: list[object]) -> None:
            super().__init__(players)

        def _update(self, actions: object) -> bool:
            self.rounds += 1
            return self.rounds >= ROUNDS

        def _validate_action(self, action: object) -> bool:
            return True

        def _get_observation(self, player: object) -> list[float]:
            return [1.0] * 37  # Plant's 25 squares and the two supplies

        def _player_won(self, player: object) -> bool:
            return player == next(iter(self.players))

        def _player_stats(self, player: object) -> list[float]:
            return [0.0]

    pair_anyone = config.MatchmakingConfig(
        match_quality_threshold=0, percentage_min_players_waiting=0, max_parallel_games=BOTS
    )
    config.set_config(config.Config(database_path=database, data_dir=database.parent, matchmaking=pair_anyone))
    Base.metadata.create_all(create_engine(f"sqlite:///{database}"))
    sql_backend.init_engine(database)
    for bot in range(BOTS):
        sql_backend.UserData.add(f"bot{bot}", "unused", str(bot))
    server = Server(NoRules)
    # comprl's own launcher would listen on every interface.
    reactor.adoptStreamPort(listener.fileno(), socket.AF_INET, COMPFactory(server))
    task.LoopingCall(server.on_update).start(MATCHMAKING_SECONDS)
    reactor.run()


def bots(port: int, first: int) -> None:
    from comprl.client import Agent
    from comprl.client.networking import ClientProtocol
    from twisted.internet import endpoints, reactor

    sys.stdout = io.StringIO()  # its client is talkative

    class Idler(Agent):
        def get_step(self, observation: list[float]) -> list[float]:
            return [1.0]

    for number in range(first, BOTS, BOT_PROCESSES):
        agent = Idler()
        agent.token = str(number)
        endpoints.connectProtocol(endpoints.TCP4ClientEndpoint(reactor, "127.0.0.1", port), ClientProtocol(agent))
    reactor.run()


def matches_in(database: Path) -> int:
    with closing(sqlite3.connect(database)) as connection:
        ready = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'games'").fetchone()
        return connection.execute("SELECT count(*) FROM games").fetchone()[0] if ready else 0


def measure(seconds: float) -> float:
    with TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0), backlog=BOTS) as listener:
        listener.setblocking(False)
        database, fork = Path(folder, "comprl.db"), multiprocessing.get_context("fork")
        children = [
            fork.Process(target=referee, args=(database, listener)),
            *(fork.Process(target=bots, args=(listener.getsockname()[1], first)) for first in range(BOT_PROCESSES)),
        ]
        for child in children:
            child.start()
        try:
            deadline = time.monotonic() + 120
            while (before := matches_in(database)) < WARM_UP_MATCHES:
                if time.monotonic() > deadline or not all(child.is_alive() for child in children):
                    sys.exit("comprl did not start to play")
                time.sleep(0.2)
            time.sleep(seconds)
            return (matches_in(database) - before) * ROUNDS * 2 / seconds
        finally:
            for child in children:
                child.kill()
                child.join()


print(measure(float(sys.argv[1])))
