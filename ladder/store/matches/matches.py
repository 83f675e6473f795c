"""Reading matches."""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

import sqlalchemy as sa
from msgspec import UNSET
from sqlalchemy import Column, ColumnElement, Connection, Row, Select

from ladder.bus import route_key_of
from ladder.errors import NotFound, NotNow
from ladder.setup import Setup
from ladder.store.accounts.accounts import Role
from ladder.store.accounts.bots import FULL_NAME
from ladder.store.db.id_lists import among
from ladder.store.matches import setups
from ladder.store.matches.records import Record
from ladder.store.matches.status import DECIDED, OPEN, MatchKind, Status
from ladder.store.sight import visible
from ladder.store.tables.people import accounts, bots, versions
from ladder.store.tables.play import matches, seats
from showring.games import Game, Outcome
from showring.replay import Forfeit, Move, Replay

LARGEST_ID = (1 << 63) - 1

_FACTS = sa.select(*(column for column in matches.c if column.name not in ("progress", "record")))
_SEATS = (
    sa.select(seats, FULL_NAME, versions.c.number, versions.c.bundle, accounts.c.role, bots.c.ladder)
    .select_from(seats)
    .join(versions, versions.c.id == seats.c.version_id)
    .join(bots, bots.c.id == seats.c.bot_id)
    .join(accounts)
    .where(among(seats.c.match_id))
    .order_by(seats.c.match_id, seats.c.seat)
)


@dataclass(slots=True)
class Seat:
    bot_id: int
    version_id: int
    version: int
    name: str
    route_key: str
    house: bool
    hosted: bool
    forfeit: str | None
    elo: float | None
    person: bool = False
    #: The one that the bot is on now.
    ladder: str = ""


@dataclass(slots=True)
class StoredMatch:
    id: int
    status: Status
    kind: MatchKind
    fixture: int | None
    setup: Setup
    ladder_id: int | None
    rules_version: int
    #: A secret until the match has finished.
    seed: str = field(repr=False)
    claims: int
    seats: list[Seat]
    outcome: Outcome | None
    void_reason: str | None
    created_at: float
    ended_at: float | None
    competition_id: int | None = None

    @property
    def game(self) -> Game:
        """Under the rules that it was played by."""
        return self.setup.game_under(self.rules_version)

    @property
    def players(self) -> list[str]:
        return [seat.name for seat in self.seats]

    @property
    def seed_hash(self) -> str:
        return sha256(self.seed.encode()).hexdigest()


def seen(connection: Connection) -> ColumnElement[bool]:
    """For a query that picks a page of ids, which `where` would otherwise leave short."""
    return visible(connection, matches.c.competition_id)


def where(
    connection: Connection, *conditions: ColumnElement[bool], limit: int | None = 1_000, newest_first: bool = False
) -> list[StoredMatch]:
    order = matches.c.id.desc() if newest_first else matches.c.id
    rows = connection.execute(_FACTS.where(*conditions, seen(connection)).order_by(order).limit(limit)).all()
    if not rows:
        return []
    seat_rows = defaultdict(list)
    for seat in connection.execute(_SEATS, {"ids": [row.id for row in rows]}):
        seat_rows[seat.match_id].append(seat)
    known = setups.by_id(connection)
    # A queued match may have been dropped between the two queries.
    return [_stored(row, known[row.setup_id], seat_rows[row.id]) for row in rows if row.id in seat_rows]


def get(connection: Connection, match_id: int) -> StoredMatch:
    if 0 < match_id <= LARGEST_ID and (found := where(connection, matches.c.id == match_id)):
        return found[0]
    raise NotFound(f"there is no match {match_id}")


def by_ids(connection: Connection, ids: Collection[int]) -> list[StoredMatch]:
    """Newest first."""
    return where(connection, matches.c.id.in_(ids), newest_first=True)


def queued_before(connection: Connection, moment: float, *kinds: MatchKind) -> list[StoredMatch]:
    return where(
        connection, matches.c.status == Status.QUEUED, matches.c.kind.in_(kinds), matches.c.created_at < moment
    )


def open_and_hosted(connection: Connection) -> list[StoredMatch]:
    """The matches that are queued or running, and have an uploaded version in some seat."""
    hosted = seats.c.match_id == matches.c.id, seats.c.version_id == versions.c.id, versions.c.bundle.is_not(None)
    return where(connection, matches.c.status.in_(OPEN), sa.exists().where(*hosted))


def of_ladder(connection: Connection, ladder_id: int, limit: int, before_id: int = 0) -> list[StoredMatch]:
    """A page of a ladder's matches, newest first."""
    ids = newest_ids(matches.c.ladder_id, matches.c.id, ladder_id, before_id).limit(limit)
    return by_ids(connection, connection.scalars(ids).all())


def newest_ids(owner: Column[int], match_id: Column[int], owner_id: int, before_id: int = 0) -> Select[int]:
    """The ids of a ladder's or a bot's matches, newest first, in a form that only the index on both columns can serve.

    Given `owner = owner_id`, Postgres drops the owner from the order, and may then walk back through everyone's
    matches, however long this one has been quiet. A list of two keeps it from doing so.
    """
    earlier = match_id < min(before_id or LARGEST_ID, LARGEST_ID)
    return sa.select(match_id).where(owner.in_([owner_id] * 2), earlier).order_by(owner.desc(), match_id.desc())


def record_of(connection: Connection, match: StoredMatch) -> Record:
    if match.outcome is None:
        raise NotNow(f"match {match.id} is {match.status.shown}, and only a finished match has a replay")
    return Record.unpack(connection.execute(sa.select(matches.c.record).where(matches.c.id == match.id)).scalar_one())


def replay_of(connection: Connection, match: StoredMatch) -> Replay:
    return replay_from(match, record_of(connection, match))


def replay_from(match: StoredMatch, record: Record) -> Replay:
    assert match.outcome
    return Replay(
        id=match.id,
        game=match.setup.slug,
        rules_version=match.rules_version,
        library=record.library or UNSET,
        options=json.loads(match.setup.options_json),
        seed=match.seed,
        players=match.players,
        moves=[Move(seat, action) for seat, action in zip(record.seats, record.actions, strict=True)],
        forfeits=[Forfeit(*forfeit) for forfeit in record.forfeits],
        outcome=match.outcome,
        times_ms=record.times_ms or UNSET,
    )


def count_by_status(connection: Connection) -> dict[Status, int]:
    counted = dict(connection.execute(sa.select(matches.c.status, sa.func.count()).group_by(matches.c.status)).all())
    return {status: counted.get(status, 0) for status in Status}


def waiting_since(connection: Connection, status: Status) -> float | None:
    """Since when the oldest has waited: for a referee if queued, or else for its rating."""
    since = matches.c.created_at if status is Status.QUEUED else matches.c.ended_at
    oldest: float | None = connection.scalar(sa.select(sa.func.min(since)).where(matches.c.status == status))
    return oldest


def _stored(row: Row[Any], setup: Setup, seat_rows: list[Row[Any]]) -> StoredMatch:
    outcome = None
    if row.status in DECIDED:
        outcome = Outcome([seat.rank for seat in seat_rows], [seat.score for seat in seat_rows], row.reason)
    return StoredMatch(
        id=row.id,
        status=Status(row.status),
        kind=MatchKind(row.kind),
        fixture=row.fixture,
        setup=setup,
        ladder_id=row.ladder_id,
        rules_version=row.rules_version,
        seed=row.seed,
        claims=row.claims,
        seats=[_seat(seat) for seat in seat_rows],
        outcome=outcome,
        void_reason=row.reason if row.status == Status.VOID else None,
        created_at=row.created_at,
        ended_at=row.ended_at,
        competition_id=row.competition_id,
    )


def _seat(row: Row[Any]) -> Seat:
    hosted = row.bundle is not None
    house, person = row.role == Role.HOUSE, row.role == Role.VISITOR
    route_key = f"person:{row.match_id}" if person else route_key_of(row.bot_id, row.version_id, hosted=hosted)
    named = row.bot_id, row.version_id, row.number, row.full_name
    return Seat(*named, route_key, house, hosted, row.forfeit, row.elo, person, row.ladder)
