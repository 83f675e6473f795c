"""The session's clocks, with time in the test's hands. tests/protocol holds each adapter to the rest."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from showring import games
from showring.games.history import Seen
from showring.match import Cause, Clock, Match
from showring.protocol import limits
from showring.protocol.errors import Silent, TooMuch
from showring.protocol.messages import encode, set_seen
from showring.protocol.session import Question, Session, Timing, Verdict
from showring.v1 import play_pb2 as pb

REMOTE = Timing(heartbeats=True, lag_ms=limits.LAG_MS, late_ms=limits.LAG_MS)


class Bench:
    def __init__(self, timing=REMOTE):
        self.reports = []
        self.session = Session(self.reports.append, timing, 0)

    def ask(self, now=0, turn=1, time_left_ms=1_000):
        event = encode(turn=pb.Turn(match_id=7, seat=1, turn=turn, time_left_ms=time_left_ms))
        self.session.ask(Question(7, 1, turn, time_left_ms, encode(match_started=pb.MatchStarted()), event), now)
        return self

    def beat(self, *moments):
        for now in moments:
            self.session.receive(pb.BotMessage(events=[pb.BotEvent(heartbeat=pb.Heartbeat())]), now)
        return self

    def answer(self, now, thought_ms=None):
        move = pb.Move(match_id=7, seat=1, turn=1, action="farm a1", thought_ms=thought_ms)
        self.session.receive(pb.BotMessage(events=[pb.BotEvent(move=move)]), now)
        return self

    def verdicts(self):
        return [(report.verdict, report.ms, report.away_ms) for report in self.reports]


def test_an_answer_after_the_deadline_is_late_though_the_timer_has_not_fired():
    (report,) = Bench().ask().answer(1.0625).reports
    match = Match(games.load("plant"), 1, Clock(1_000, 0))
    match.answer(report.seat, report.action, report.ms)
    assert match.forfeits == {1: (Cause.TIMEOUT, 0)}


def test_asking_again_does_not_restart_the_clock_and_fetches_a_lost_report():
    assert Bench().ask().ask(0.5).answer(0.75).ask(0.8).verdicts() == [(Verdict.ANSWERED, 750, 0)] * 2


@pytest.mark.parametrize(("thought_ms", "charged"), [(1_000, 1_000), (0, 975), (None, 1_375), (9_999, 1_375)])
def test_lag_is_left_off_the_clock_up_to_its_bound(thought_ms, charged):
    bench = Bench().ask().beat(1.25)
    bench.session.keep_time(1.25)
    assert bench.answer(1.375, thought_ms).verdicts() == [(Verdict.ANSWERED, charged, 0)]


@given(st.lists(st.integers(0, 48), min_size=1, max_size=8), st.none() | st.integers(0, 10_000))
def test_whatever_a_bot_claims_it_gains_only_the_bound_and_time_away(eighths, thought_ms):
    moments = [sum(eighths[: place + 1]) / 8 for place in range(len(eighths))]
    (report,) = Bench().ask().beat(*moments[:-1]).answer(moments[-1], thought_ms).reports
    assert 0 <= moments[-1] * 1000 - report.ms - report.away_ms <= limits.LAG_MS
    assert report.away_ms <= sum(125 * gap for gap in eighths if gap / 8 > limits.HEARTBEAT_SECONDS)


def test_a_stall_is_time_away_even_past_the_deadline():
    bench = Bench().ask()
    bench.session.keep_time(4)
    assert bench.answer(4, thought_ms=250).verdicts() == [(Verdict.ANSWERED, 250, 3_750)]


def test_a_bot_that_is_heard_and_does_not_answer_runs_out():
    bench = Bench().ask().beat(0.75, 1.5)
    bench.session.keep_time(1.5)
    assert [report.verdict for report in bench.reports] == [Verdict.TIMED_OUT]


@pytest.mark.parametrize(("timing", "report"), [(REMOTE, (100, 5_250)), (Timing(), (5_750, 0))])
def test_a_break_stops_the_clock_from_when_a_bot_with_heartbeats_was_last_heard(timing, report):
    bench = Bench(timing).ask(time_left_ms=9_000).beat(0.5)
    bench.session.interrupt(5.75)
    assert bench.verdicts() == [(Verdict.INTERRUPTED, *report)]


def test_silence_ends_a_stream_that_promised_heartbeats_or_has_ignored_a_turn():
    with pytest.raises(Silent):
        Bench().session.require_signs_of_life(5.25)
    plain = Bench(Timing())
    plain.session.require_signs_of_life(600)
    plain.ask(600).session.keep_time(601.25)
    with pytest.raises(Silent):
        plain.session.require_signs_of_life(601.25)


def test_a_bot_that_never_reads_is_cut_off_at_a_stated_size():
    session = Bench().session
    for _ in range(8):
        session.tell(bytes(limits.UNREAD_BYTES // 8))
    session.keep_time(0)
    session.tell(b"1")
    with pytest.raises(TooMuch, match="left unread"):
        session.keep_time(0)


def test_a_new_stream_is_told_the_time_that_is_really_left():
    session = Bench().ask().session
    session.begin_stream(0.25)
    started, asked = pb.RefereeMessage.FromString(session.take_output(0.25)).events
    assert (started.WhichOneof("event"), asked.turn.time_left_ms) == ("match_started", 750)


def test_only_new_history_is_sent_until_there_is_a_new_stream():
    session, history = Bench().session, (Seen(0, "bid 1"), Seen(None, "seat 0 wins"), Seen(1, "pass"))

    def sent():
        asked = pb.RefereeMessage.FromString(session.take_output(0)).events[-1].turn
        return asked.seen_from, [item.text for item in asked.seen]

    for turn, known, expected in [(1, 2, (0, ["bid 1", "seat 0 wins"])), (2, 2, (2, [])), (3, 3, (2, ["pass"]))]:
        event = encode(turn=pb.Turn(match_id=7, seat=1, turn=turn))
        session.ask(Question(7, 1, turn, 1_000, b"", event, history[:known]), 0)
        assert sent() == expected
    session.begin_stream(0)
    assert sent() == (0, ["bid 1", "seat 0 wins", "pass"])


def test_a_dozing_stream_is_quiet_between_matches_and_held_to_its_heartbeats_in_one():
    bench = Bench(REMOTE._replace(dozes=True))
    bench.session.keep_time(600)
    bench.session.require_signs_of_life(600)
    assert bench.session.take_output(600) == b""
    bench.ask(now=600).session.keep_time(660)
    with pytest.raises(Silent):
        bench.session.require_signs_of_life(660)


@pytest.mark.parametrize(("excused", "charged"), [(0.5, 1_000), (60, 250)])
def test_excused_time_is_off_the_clock_but_none_is_given_in_advance(excused, charged):
    bench = Bench().ask().beat(1.25)
    bench.session.excuse(excused, 1.25)
    assert bench.answer(1.5).verdicts() == [(Verdict.ANSWERED, charged, 0)]


def test_an_event_that_holds_its_history_is_rewritten_only_for_a_stream_that_has_some():
    session, history = Bench().session, (Seen(0, "bid 1"), Seen(1, "pass"))
    for turn, known, expected in [(1, 1, ["bid 1"]), (2, 2, ["pass"])]:
        set_seen(asked := pb.Turn(match_id=7, seat=1, turn=turn), 0, history[:known])
        session.ask(Question(7, 1, turn, 1_000, b"", encode(turn=asked), history[:known], holds_seen=True), 0)
        (event,) = pb.RefereeMessage.FromString(session.take_output(0)).events
        assert (event.turn.seen_from, [item.text for item in event.turn.seen]) == (known - 1, expected)
