"""Ends the casual matches that can't begin, and clears up after those that have ended."""

from ladder import clock
from ladder.store.db.locks import ALL_HOSTS, Lock
from ladder.store.matches import casual, matches
from ladder.store.matches.status import MatchKind
from workers.context import Context

#: Longer than a hosted bot may take to start.
START_SECONDS = 90


def tidy(context: Context) -> None:
    with context.database.read() as connection:
        if not casual.exist(connection):
            return
    with context.database.write_part(Lock.SCHEDULING, ALL_HOSTS) as connection:
        for match in matches.queued_before(connection, clock.now() - START_SECONDS, MatchKind.CASUAL):
            casual.call_off(connection, match.id, "the bot didn't come, or the server had no room to spare for it")
        casual.clear_ended(connection)
