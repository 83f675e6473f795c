"""Setups, ladders and matches, as the protocol's messages."""

from dataclasses import astuple
from functools import cache

from ladder.read_models.matches import Match
from ladder.setup import Setup
from ladder.store.ratings.ladders import Ladder
from showring.protocol.messages import clock_of, outcome_message
from showring.v1 import games_pb2, ladders_pb2


def setup_of(message: games_pb2.Setup) -> Setup:
    """As it was given: see `Setup.checked`."""
    return Setup(message.game, message.seats, message.options_json, *astuple(clock_of(message)))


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
        rated_matches=ladder.matches,
        unavailable=ladder.setup.problem or "",
    )


def match_message(match: Match) -> ladders_pb2.Match:
    return ladders_pb2.Match(
        id=match.id,
        status=match.status,
        setup=setup_message(match.setup),
        players=match.players,
        versions=[seat.version for seat in match.seats],
        outcome=outcome_message(match.outcome),
        void_reason="" if match.outcome else match.reason or "",
        rated=match.rated,
        seed_hash=match.seed_hash,
    )
