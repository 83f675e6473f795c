"""A referee with more streams than it can keep up with."""

import asyncio
from types import SimpleNamespace

import grpc
import pytest
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from ladder import limits
from ladder.bus import LocalBus, Presence
from referee_service import event_loop
from referee_service.connections.directory import Directory
from referee_service.connections.relay import Offer, Relay
from referee_service.connections.stream import Stream
from referee_service.connections.streams import CROWD, Streams
from showring.protocol.limits import SILENCE_SECONDS
from showring.protocol.session import Question, Timing, Verdict


def after_a_wait(count, slow, seconds, timing):
    """The streams and their reports, once this long has passed on a 1 s clock, and some writes have taken 0.5 s."""
    clock, opened, reports = SimpleNamespace(now=lambda: 0), [], []
    relay = Relay("here", LocalBus(), reports.append)
    streams = Streams(None, Directory("here", LocalBus(), clock, None), clock)
    for number in range(count):
        stream = Stream(Presence(f"bot:{number}", 1, "here", number, number, number, 1), 1, timing, clock, relay)
        streams.add(stream, is_guest=True)
        opened.append(stream)
        stream.offer(Offer(f"bot:{number}", "here", 1, Question(number, 0, 1, 1_000, b"started", b"turn")))
        assert stream.session.take_output(0)
        assert not stream.session.take_output(0.5 if number < slow else 0.001)
    clock.now = lambda: seconds
    streams._visit_streams()
    return opened, reports


async def late_turns(count, slow):
    _, reports = after_a_wait(count, slow, 2, Timing())
    assert {report.verdict for report in reports} <= {Verdict.TIMED_OUT}
    return len(reports)


def test_clocks_stop_while_most_writes_are_slow():
    assert asyncio.run(late_turns(CROWD, slow=CROWD // 2 + 1)) == 0


@pytest.mark.parametrize(("slow", "ended"), [(CROWD, 0), (0, CROWD)])
def test_a_silence_ends_no_stream_while_most_writes_are_slow(slow, ended):
    async def count_ended():
        streams, _ = after_a_wait(CROWD, slow, SILENCE_SECONDS + 1, Timing(heartbeats=True))
        return sum(stream.closed.done() for stream in streams)

    assert asyncio.run(count_ended()) == ended


@pytest.mark.parametrize("count", [limits.STREAMS_PER_OWNER, CROWD])
def test_one_owner_who_reads_slowly_stops_no_clock(count):
    assert asyncio.run(late_turns(count, slow=limits.STREAMS_PER_OWNER)) == count


def test_the_loop_knows_grpcs_reader_and_loses_no_event(monkeypatch):
    """If this fails after an upgrade of gRPC, see whether it still reads one byte at a time."""
    turns, skip = [], event_loop._skip_spare_wakeups
    monkeypatch.setattr(event_loop, "_skip_spare_wakeups", lambda *arguments: turns.append(skip(*arguments)))

    async def check_at_once(count):
        server = grpc.aio.server()
        health_pb2_grpc.add_HealthServicer_to_server(health.aio.HealthServicer(), server)
        port = server.add_insecure_port("127.0.0.1:0")
        await server.start()
        async with grpc.aio.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)]) as channel:
            check = health_pb2_grpc.HealthStub(channel).Check
            answers = await asyncio.gather(*(check(health_pb2.HealthCheckRequest(), timeout=60) for _ in range(count)))
        await server.stop(None)
        return len(answers)

    with asyncio.Runner(loop_factory=event_loop.EventLoop) as runner:
        assert runner.run(check_at_once(300)) == 300
    assert turns
