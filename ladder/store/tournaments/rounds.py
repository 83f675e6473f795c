"""An event's rounds, with results read from the matches themselves."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from sqlalchemy import ColumnElement, Connection, Row

from ladder import limits
from ladder.store.accounts.bots import FULL_NAME
from ladder.store.matches.status import DECIDED, OPEN, MatchKind, Status
from ladder.store.tables.people import accounts, bots
from ladder.store.tables.play import matches, seats
from ladder.store.tables.tournaments import fixtures, pairings
from ladder.store.tournaments.events import Event
from ladder.tournaments.formats.model import Bracket, Fixture, Pairing, Round

LONGEST_DRAW_SECONDS = 60

_TRIES = (
    sa.select(matches.c.fixture, matches.c.id, matches.c.status, seats.c.rank, seats.c.score, FULL_NAME)
    .select_from(pairings)
    .join(fixtures)
    .join(matches, (matches.c.fixture == fixtures.c.id) & (matches.c.kind == MatchKind.EVENT))
    .join(seats)
    .join(bots, bots.c.id == seats.c.bot_id)
    .join(accounts)
    .order_by(matches.c.id, seats.c.seat)
)


@dataclass(slots=True)
class Attempt:
    """A stored match. Its lists run by seat."""

    id: int
    status: Status
    players: list[str]
    ranks: list[int] | None


@dataclass(slots=True)
class StoredFixture:
    id: int
    fixture: Fixture
    absent: list[int]
    walkover: bool
    #: The latest, and how many have been voided.
    attempt: Attempt | None = None
    voids: int = 0

    @property
    def is_over(self) -> bool:
        return self.fixture.ranks is not None or (self.voids >= limits.ATTEMPTS and not self.is_open)

    @property
    def is_open(self) -> bool:
        return self.attempt is not None and self.attempt.status in OPEN


@dataclass(slots=True)
class StoredPairing:
    id: int
    stage: int
    round: int
    pairing: Pairing
    fixtures: list[StoredFixture] = field(default_factory=list)


def read(connection: Connection, event: Event, only_round: int | None = None) -> list[StoredPairing]:
    which: list[ColumnElement[bool]] = [pairings.c.tournament_id == event.id]
    if only_round is not None:
        which.append(pairings.c.round == only_round)
    tries = defaultdict(list)
    for (fixture_id, _), seat_rows in groupby(connection.execute(_TRIES.where(*which)), lambda r: (r.fixture, r.id)):
        tries[fixture_id].append(list(seat_rows))
    by_pairing = defaultdict(list)
    for row in connection.execute(sa.select(fixtures).join(pairings).where(*which).order_by(fixtures.c.id)):
        by_pairing[row.pairing_id].append(_fixture(event, row, tries[row.id]))
    found = []
    for row in connection.execute(sa.select(pairings).where(*which).order_by(pairings.c.round, pairings.c.number)):
        played = [stored.fixture for stored in by_pairing[row.id]]
        pairing = Pairing(
            tuple(row.bot_ids), played, Bracket(row.bracket), row.through, tuple(row.placing), row.attended
        )
        found.append(StoredPairing(row.id, row.stage, row.round, pairing, by_pairing[row.id]))
    return found


def history_of(stored: Iterable[StoredPairing]) -> list[list[Round]]:
    return [
        [[each.pairing for each in in_round] for _, in_round in groupby(in_stage, lambda each: each.round)]
        for _, in_stage in groupby(stored, lambda each: each.stage)
    ]


def allow_time_to_draw(connection: Connection) -> None:
    """Postgres would take a long draw for a frozen worker and end its transaction, at every try."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{LONGEST_DRAW_SECONDS}s'")


def add(connection: Connection, event: Event, stage: int, rounds: Sequence[Round]) -> None:
    """Store rounds that follow the event's present one."""
    drawn = {
        (round_number, number): pairing
        for round_number, each in enumerate(rounds, event.round + 1)
        for number, pairing in enumerate(each, 1)
    }
    rows = [
        {
            "tournament_id": event.id,
            "stage": stage,
            "round": round_number,
            "number": number,
            "bot_ids": pairing.entrants,
            "bracket": pairing.bracket,
            "through": pairing.through,
            "placing": [],
        }
        for (round_number, number), pairing in drawn.items()
    ]
    new = connection.execute(sa.insert(pairings).returning(pairings.c.round, pairings.c.number, pairings.c.id), rows)
    ids = {(row.round, row.number): row.id for row in new}
    add_fixtures(connection, [(ids[key], fixture) for key, pairing in drawn.items() for fixture in pairing.fixtures])


def add_fixtures(connection: Connection, with_pairing_ids: Sequence[tuple[int, Fixture]]) -> None:
    if rows := [{"pairing_id": owner, "seating": each.seating, "absent": []} for owner, each in with_pairing_ids]:
        connection.execute(sa.insert(fixtures), rows)


def exists(connection: Connection, event: Event, number: int) -> bool:
    drawn = sa.select(pairings.c.id).where(pairings.c.tournament_id == event.id, pairings.c.round == number)
    return connection.scalar(drawn.limit(1)) is not None


def set_placing(connection: Connection, stored: StoredPairing, placing: Sequence[int]) -> None:
    connection.execute(sa.update(pairings).where(pairings.c.id == stored.id).values(placing=placing))


def set_attended(connection: Connection, bye: StoredPairing, attended: bool) -> None:
    connection.execute(sa.update(pairings).where(pairings.c.id == bye.id).values(attended=attended))


def set_absent(connection: Connection, stored: StoredFixture, absent: list[int], *, walkover: bool) -> None:
    if (absent, walkover) != (stored.absent, stored.walkover):
        connection.execute(
            sa.update(fixtures).where(fixtures.c.id == stored.id).values(absent=absent, walkover=walkover)
        )


def _fixture(event: Event, row: Row[Any], tries: Sequence[Sequence[Row[*tuple[Any, ...]]]]) -> StoredFixture:
    fixture, cooperative = Fixture(tuple(row.seating)), event.plan.setup.game.cooperative
    stored = StoredFixture(row.id, fixture, row.absent, row.walkover)
    came = [bot for bot in fixture.entrants if bot not in row.absent]
    if row.walkover:
        fixture.ranks, fixture.shared_score = dict.fromkeys(came, 1), 0.0 if cooperative else None
    elif tries:
        last = tries[-1]
        ranks = [seat.rank for seat in last] if last[0].status in DECIDED else None
        stored.attempt = Attempt(last[0].id, Status(last[0].status), [seat.full_name for seat in last], ranks)
        stored.voids = sum(seat_rows[0].status == Status.VOID for seat_rows in tries)
        if ranks:
            seated = [fixture.seating[side] for side in event.plan.side_of_seat]
            seated = seated if len(seated) == len(ranks) else [*came]  # the table shrank
            # A team is as low as its lowest seat, so that a forfeit in either costs it the match.
            fixture.ranks = {bot: max(r for r, held in zip(ranks, seated, strict=True) if held == bot) for bot in came}
            fixture.shared_score = last[0].score if cooperative else None
    return stored
