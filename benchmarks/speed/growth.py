"""What a long history costs, and what other ladders do."""

import statistics
import time
from contextlib import closing

import sqlalchemy as sa

from benchmarks.report import print_table
from benchmarks.speed import history
from benchmarks.speed.run import Run
from ladder.bus import LocalBus, Presence, RedisBus
from ladder.store.accounts import accounts, bots
from ladder.store.db import schema
from ladder.store.db.database import Database
from ladder.store.matches import results
from ladder.store.ratings import ladders, ratings
from ladder.store.tables import play
from rig.backends import Postgres, Redis
from showring.rating.fit import Result, fit
from workers import matchmaking, rating
from workers.app import SWEEPS
from workers.context import Context

FITTED_MATCHES, FITS = 200_000, 5
OWN_BOTS, SWEEPS_TIMED = 100, 40


def lists(run: Run) -> None:
    with Postgres() as postgres:
        found = {
            "postgres": history.slowdowns(postgres.new_database(), postgres.new_database()),
            "sqlite": history.slowdowns(f"sqlite:///{run.folder}/few.db", f"sqlite:///{run.folder}/many.db"),
        }
    rows = [(backend, *(f"{ratio:.2f}" for ratio in by_query.values())) for backend, by_query in found.items()]
    print_table(("1,000,000 matches against 100,000", *found["sqlite"]), rows)


def refit(run: Run) -> None:
    """Each result comes just after a fit, which is the worst moment. The sweep runs at its beat."""
    with closing(Database(f"sqlite:///{run.folder}/fitted.db")) as database:
        history.fill(database, FITTED_MATCHES)
        context, waits = Context(database, LocalBus(), 0, 16), []
        for count in range(FITTED_MATCHES + 1, FITTED_MATCHES + FITS + 2):
            with database.write() as connection:
                history.add_matches(connection, count, count)
            began = time.monotonic()
            while not _is_fitted(database):
                time.sleep(SWEEPS["refit"].every_seconds)
                rating.refit(context)
            waits.append(time.monotonic() - began)
        with database.read() as connection:
            ladder = ladders.find(connection, "plant")
            full = fit((Result(m.versions, m.ranks) for m in results.rated(connection, ladder.id)), seat_advantage=True)
            stored = ratings.standings_of(connection, ladder.id)
    gap = max(abs(row.fit.rating - full.ratings[row.version_id].rating) for row in stored)
    row = (f"{FITTED_MATCHES:,}", f"{waits[0]:.1f}", f"{max(waits[1:]):.1f}", f"{gap:.3f}")
    print_table(("matches", "a worker's first fit, s", "longest wait after that, s", "points from a full fit"), [row])


def _is_fitted(database: Database) -> bool:
    with database.read() as connection:
        return ratings.is_fitted(connection, ladders.find(connection, "plant").id)


def neighbours(run: Run) -> None:
    """One ladder's task seats all its bots, while those of another ladder of the same game are all in matches."""
    with Postgres() as postgres, Redis(run.folder) as redis:
        servers = {
            others: _two_ladders(Database(postgres.new_database()), f"{redis.url.removesuffix('/0')}/{number}", others)
            for number, others in enumerate((OWN_BOTS, 10 * OWN_BOTS, 100 * OWN_BOTS))
        }
        rounds = [[_time_one_sweep(*server) for server in servers.values()] for _ in range(SWEEPS_TIMED)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    rows = [
        (f"{n:,}", f"{1e3 * took:.1f}", f"{took / medians[0]:.2f}") for n, took in zip(servers, medians, strict=True)
    ]
    print_table(("bots on the other ladder", f"seating {OWN_BOTS} bots, ms", "ratio"), rows)


def _two_ladders(database: Database, redis_url: str, others: int) -> tuple[Context, list[Presence]]:
    schema.migrate(database)
    streams = []
    with database.write(slow=True) as connection:
        ladders.create_defaults(connection, None)
        ladders.create(connection, "other", ladders.find(connection, "plant").setup)
        for number in range(OWN_BOTS + others):
            if number % OWN_BOTS == 0:
                owner = accounts.create(connection, f"owner{number}")
            bot = bots.find_or_create(connection, owner, f"bot{number}", "plant")
            admitted = bots.admit(connection, bot, None, "", "plant" if number < OWN_BOTS else "other")
            streams.append(admitted.presence("referee", owner, 1))
    context = Context(database, RedisBus(redis_url), 0, 16)
    context.bus.announce("referee", streams)
    matchmaking.matchmake_ladder(context, "other")
    with database.write() as connection:
        connection.execute(sa.update(play.matches).values(status="running"))
        connection.exec_driver_sql("ANALYZE")  # as autovacuum would have
    return context, streams


def _time_one_sweep(context: Context, streams: list[Presence]) -> float:
    context.bus.announce("referee", streams)
    began = time.perf_counter()
    matchmaking.matchmake_ladder(context, "plant")
    took = time.perf_counter() - began
    with context.database.write() as connection:
        seated = connection.execute(sa.delete(play.matches).where(play.matches.c.status == "queued")).rowcount
    assert seated == OWN_BOTS // 2
    return took
