"""Rates finished matches, numbers them for the feed of results, and keeps each ladder's fit up to date."""

import os
import subprocess
import sys
import time
from functools import cache

from ladder.isolation import isolated
from ladder.store.db.database import Database, Lock
from ladder.store.matches import feed, results, setups
from ladder.store.ratings import ladders, ratings, running_elo
from ladder.store.ratings.ladders import Ladder
from showring.rating.scale import NEWCOMER, Rating
from workers.context import Context

#: After a fit, a ladder rests for this many times as long as the fit took.
REST_FACTOR = 20
#: Should its worker die, a fit is tried again after this long, plus as long again for each `FIT_APART_FROM` matches.
CLAIM_SECONDS = 10
#: A fit over more matches than this runs in a process of its own, which gives way to play.
FIT_APART_FROM = 20_000
DATABASE_VARIABLE = "SHOWRING_DATABASE"


def rate(context: Context) -> None:
    while True:
        with context.database.write(Lock.RATING) as connection:
            rated, numbered = running_elo.rate_waiting(connection, context.elo_k), feed.number_ended(connection)
            if rated < running_elo.BATCH and numbered < feed.BATCH:
                return


def refit(context: Context) -> None:
    with context.database.read() as connection:
        due = ladders.by_ids(connection, ratings.outdated(connection))
    for ladder in due:
        with isolated("ladder", ladder.name):
            _refit(context.database, ladder)


def _refit(database: Database, ladder: Ladder) -> None:
    with database.write() as connection:
        revision = ratings.claim_refit(connection, ladder.id, CLAIM_SECONDS * (1 + ladder.rated / FIT_APART_FROM))
    if revision is None:
        return
    if ladder.rated < FIT_APART_FROM:
        fit_ladder(database, ladder.id, revision)
    else:
        environment = {**os.environ, DATABASE_VARIABLE: database.url.render_as_string(hide_password=False)}
        subprocess.run(
            [sys.executable, "-P", "-m", __name__, str(ladder.id), str(revision)], env=environment, check=True
        )


def fit_ladder(database: Database, ladder_id: int, revision: int) -> None:
    from ladder.rating.cooperation import Teamwork, fit_cooperative
    from showring.rating.fit import Result, fit

    began = time.thread_time()
    with database.snapshot() as connection:
        (ladder,) = ladders.by_ids(connection, [ladder_id])
        predecessors, start = ratings.lineage(connection, ladder_id)
        known, decided = setups.by_id(connection), results.rated(connection, ladder_id)
        if ladder.setup.game.cooperative:
            shared = (
                Teamwork(m.versions, m.scores[0], tuple(s for s, cause in enumerate(m.forfeits) if cause))
                for m in decided
            )
            fitted = fit_cooperative(shared, predecessors=predecessors)
        else:
            sides = cache(lambda setup_id: known[setup_id].game.sides)
            fitted = fit(
                (Result(m.versions, m.ranks, sides(m.setup_id)) for m in decided),
                predecessors=predecessors,
                start=start,
                seat_advantage=True,
            )
    # A version whose only matches were voided is a newcomer again.
    by_version: dict[int, Rating] = {version: fitted.ratings.get(version, NEWCOMER) for version in start}
    with database.write(Lock.RATING) as connection:
        seats, rest = fitted.seat_advantages.get(ladder.setup.seats, ()), REST_FACTOR * (time.thread_time() - began)
        ratings.store_fit(connection, ladder_id, revision, by_version, seats, rest)


if __name__ == "__main__":
    os.nice(19)
    fit_ladder(Database(os.environ[DATABASE_VARIABLE]), *map(int, sys.argv[1:]))
