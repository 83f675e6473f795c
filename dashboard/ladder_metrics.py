"""Metrics of the whole server, read from the database and the bus when Prometheus asks."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from sqlalchemy import Connection

from ladder import clock
from ladder.bus import Bus, BusError, newest_by_route_key
from ladder.store import sight
from ladder.store.db.database import Database, DatabaseAway
from ladder.store.matches import matches
from ladder.store.matches.status import Status
from ladder.store.ratings import ladders, ratings
from ladder.store.tournaments import tournaments

#: Only this many bots of a ladder have their rating exported, which bounds the labels.
LEADERS = 5


class StoreMetrics(Collector):
    """Anyone may ask, so nothing private is named. Totals are of the whole server."""

    def __init__(self, database: Database, *, private_server: bool = False) -> None:
        self._database, self._names_leaders = sight.limited(database, sight.PUBLIC), not private_server

    def collect(self) -> Iterator[Metric]:
        with suppress(DatabaseAway), self._database.read() as connection:
            yield from _of_matches(connection)
            if self._names_leaders:
                yield _of_leaders(connection)
            yield _of_tournaments(connection)


class PresenceMetrics(Collector):
    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    def collect(self) -> Iterator[Metric]:
        with suppress(BusError):
            presence = self._bus.presence()
            yield GaugeMetricFamily("showring_referees", "Referees that are alive", len(presence))
            yield GaugeMetricFamily(
                "showring_bots_connected", "Bots with an open stream", len(newest_by_route_key(presence))
            )


def _of_matches(connection: Connection) -> Iterator[Metric]:
    counted, shown = matches.count_by_status(connection), Counter[str]()
    for status, count in counted.items():
        shown[status.shown] += count
    by_status = GaugeMetricFamily("showring_matches", "Stored matches", labels=["status"])
    for name, count in shown.items():
        by_status.add_metric([name], count)
    yield by_status
    depth = GaugeMetricFamily("showring_queue_depth", "Matches that wait", labels=["queue"])
    wait = GaugeMetricFamily("showring_queue_wait_seconds", "How long the oldest of them has", labels=["queue"])
    for name, status in (("referee", Status.QUEUED), ("rating", Status.PLAYED)):
        oldest = matches.waiting_since(connection, status)
        depth.add_metric([name], counted[status])
        wait.add_metric([name], max(0, clock.now() - oldest) if oldest else 0)
    yield depth
    yield wait


def _of_tournaments(connection: Connection) -> Metric:
    by_status = GaugeMetricFamily("showring_tournaments", "Stored tournaments", labels=["status"])
    for status, count in tournaments.count_by_status(connection).items():
        by_status.add_metric([status.value], count)
    return by_status


def _of_leaders(connection: Connection) -> Metric:
    leaders = GaugeMetricFamily("showring_rating", "The leading ratings of each ladder", labels=["ladder", "bot"])
    for ladder in ladders.current(connection):
        for row in ratings.standings_of(connection, ladder.id, LEADERS):
            leaders.add_metric([ladder.name, row.bot], row.fit.rating)
    return leaders
