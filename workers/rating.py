"""Rates finished matches, numbers them for the feed of results, and keeps each ladder's fit up to date."""

import time

from ladder.isolation import isolated
from ladder.store.db.locks import Lock
from ladder.store.matches import feed, results
from ladder.store.ratings import ladders, ratings, running_elo
from ladder.store.ratings.ladders import Ladder
from showring.rating.scale import NEWCOMER, Rating
from workers.context import Context

#: After a fit, a ladder rests for this many times as long as the fit took.
REST_FACTOR = 20
#: Should its worker die, a fit is tried again after this long, plus as long again for each `MATCHES_A_CLAIM` matches.
CLAIM_SECONDS, MATCHES_A_CLAIM = 10, 100_000


def rate(context: Context) -> None:
    """Hand out a task for each ladder that has a result to rate, and number those that are done with."""
    with context.database.read() as connection:
        waiting = results.ladders_with_unrated(connection)
    context.spread(rate_ladder, waiting)
    with context.database.read() as connection:
        is_behind = feed.has_unnumbered(connection)
    while is_behind:
        with context.database.write(Lock.FEED) as connection:
            is_behind = feed.number_ended(connection) == feed.BATCH


def rate_ladder(context: Context, ladder_id: int) -> None:
    with isolated("ladder", f"number {ladder_id}"):
        is_behind = True
        while is_behind:
            with context.database.write_part(Lock.RATING, ladder_id) as connection:
                is_behind = running_elo.rate_waiting(connection, ladder_id, context.elo_k) == running_elo.BATCH


def refit(context: Context) -> None:
    with context.database.read() as connection:
        due = ladders.by_ids(connection, ratings.outdated(connection))
    for ladder in due:
        with isolated("ladder", ladder.name):
            _refit(context, ladder)


def _refit(context: Context, ladder: Ladder) -> None:
    # SciPy is slow to load, and most processes never fit.
    from ladder.rating.cooperation import Scores, fit_scores
    from showring.rating.plackett_luce import fit_orders

    database = context.database
    with database.write() as connection:
        revision = ratings.claim_refit(connection, ladder.id, CLAIM_SECONDS * (1 + ladder.rated / MATCHES_A_CLAIM))
    if revision is None:
        return
    with database.snapshot() as connection:
        (ladder,) = ladders.by_ids(connection, [ladder.id])
        predecessors, start = ratings.lineage(connection, ladder.id)
        with context.histories.lend(ladder) as history:
            history.catch_up(connection, ladder)
            began = time.thread_time()
            if isinstance(history.results, Scores):
                fitted = fit_scores(history.results, predecessors)
            else:
                fitted = fit_orders(history.results, predecessors, start)
            rest = REST_FACTOR * (time.thread_time() - began)
    # A version whose only matches were voided is a newcomer again.
    by_version: dict[int, Rating] = {version: fitted.ratings.get(version, NEWCOMER) for version in start}
    # The ladder's row, which this and the rating task both change, keeps them apart.
    with database.write() as connection:
        seats = fitted.seat_advantages.get(ladder.setup.seats, ())
        ratings.store_fit(connection, ladder.id, revision, by_version, seats, rest)
