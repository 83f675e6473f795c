"""A match, as anyone may see it. Until it has finished, that is its players and no more."""

from collections.abc import Sequence
from datetime import datetime
from typing import Self

from pydantic import Field
from sqlalchemy import Connection

from ladder.read_models.base import Model, moment
from ladder.setup import Setup
from ladder.store.matches import matches
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.status import MatchKind
from ladder.store.ratings import ladders
from ladder.store.tournaments import rounds
from showring.games import Outcome


class Seat(Model):
    bot: str
    version: int
    rank: int | None
    score: float | None
    """After a forfeit it includes whatever the stand-in scored, and the rank ignores it."""
    forfeit: str | None
    """timeout, illegal, away or crash."""
    is_person: bool = Field(default=False, exclude=True)


class LadderSeason(Model):
    ladder: str
    season: int


class TournamentName(Model):
    __qualname__ = "EventName"

    id: int
    name: str


class Match(Model):
    id: int
    status: str
    """queued, running, finished or void."""
    kind: MatchKind
    game: str
    rules_version: int
    rated: bool
    rated_on: LadderSeason | None = None
    event: TournamentName | None = None
    """The event that it is part of, if any."""
    seed_hash: str
    """The SHA-256 of the seed, which only the replay holds."""
    seats: list[Seat]
    reason: str | None
    """Why it ended as it did, or why it is void."""
    created_at: datetime
    ended_at: datetime | None
    setup: Setup = Field(exclude=True)
    outcome: Outcome | None = Field(exclude=True)

    @classmethod
    def of(cls, match: StoredMatch) -> Self:
        """Without its ladder and its tournament, which `all_of` looks up."""
        outcome = match.outcome
        seats = [
            Seat(
                bot=seat.name,
                version=seat.version,
                rank=outcome.ranks[number] if outcome else None,
                score=outcome.scores[number] if outcome else None,
                forfeit=seat.forfeit if outcome else None,
                is_person=seat.person,
            )
            for number, seat in enumerate(match.seats)
        ]
        return cls(
            id=match.id,
            status=match.status.shown,
            kind=match.kind,
            game=match.setup.slug,
            rules_version=match.rules_version,
            rated=match.ladder_id is not None,
            seed_hash=match.seed_hash,
            seats=seats,
            reason=outcome.reason if outcome else match.void_reason,
            created_at=moment(match.created_at),
            ended_at=moment(match.ended_at) if match.ended_at else None,
            setup=match.setup,
            outcome=outcome,
        )

    @classmethod
    def all_of(cls, connection: Connection, stored: Sequence[StoredMatch]) -> list[Self]:
        seasons = {
            ladder.id: LadderSeason(ladder=ladder.name, season=ladder.season)
            for ladder in ladders.by_ids(connection, {match.ladder_id for match in stored if match.ladder_id})
        }
        fixtures = {match.id: match.fixture for match in stored if match.fixture and match.kind is MatchKind.TOURNAMENT}
        holders = rounds.holder_of(connection, set(fixtures.values()))
        names = {match: TournamentName(id=holders[each][0], name=holders[each][1]) for match, each in fixtures.items()}
        return [
            cls.of(match).model_copy(
                update={"rated_on": seasons.get(match.ladder_id or 0), "event": names.get(match.id)}
            )
            for match in stored
        ]

    @classmethod
    def read(cls, connection: Connection, match_id: int) -> Self:
        return cls.all_of(connection, [matches.get(connection, match_id)])[0]

    @property
    def players(self) -> list[str]:
        return [seat.bot for seat in self.seats]
