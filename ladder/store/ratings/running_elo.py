"""Keeps each ladder's running Elo. Everything here that writes needs the ladder's rating lock."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.errors import NotNow
from ladder.rating import elo
from ladder.store.db.database import upsert
from ladder.store.matches import results, setups
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.results import Decided
from ladder.store.matches.status import Status
from ladder.store.ratings import ratings
from ladder.store.tables.play import ladders, matches, seats
from ladder.store.tables.ratings import standings

BATCH = 1_000

_SET_MATCH = sa.update(matches).where(matches.c.id == sa.bindparam("match"))
_SET_SEAT = sa.update(seats).where(seats.c.match_id == sa.bindparam("match"), seats.c.seat == sa.bindparam("place"))


@dataclass(slots=True)
class Totals:
    version_id: int
    elo: float
    matches: int
    seat_counts: list[int]


class Tally(dict[int, Totals]):
    """One ladder's totals, by bot."""

    def count(self, match: Decided, sides: Sequence[int], k: float) -> list[float]:
        """Add a result, and return each seat's Elo after it."""
        for bot in match.bots:
            if bot not in self:
                self[bot] = Totals(0, elo.START, 0, [0] * len(sides))
        changes = elo.elo_changes({bot: self[bot].elo for bot in match.bots}, match.bots, match.ranks, sides, k)
        for seat, (bot, change) in enumerate(zip(match.bots, changes, strict=True)):
            totals = self[bot]
            totals.version_id = match.versions[seat]
            totals.elo += change
            # A tournament may be rated on a ladder whose tables are another size.
            totals.seat_counts += [0] * (len(sides) - len(totals.seat_counts))
            totals.seat_counts[seat] += 1
        for bot in set(match.bots):
            self[bot].matches += 1
        return [self[bot].elo for bot in match.bots]


def rate_waiting(connection: Connection, ladder_id: int, k: float) -> int:
    """Rate a batch of a ladder's finished matches in order, and mark them. Return how many."""
    decided = results.unrated(connection, ladder_id, BATCH)
    if decided and ladder_id == results.NO_LADDER:
        connection.execute(_SET_MATCH.values(status=Status.FINISHED), [{"match": match.id} for match in decided])
    elif decided:
        _rate(connection, ladder_id, decided, k)
    return len(decided)


def stored_tally(connection: Connection, ladder_id: int, *which: sa.ColumnElement[bool]) -> Tally:
    rows = connection.execute(sa.select(standings).where(standings.c.ladder_id == ladder_id, *which))
    return Tally({row.bot_id: Totals(row.version_id, row.elo, row.matches, row.seat_counts) for row in rows})


def recount(connection: Connection, ladder_id: int, tally: Tally) -> Iterator[tuple[Decided, list[float]]]:
    """Add a ladder's whole history to a tally, yielding each match with the Elos that it should have."""
    known = setups.by_id(connection)
    for match in results.rated(connection, ladder_id):
        yield match, tally.count(match, known[match.setup_id].game.sides, match.elo_k or 0)


def strike(connection: Connection, match: StoredMatch, reason: str) -> None:
    """Void a finished match, and rate its ladder again as if it had never been played."""
    if match.outcome is None:
        raise NotNow(f"match {match.id} is {match.status.shown}; only a finished match can be voided")
    connection.execute(_SET_MATCH, {"match": match.id, "status": Status.VOID, "reason": reason, "rating_order": None})
    connection.execute(sa.update(seats).where(seats.c.match_id == match.id).values(elo=None, rated_on=None))
    if match.ladder_id is None:
        return
    if match.status is Status.FINISHED:
        connection.execute(
            sa.update(ladders).where(ladders.c.id == match.ladder_id).values(struck=ladders.c.struck + 1)
        )
    tally, changed = Tally(), []
    for later, elos in recount(connection, match.ladder_id, tally):
        if tuple(elos) != later.elos:
            changed += _seat_rows(later, elos)
    if changed:
        connection.execute(_SET_SEAT, changed)
    connection.execute(sa.delete(standings).where(standings.c.ladder_id == match.ladder_id))
    _save(connection, match.ladder_id, tally, newly_rated=0)


def _rate(connection: Connection, ladder_id: int, decided: Sequence[Decided], k: float) -> None:
    known = setups.by_id(connection)
    # A fit is stored under the ladder's row too, so taking that first keeps the two from a deadlock.
    connection.execute(sa.select(ladders.c.id).where(ladders.c.id == ladder_id).with_for_update(key_share=True))
    ratings.welcome(connection, ladder_id, {version for match in decided for version in match.versions})
    tally = stored_tally(
        connection, ladder_id, standings.c.bot_id.in_({bot for match in decided for bot in match.bots})
    )
    seat_rows = []
    for match in decided:
        seat_rows += _seat_rows(match, tally.count(match, known[match.setup_id].game.sides, k))
    connection.execute(_SET_SEAT.values(rated_on=ladder_id), seat_rows)
    first = _save(connection, ladder_id, tally, newly_rated=len(decided)) - len(decided) + 1
    orders = [{"match": match.id, "rating_order": order} for order, match in enumerate(decided, first)]
    connection.execute(_SET_MATCH.values(status=Status.FINISHED, elo_k=k), orders)


def _seat_rows(match: Decided, elos: Sequence[float]) -> list[dict[str, Any]]:
    return [{"match": match.id, "place": seat, "elo": after} for seat, after in enumerate(elos)]


def _save(connection: Connection, ladder_id: int, tally: Tally, newly_rated: int) -> int:
    """Store the totals, and return the ladder's last rating order."""
    upsert(connection, standings, [{"ladder_id": ladder_id, "bot_id": bot, **asdict(t)} for bot, t in tally.items()])
    counted = sa.update(ladders).where(ladders.c.id == ladder_id)
    counted = counted.values(rated=ladders.c.rated + newly_rated, revision=ladders.c.revision + 1)
    return int(connection.execute(counted.returning(ladders.c.rated)).scalar_one())
