"""Matches that wait for a referee."""

import secrets
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder import clock, limits
from ladder.store.db.id_lists import among
from ladder.store.matches import setups
from ladder.store.matches.status import OPEN, MatchKind, Status
from ladder.store.tables.people import bots
from ladder.store.tables.play import matches, seats
from showring.games.catalogue import game_class

_ADD, _ADD_SEAT = sa.insert(matches).returning(matches.c.seed, matches.c.id), sa.insert(seats)
_COMPETITIONS = sa.select(bots.c.id, bots.c.competition_id).where(bots.c.competition_id.is_not(None), among(bots.c.id))
_OPEN_IDS = sa.select(matches.c.id).where(matches.c.status.in_(OPEN), matches.c.kind != MatchKind.CASUAL)
# "IS TRUE" makes the bots a filter. As a join, they would tempt the database to walk all of a bot's matches, or, by a
# plan made while the tables were small, to read the whole list for each seat.
_OPEN_BY_BOT = (
    sa.select(seats.c.bot_id, sa.func.count(seats.c.match_id.distinct()))
    .where(seats.c.match_id.in_(_OPEN_IDS), among(seats.c.bot_id).is_(True))
    .group_by(seats.c.bot_id)
)


@dataclass(frozen=True, slots=True)
class Order:
    """A match to be played. `players` gives each seat's (bot id, version id)."""

    setup_id: int
    players: Sequence[tuple[int, int]]
    ladder_id: int | None
    kind: MatchKind = MatchKind.LADDER
    fixture: int | None = None
    attempt: int = 1


def add(connection: Connection, orders: Sequence[Order]) -> list[int]:
    """Queue matches, each with a new secret seed, and return their ids."""
    if not orders:
        return []
    known, now = setups.by_id(connection), clock.now()
    by_seed = {secrets.token_hex(16): order for order in orders}
    owners = _competitions_of(connection, {bot_id for order in orders for bot_id, _ in order.players})
    rows = [
        {
            "status": Status.QUEUED,
            "kind": order.kind,
            "fixture": order.fixture,
            "setup_id": order.setup_id,
            "ladder_id": order.ladder_id,
            "competition_id": next((owners[bot_id] for bot_id, _ in order.players if bot_id in owners), None),
            "rules_version": game_class(known[order.setup_id].slug).rules_version,
            "seed": seed,
            "attempt": order.attempt,
            "created_at": now,
        }
        for seed, order in by_seed.items()
    ]
    ids: dict[str, int] = dict(connection.execute(_ADD, rows).all())
    seat_rows = [
        {"match_id": ids[seed], "seat": seat, "bot_id": bot_id, "version_id": version_id}
        for seed, order in by_seed.items()
        for seat, (bot_id, version_id) in enumerate(order.players)
    ]
    connection.execute(_ADD_SEAT, seat_rows)
    return [ids[seed] for seed in by_seed]


def void(connection: Connection, match_id: int, reason: str, *, again: bool = True) -> bool:
    """Void an open match for a fault of ours, and queue it again if it has attempts left and can be played."""
    still_open = sa.update(matches).where(matches.c.id == match_id, matches.c.status.in_(OPEN))
    voided = still_open.values(status=Status.VOID, reason=reason, referee_id=None, ended_at=clock.now())
    row = connection.execute(voided.returning(matches)).first()
    again = again and row is not None and row.kind != MatchKind.CASUAL  # its person asks for another, or doesn't
    if row and again and row.attempt < limits.ATTEMPTS and not setups.by_id(connection)[row.setup_id].problem:
        seated = (
            sa.select(seats.c.bot_id, seats.c.version_id).where(seats.c.match_id == match_id).order_by(seats.c.seat)
        )
        players = connection.execute(seated).all()
        add(
            connection, [Order(row.setup_id, players, row.ladder_id, MatchKind(row.kind), row.fixture, row.attempt + 1)]
        )
    return row is not None


def drop(connection: Connection, match_ids: Collection[int]) -> None:
    """Forget those of these matches that no referee has started."""
    if match_ids:
        connection.execute(sa.delete(matches).where(matches.c.id.in_(match_ids), matches.c.status == Status.QUEUED))


def open_matches(connection: Connection, *, bot_id: int = 0, version_id: int = 0) -> dict[int, str]:
    """The statuses, by id, of a bot's or a version's open matches."""
    of_seat = seats.c.bot_id == bot_id if bot_id else seats.c.version_id == version_id
    seated = sa.exists().where(seats.c.match_id == matches.c.id, of_seat)
    query = sa.select(matches.c.id, matches.c.status).where(matches.c.status.in_(OPEN), seated)
    return dict(connection.execute(query.order_by(matches.c.id)).all())


def open_matches_by_bot(connection: Connection, bot_ids: Collection[int]) -> Counter[int]:
    """A casual match takes up none of a bot's room."""
    return Counter(dict(connection.execute(_OPEN_BY_BOT, {"ids": bot_ids}).all()))


def _competitions_of(connection: Connection, bot_ids: Collection[int]) -> dict[int, int]:
    """By bot, for those that are teams'."""
    return dict(connection.execute(_COMPETITIONS, {"ids": bot_ids}).all())
