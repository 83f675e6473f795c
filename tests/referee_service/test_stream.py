"""A stream's clocks, with time in the test's hands."""

import asyncio

import pytest

from ladder import limits
from ladder.bus import LocalBus, Presence
from ladder.errors import OverLimit
from referee_service import clock
from referee_service.connections.relay import Offer, Relay, Verdict
from referee_service.connections.stream import ComeBack, Stream
from showring import games
from showring.match import Cause, Clock, Match
from showring.v1 import play_pb2 as pb


class Bench:
    def __init__(self):
        self.time, self.reports = 0.0, []

        async def open_stream():
            return Stream(
                Presence("bot:1", 1, "here", 1, 1, 1, 1), 1, True, self, Relay("here", LocalBus(), self.reports.append)
            )

        self.loop = asyncio.new_event_loop()
        self.stream = self.loop.run_until_complete(open_stream())

    def now(self):
        return self.time

    def offer(self, turn=1, claims=1, event=b""):
        self.stream.offer(Offer("bot:1", 7, 1, turn, 1_000, "here", claims, b"", event))

    def answer(self, turn=1):
        self.stream.receive(
            pb.BotMessage(events=[pb.BotEvent(move=pb.Move(match_id=7, seat=1, turn=turn, action="farm a1"))])
        )

    def verdicts(self):
        return [(report.turn, report.verdict, report.ms) for report in self.reports]


@pytest.fixture
def bench():
    bench = Bench()
    yield bench
    bench.loop.close()


def test_an_answer_after_the_deadline_is_late_though_the_timer_has_not_fired(bench):
    bench.offer()
    bench.time = 1.0625
    bench.answer()
    (report,) = bench.reports
    match = Match(games.load("plant"), 1, Clock(1_000, 0))
    match.answer(report.seat, report.action, report.ms)
    assert match.forfeits == {1: (Cause.TIMEOUT, 0)}


def test_a_repeated_offer_does_not_restart_the_clock_and_fetches_a_lost_report(bench):
    bench.offer()
    bench.time = 0.5
    bench.offer()
    bench.time = 0.75
    bench.answer()
    bench.offer(claims=2)
    assert bench.verdicts() == [(1, Verdict.ANSWERED, 750)] * 2


def test_a_fenced_referees_offer_is_ignored(bench):
    bench.offer(turn=3, claims=2)
    bench.offer(turn=2, claims=1)
    bench.answer(turn=2)
    bench.answer(turn=3)
    assert bench.verdicts() == [(3, Verdict.ANSWERED, 0)]


def test_silence_ends_the_stream_and_stops_its_clocks(bench):
    bench.time = 4.5
    bench.offer()
    bench.time = 5.25
    bench.stream.keep_time(bench.time)
    assert isinstance(bench.stream.closed.result(), ComeBack)
    assert bench.verdicts() == [(1, Verdict.INTERRUPTED, 750)]


def test_a_client_that_never_reads_is_cut_off_at_a_stated_size(bench):
    for turn in range(1, 10):
        assert not bench.stream.closed.done()
        bench.offer(turn, event=bytes(limits.UNREAD_BYTES // 8))
    assert isinstance(bench.stream.closed.result(), OverLimit)


def test_the_clock_leaves_out_time_for_which_the_referee_stood_still(monkeypatch):
    monkeypatch.setattr(clock, "monotonic", lambda: 100.0)
    fair = clock.FairClock()
    monkeypatch.setattr(clock, "monotonic", lambda: 100.03125)
    assert fair.now() == 0.03125
    monkeypatch.setattr(clock, "monotonic", lambda: 160.0)
    assert fair.now() == clock.LONGEST_GAP
