"""Setups, ladders and matches, as the protocol's messages."""

import json
from dataclasses import astuple
from functools import cache

from ladder.read_models.matches import Match
from ladder.setup import Setup
from ladder.store.ratings.ladders import Ladder
from showring.protocol import messages
from showring.protocol.messages import clock_of, options_in, outcome_message
from showring.v1 import games_pb2, ladders_pb2


def setup_of(message: games_pb2.Setup) -> Setup:
    """As it was given: see `Setup.checked`."""
    return Setup(message.game, message.seats, json.dumps(options_in(message)), *astuple(clock_of(message)))


@cache
def setup_message(setup: Setup) -> games_pb2.Setup:
    return messages.setup_message(setup.slug, setup.seats, json.loads(setup.options_json), setup.clock)


def ladder_message(ladder: Ladder) -> ladders_pb2.Ladder:
    return ladders_pb2.Ladder(
        name=ladder.name,
        season=ladder.season,
        setup=setup_message(ladder.setup),
        paused=ladder.paused,
        shared_owners=ladder.shared_owners,
        rated_matches=ladder.matches,
        unavailable=ladder.setup.problem or "",
        competition_id=ladder.competition_id or 0,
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
