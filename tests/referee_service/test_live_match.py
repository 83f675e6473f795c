"""What a live match sends, and when."""

from random import Random

import pytest

from ladder.bus import LocalBus, Presence
from ladder.clock import FairClock
from ladder.setup import Setup
from ladder.store.matches.journal import Commit
from ladder.store.matches.matches import Seat, StoredMatch
from ladder.store.matches.status import MatchKind, Status
from referee_service.connections.directory import Directory
from referee_service.connections.relay import Offer, Relay
from referee_service.matches.live_match import LiveMatch
from showring import games
from showring.match import Clock
from showring.protocol.session import Report, Verdict
from showring.v1 import play_pb2 as pb


def live_match(slug, sent):
    game, directory = games.load(slug), Directory("here", LocalBus(), FairClock(), None)
    seats = [Seat(n, n, 1, f"owner/bot{n}", f"bot:{n}", False, False, None, None) for n in range(game.seats)]
    for seat in seats:
        directory.add(Presence(seat.route_key, 1, "here", 1, seat.bot_id, seat.version_id, 1))
    facts = Status.RUNNING, MatchKind.LADDER, None, Setup.of(game, Clock()), 1, game.rules_version, "seed", 1
    stored = StoredMatch(1, *facts, seats, None, None, 0, None)
    return LiveMatch(stored, [], directory, Relay("here", LocalBus(), sent.append))


def sent_in_play(slug, *, looks_ahead):
    """Some answers are illegal, and where seats choose at once, some come while a commit is under way."""
    sent, answered, lots = [], 0, Random(1)
    match = live_match(slug, sent)

    def answer_next():
        nonlocal answered
        if offers := [each for each in sent if isinstance(each, Offer)][answered:]:
            turn, answered = pb.RefereeMessage.FromString(offers[0].question.event).events[0].turn, answered + 1
            action = "nonsense" if answered == 5 else lots.choice(turn.legal_actions)
            match.take(Report(1, turn.seat, turn.turn, Verdict.ANSWERED, 0, action))

    match.reveal(0)
    for number in range(60):
        answer_next()
        before = len(sent)
        match.stage(Commit(1))
        if looks_ahead and number % 3:
            match.look_ahead()
        if lots.random() < 0.5:
            answer_next()
        assert len(sent) == before
        if match.confirm(0):
            break
    return sent


@pytest.mark.parametrize("slug", games.slugs())
def test_looking_ahead_sends_nothing_early_and_changes_no_turn(slug):
    sent = sent_in_play(slug, looks_ahead=True)
    assert len(sent) > 10
    assert sent == sent_in_play(slug, looks_ahead=False)
