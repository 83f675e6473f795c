"""Stored things, as the protocol's messages."""

from functools import cache

from ladder.setup import Setup
from ladder.store.matches.matches import StoredMatch
from ladder.store.ratings.ladders import Ladder
from showring.protocol.messages import clock_of, game_of, outcome_message
from showring.v1 import games_pb2, ladders_pb2


def setup_of(message: games_pb2.Setup) -> Setup:
    return Setup.of(game_of(message), clock_of(message))


@cache
def setup_message(setup: Setup) -> games_pb2.Setup:
    clock = games_pb2.Clock(move_ms=setup.move_ms, bank_ms=setup.bank_ms)
    return games_pb2.Setup(game=setup.slug, seats=setup.seats, options_json=setup.options_json, clock=clock)


def ladder_message(ladder: Ladder) -> ladders_pb2.Ladder:
    return ladders_pb2.Ladder(
        name=ladder.name,
        season=ladder.season,
        setup=setup_message(ladder.setup),
        paused=ladder.paused,
        shared_owners=ladder.shared_owners,
        rated_matches=ladder.rated,
    )


def match_message(match: StoredMatch) -> ladders_pb2.Match:
    return ladders_pb2.Match(
        id=match.id,
        status=match.status.shown,
        setup=setup_message(match.setup),
        players=match.players,
        versions=[seat.version for seat in match.seats],
        outcome=outcome_message(match.outcome),
        void_reason=match.void_reason or "",
        rated=match.ladder_id is not None,
        seed_hash=match.seed_hash,
    )
