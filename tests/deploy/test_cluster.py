"""Every role in its own process, behind nginx and watched by Prometheus."""

import json
import re
import signal
from contextlib import closing

import pytest
import sqlalchemy as sa
import yaml

from ladder.store.db.database import Database
from ladder.store.matches import matches
from ladder.store.matches.records import Record
from ladder.store.matches.status import UNSETTLED, Status
from ladder.store.ratings import ladders
from ladder.store.tables import play
from rig.cluster import cluster
from rig.fronts import DEPLOY
from rig.waiting import wait_for
from tests.system.wire import create_ladder

HOLDS_ITS_THIRD_MOVE = """
import pathlib, time
from showring import Bot

class Patient(Bot):
    moves = 0

    def act(self, turn):
        self.moves += 1
        while self.moves == 3 and not pathlib.Path("go").exists():
            pathlib.Path("waiting").touch()
            time.sleep(0.05)
        return turn.legal_actions[0]
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with cluster(tmp_path_factory.mktemp("cluster"), "--pace", 0, "--log-json") as started:
        yield started


@pytest.fixture(scope="module")
def database(running):
    with closing(Database(running.roles["dashboard"][0].database_url)) as opened:
        yield opened


def stored(database, *conditions):
    with database.read() as connection:
        return matches.where(connection, *conditions)


def test_prometheus_counts_agree_with_the_database(running, database):
    referee, prometheus = running.roles["referee"][0], running.prometheus
    with referee.connect("random", "plant", "counted", referee.sign_up("ada"), "--concurrency", 4):
        wait_for(lambda: len(stored(database, play.matches.c.status == Status.FINISHED)) >= 5, "five matches", 120)
        with database.write() as connection:
            ladders.set_paused(connection, "plant", True)
        wait_for(lambda: not stored(database, play.matches.c.status.in_(UNSETTLED)), "the last matches", 120)
    with database.read() as connection:
        records = connection.scalars(sa.select(play.matches.c.record).where(play.matches.c.record.is_not(None))).all()
    expected = {
        'showring_matches{status="finished"}': [len(records)],
        "sum(showring_matches_played_total)": [len(records)],
        "sum(showring_moves_total)": [sum(len(Record.unpack(record).actions) for record in records)],
        "showring_referees": [2],
        "showring_bots_connected - on() sum(showring_referee_streams)": [0],
        "sum(up)": [sum(map(len, running.roles.values()))],
        # Only the workers' forked children run tasks.
        'count(showring_tasks_total{role="worker", task="matchmake", outcome="done"} > 0)': [2],
    }
    for query, values in expected.items():
        wait_for(lambda: prometheus.values(query) == values, f"{query} to be {values}")  # noqa: B023


def test_every_query_runs_and_names_metrics_that_exist(running):
    rules = yaml.safe_load((DEPLOY / "prometheus/alerts.yml").read_text())["groups"][0]["rules"]
    panels = json.loads((DEPLOY / "grafana/showring.json").read_text())["panels"]
    prometheus, drawn = running.prometheus, [target["expr"] for panel in panels for target in panel["targets"]]
    assert running.roles["referee"][0].run("standings", "nowhere").returncode  # so that a refusal has been counted
    for query in [rule["expr"] for rule in rules] + drawn:
        prometheus.values(query)
        selectors = re.findall(r"\b(?:showring_\w+|up\b)(?:\{.*?\})?", query)
        assert selectors
        for selector in selectors:
            wait_for(lambda: prometheus.values(selector), f"a series for {selector}")  # noqa: B023
    for query in drawn:
        wait_for(lambda: prometheus.values(query), f"something to draw for {query}")  # noqa: B023
    loaded = prometheus.ask("rules")["groups"][0]["rules"]
    assert [(rule["name"], rule["health"]) for rule in loaded] == [(rule["alert"], "ok") for rule in rules]


def test_a_bot_plays_through_the_proxy_over_tls_while_the_referees_are_replaced(running, database):
    first, second = running.roles["referee"]
    through = ("--server", running.proxy.address, "--tls-ca", running.proxy.certificate)
    token, ladder = first.json("signup", "bob", *through)["token"], create_ladder(first, "proxied", move_ms=600_000)
    (first.folder / "patient.py").write_text(HOLDS_ITS_THIRD_MOVE)
    with first.connect("patient.py", "plant", "patient", token, "--ladder", ladder, *through) as bot:
        wait_for((first.folder / "waiting").exists, "the bot's third turn", 120)
        (match,) = stored(database, play.matches.c.status == Status.RUNNING)
        first.stop()
        first.start()
        second.stop(signal.SIGKILL)
        (first.folder / "go").touch()
        wait_for(lambda: f"match {match.id} with" in bot.log, "the match to end", 120)
    assert "lost the server" in bot.log
    assert first.json("replay", match.id, "--verify", *through)["forfeits"] == []
    assert stored(database, play.matches.c.id == match.id)[0].claims > 1


def test_bots_get_in_through_the_proxy_while_a_referee_is_frozen(running, stack):
    first, second = running.roles["referee"]
    if not second.is_running:
        second.start()
    through = ("--server", running.proxy.address, "--tls-ca", running.proxy.certificate)
    token = first.sign_up("cat")
    stack.callback(second.thaw)
    second.freeze()
    bots = [stack.enter_context(first.connect("random", "plant", f"bot{n}", token, *through)) for n in range(3)]
    wait_for(lambda: all("is on the plant ladder" in bot.log for bot in bots), "every bot to get in")
