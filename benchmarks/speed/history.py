"""Do standings and match lists slow down as history grows?"""

import statistics
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.store.accounts import accounts, bots
from ladder.store.db import schema
from ladder.store.db.database import Database, upsert
from ladder.store.matches import matches
from ladder.store.ratings import ladders, ratings
from ladder.store.tables.ratings import standings

BOTS = 100
#: About the size of a real Plant match's record.
RECORD_BYTES = 200
REPEATS = 200

_COUNT = "WITH RECURSIVE counted(n) AS (SELECT {first} UNION ALL SELECT n + 1 FROM counted WHERE n < {last})"
_MATCHES = """INSERT INTO match (id, status, kind, setup_id, ladder_id, rules_version, seed, attempt, claims, record,
    reason, rating_order, elo_k, created_at, ended_at) {counted} SELECT n, 'finished', 'ladder', {ladder.setup_id},
    {ladder.id}, 1, '{seed}', 1, 1, '{record}', 'no field could be placed', n, 16, n, n FROM counted"""
# Every bot meets every other, and the one with the higher number wins two matches in three.
_SEATS = """INSERT INTO seat (match_id, seat, bot_id, version_id, rank, score, elo) SELECT id, place, bot, bot,
    CASE WHEN (bot > rival) = (id / 7 % 3 > 0) THEN 1 ELSE 2 END, 9, 1500 FROM (
        SELECT id, place, 1 + (id + place * gap) % {bots} AS bot, 1 + (id + (1 - place) * gap) % {bots} AS rival
        FROM (SELECT id, 1 + id / {bots} % ({bots} - 1) AS gap FROM match WHERE id >= {first}) AS new,
        (SELECT 0 AS place UNION ALL SELECT 1) AS places
    ) AS seated ORDER BY id, place"""


def slowdowns(small_url: str, large_url: str, small: int = 100_000, large: int = 1_000_000) -> dict[str, float]:
    """By query, its median time on the large history over that on the small one. The two take turns."""
    with closing(Database(small_url)) as few, closing(Database(large_url)) as many:
        queries = fill(few, small), fill(many, large)
        ratios = {}
        for name in queries[0]:
            times = [(_timed(few, queries[0][name]), _timed(many, queries[1][name])) for _ in range(REPEATS)]
            on_few, on_many = map(statistics.median, zip(*times, strict=True))
            ratios[name] = on_many / on_few
        return ratios


def _timed(database: Database, query: Callable[[Connection], object]) -> float:
    began = time.perf_counter()
    with database.read() as connection:
        query(connection)
    return time.perf_counter() - began


def fill(database: Database, count: int) -> dict[str, Callable[[Connection], object]]:
    """Rows of the real shape and size, made in bulk. Returns what the two RPCs ask of them."""
    schema.migrate(database)
    with database.write(slow=True) as connection:
        ladders.create_defaults(connection, None)
        ladder, owner, ids = ladders.find(connection, "plant"), accounts.create(connection, "owner"), range(1, BOTS + 1)
        for number in ids:
            bots.add_version(connection, bots.find_or_create(connection, owner, f"bot{number}", "plant").id, "")
        totals = {"ladder_id": ladder.id, "elo": 1500, "matches": 2 * count // BOTS, "seat_counts": [0, 0]}
        upsert(connection, standings, [{"bot_id": number, "version_id": number, **totals} for number in ids])
        ratings.welcome(connection, ladder.id, ids)
        add_matches(connection, 1, count)
        if not database.is_sqlite:
            connection.exec_driver_sql("ANALYZE")  # as autovacuum would have
    return {
        "standings": partial(ratings.standings_of, ladder_id=ladder.id, limit=100),
        "newest matches": partial(matches.of_ladder, ladder_id=ladder.id, limit=100),
        "old matches": partial(matches.of_ladder, ladder_id=ladder.id, limit=100, before_id=count // 10),
    }


def add_matches(connection: Connection, first: int, last: int) -> None:
    """Those with these ids, already rated."""
    ladder, counted = ladders.find(connection, "plant"), _COUNT.format(first=first, last=last)
    connection.execute(
        sa.text(_MATCHES.format(ladder=ladder, counted=counted, seed="0" * 32, record="x" * RECORD_BYTES))
    )
    connection.execute(sa.text(_SEATS.format(bots=BOTS, first=first)))
    connection.exec_driver_sql(f"UPDATE ladder SET rated = {last}, revision = revision + 1 WHERE id = {ladder.id}")
