"""A match, as anyone may see it. Until it has finished, that is its players and no more."""

from datetime import datetime
from typing import Self

from pydantic import Field
from sqlalchemy import Connection

from ladder.read_models.base import Model, moment
from ladder.setup import Setup
from ladder.store.matches import matches
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.status import MatchKind
from showring.games import Outcome


class Seat(Model):
    bot: str
    version: int
    rank: int | None
    score: float | None
    forfeit: str | None
    """timeout, illegal, away or crash."""


class Match(Model):
    id: int
    status: str
    """queued, running, finished or void."""
    kind: MatchKind
    game: str
    rules_version: int
    rated: bool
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
        outcome = match.outcome
        seats = [
            Seat(
                bot=seat.name,
                version=seat.version,
                rank=outcome.ranks[number] if outcome else None,
                score=outcome.scores[number] if outcome else None,
                forfeit=seat.forfeit if outcome else None,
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
    def read(cls, connection: Connection, match_id: int) -> Self:
        return cls.of(matches.get(connection, match_id))

    @property
    def players(self) -> list[str]:
        return [seat.bot for seat in self.seats]
