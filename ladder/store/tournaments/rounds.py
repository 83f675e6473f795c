"""A tournament's rounds, with results read from the matches themselves."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from sqlalchemy import ColumnElement, Connection, Row

from ladder import limits
from ladder.store.matches import matches
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.status import OPEN, MatchKind, Status
from ladder.store.tables import play
from ladder.store.tables.tournaments import fixtures, pairings, tournaments
from ladder.store.tournaments.tournaments import StoredTournament
from ladder.tournaments.formats.model import Bracket, Fixture, Pairing, Round


@dataclass(slots=True)
class StoredFixture:
    id: int
    fixture: Fixture
    absent: list[int]
    withdrawn: list[int] | None
    walkover: bool
    #: The latest, and how many have been voided.
    attempt: StoredMatch | None = None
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


def read(connection: Connection, tournament: StoredTournament, only_round: int | None = None) -> list[StoredPairing]:
    which: list[ColumnElement[bool]] = [pairings.c.tournament_id == tournament.id]
    if only_round is not None:
        which.append(pairings.c.round == only_round)
    own_fixtures = sa.select(fixtures.c.id).join(pairings).where(*which)
    played_for = play.matches.c.kind == MatchKind.TOURNAMENT, play.matches.c.fixture.in_(own_fixtures)
    tries = defaultdict(list)
    for match in matches.where(connection, *played_for, limit=None):
        tries[match.fixture].append(match)
    by_pairing = defaultdict(list)
    for row in connection.execute(sa.select(fixtures).join(pairings).where(*which).order_by(fixtures.c.id)):
        by_pairing[row.pairing_id].append(_fixture(tournament, row, tries[row.id]))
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


def add(connection: Connection, tournament: StoredTournament, stage: int, rounds: Sequence[Round]) -> None:
    """Store rounds that follow the tournament's present one."""
    drawn = {
        (round_number, number): pairing
        for round_number, each in enumerate(rounds, tournament.round + 1)
        for number, pairing in enumerate(each, 1)
    }
    rows = [
        {
            "tournament_id": tournament.id,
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


def exists(connection: Connection, tournament: StoredTournament, number: int) -> bool:
    drawn = sa.select(pairings.c.id).where(pairings.c.tournament_id == tournament.id, pairings.c.round == number)
    return connection.scalar(drawn.limit(1)) is not None


def set_placing(connection: Connection, stored: StoredPairing, placing: Sequence[int]) -> None:
    connection.execute(sa.update(pairings).where(pairings.c.id == stored.id).values(placing=placing))


def set_attended(connection: Connection, bye: StoredPairing, attended: bool) -> None:
    connection.execute(sa.update(pairings).where(pairings.c.id == bye.id).values(attended=attended))


def set_absent(
    connection: Connection, stored: StoredFixture, absent: list[int], withdrawn: list[int], *, walkover: bool
) -> None:
    if (absent, withdrawn, walkover) != (stored.absent, stored.withdrawn or [], stored.walkover):
        this = sa.update(fixtures).where(fixtures.c.id == stored.id)
        connection.execute(this.values(absent=absent, withdrawn=withdrawn, walkover=walkover))


def holder_of(connection: Connection, fixture_ids: Collection[int]) -> dict[int, tuple[int, str]]:
    """By fixture, the id and name of its tournament."""
    name = tournaments.c.plan["name"].as_string()
    query = sa.select(fixtures.c.id, tournaments.c.id, name).select_from(fixtures).join(pairings).join(tournaments)
    rows = connection.execute(query.where(fixtures.c.id.in_(fixture_ids))) if fixture_ids else ()
    return {fixture: (tournament, title) for fixture, tournament, title in rows}


def _fixture(tournament: StoredTournament, row: Row[Any], tries: Sequence[StoredMatch]) -> StoredFixture:
    fixture, cooperative = Fixture(tuple(row.seating)), tournament.plan.setup.game.cooperative
    stored = StoredFixture(row.id, fixture, row.absent, row.withdrawn, row.walkover)
    came = [bot for bot in fixture.entrants if bot not in row.absent]
    if row.walkover:
        fixture.ranks, fixture.shared_score = dict.fromkeys(came, 1), 0.0 if cooperative else None
    elif tries:
        stored.attempt, stored.voids = tries[-1], sum(match.status is Status.VOID for match in tries)
        if outcome := stored.attempt.outcome:
            ranks = outcome.ranks
            seated = [fixture.seating[side] for side in tournament.plan.side_of_seat]
            seated = seated if len(seated) == len(ranks) else [*came]  # the table shrank
            # A team is as low as its lowest seat, so that a forfeit in either costs it the match.
            fixture.ranks = {bot: max(r for r, held in zip(ranks, seated, strict=True) if held == bot) for bot in came}
            fixture.shared_score = outcome.scores[0] if cooperative else None
    return stored
