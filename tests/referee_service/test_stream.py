"""What a referee adds to a Play session: offers from other referees, and a clock that stands still when it does."""

import asyncio

from ladder import clock
from ladder.bus import LocalBus, Presence
from referee_service.connections.relay import Offer, Relay
from referee_service.connections.stream import Stream
from showring.protocol.errors import ComeBack
from showring.protocol.session import Question, Timing, Verdict
from showring.v1 import play_pb2 as pb


async def open_stream(reports):
    relay = Relay("here", LocalBus(), reports.append)
    return Stream(Presence("bot:1", 1, "here", 1, 1, 1, 1), 1, Timing(heartbeats=True), clock.FairClock(), relay)


def offer(turn, claims):
    return Offer("bot:1", "here", claims, Question(7, 1, turn, 60_000, b"", b""))


def test_a_fenced_referees_offer_is_ignored():
    stream = asyncio.run(open_stream(reports := []))
    stream.offer(offer(turn=3, claims=2))
    stream.offer(offer(turn=2, claims=1))
    moves = [pb.BotEvent(move=pb.Move(match_id=7, seat=1, turn=turn, action="farm a1")) for turn in (2, 3)]
    stream.session.receive(pb.BotMessage(events=moves), 0)
    assert [(report.turn, report.verdict) for report in reports] == [(3, Verdict.ANSWERED)]


def test_silence_ends_the_stream_and_stops_its_clocks():
    stream = asyncio.run(open_stream(reports := []))
    stream.offer(offer(turn=1, claims=1))
    stream.keep_time(5.25)
    assert isinstance(stream.closed.result(), ComeBack)
    assert [report.verdict for report in reports] == [Verdict.INTERRUPTED]


def test_the_clock_leaves_out_time_for_which_the_referee_stood_still(monkeypatch):
    monkeypatch.setattr(clock, "monotonic", lambda: 100.0)
    fair = clock.FairClock()
    monkeypatch.setattr(clock, "monotonic", lambda: 100.03125)
    assert fair.now() == 0.03125
    monkeypatch.setattr(clock, "monotonic", lambda: 160.0)
    assert fair.now() == clock.LONGEST_GAP
