"""The process that keeps one bot: its sandbox, its limits and its proxy.

It is a process of its own so that a bot's floods cost the referee and other bots nothing. It reads a `Job`, writes
`Message`s, and ends when its standard input closes. An empty line there says that the bot's slot is closing.
"""

import asyncio
import logging
import os
import select
import signal
import sys
import threading
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from time import monotonic

import msgspec

from ladder.clock import FairClock
from showring.allowance import Allowance
from showring.client.endpoint import Endpoint
from showring.errors import ShowringError
from showring.protocol.errors import TooMuch
from showring.protocol.lines import USE_RUN
from showring.transport.pipes import LineAdapter, Pipes
from showring.transport.play_server import PlayServer
from showring.v1.play_pb2 import RefereeMessage
from workers.hosting.bot_clock import BotClock
from workers.hosting.limits import BotFault, HostFault
from workers.hosting.messages import BUNDLE_FOLDER, Job, Message, News
from workers.hosting.meter import Meter
from workers.hosting.openings import Opening
from workers.hosting.proxy import Proxy
from workers.hosting.sandbox import Sandbox

#: How long a supervisor may outlive its host.
LAST_SECONDS = 5
METER_SECONDS = 0.2
#: How often we look for the end of a program that has closed its output.
EXIT_SECONDS = 0.01
REPORT_SECONDS = 1.0
#: Of the output between two reports only the end is kept, which is where a traceback is.
REPORT_BYTES = 8 << 10
SOCKET, SOCKET_INSIDE = "play.sock", "/run/showring/play.sock"


class Supervisor:
    def __init__(self, job: Job) -> None:
        self.slot_is_closing = asyncio.Event()
        self._job, self._limits = job, job.limits
        referee = Endpoint(job.server, job.token, Path(job.tls_ca) if job.tls_ca else None)
        self._real_clock = FairClock()
        self._clock = BotClock(self._real_clock.now)
        self._proxy = Proxy(referee, job.game, job.trial_seat, self._clock)
        self._meter = Meter(job.limits)
        self._clock.read_threads = self._meter.thread_times
        self._adapter = self._line_adapter() if job.speaks_lines else PlayServer(self._proxy.session, self._clock.now)
        self._cpu = Allowance(job.limits.spare_cpu_seconds, 1, monotonic())
        self._printing = Allowance(job.limits.spare_output_bytes, job.limits.output_bytes_a_second, monotonic())
        self._unreported, self._printed_bytes, self._printed_in = b"", 0, 0
        self._reported_at = monotonic()
        self._sandboxes: list[Sandbox] = []
        self._printed_in_turn, self._proxy.take_printed = b"", self._take_printed

    async def run(self) -> None:
        """Until cancelled. A bot's fault doesn't end this: its matches have yet to be resigned."""
        async with asyncio.TaskGroup() as group:
            group.create_task(self._face_referee())
            group.create_task(self._real_clock.run())
            adapter = self._adapter
            carrying = group.create_task(adapter.run() if isinstance(adapter, LineAdapter) else self._serve(adapter))
            try:
                fault = await self._meter_until_fault()
            finally:
                carrying.cancel()
                await asyncio.wait([carrying])
                self._report_output()
            _send(News.BOT_FAULT, str(fault), self._proxy.match_in_play)
            await self.slot_is_closing.wait()  # or the bot could be given another match, and lose that too
            self._proxy.resign()
            adapter.greeted.set()

    async def _face_referee(self) -> None:
        """No match starts until the referee sees this stream, so starting up is on no clock."""
        await self._adapter.greeted.wait()
        if self._job.trial and not self._proxy.fault.done():
            openings = asyncio.create_task(self._play_openings())
            self._proxy.fault.add_done_callback(lambda _: openings.cancel())
            await asyncio.wait([openings])
            if not openings.cancelled():
                openings.result()
        await self._proxy.run(patient=True)

    async def _play_openings(self) -> None:
        welcomed, started = RefereeMessage.FromString(self._job.trial).events
        self._proxy.session.welcome(welcomed.welcome)
        for seat in sorted(set(range(started.match_started.setup.seats)) - {self._job.trial_seat}):
            opening = Opening(started.match_started, seat, self._proxy.session)
            if fault := await opening.play(self._proxy.ask_in_private):
                self._take_printed()
                remarks = *opening.refusals, f"the bot failed in seat {seat}, so it forfeits its trial match"
                self._note_output("".join(f"showring: {remark}\n" for remark in remarks).encode())
                self._proxy.blame(BotFault(fault))
                return

    async def _meter_until_fault(self) -> BotFault:
        try:
            while not (await asyncio.wait([self._proxy.fault], timeout=METER_SECONDS))[0]:
                is_busy = self._proxy.was_asking() or self._adapter.is_starting
                self._cpu.a_second = 1 if is_busy else self._limits.idle_cores
                if not self._cpu.spend(self._meter.read(), monotonic()):
                    raise BotFault("it used too much CPU, between its turns or on several cores")
                if monotonic() - self._reported_at > REPORT_SECONDS:
                    self._report_output()
        except BotFault as fault:
            self._proxy.blame(fault)
        return self._proxy.fault.result()

    async def _serve(self, server: PlayServer) -> None:
        """Run a program that opens the Play stream itself."""
        job = self._job
        # The real token stays out here. A bot could print it, and its owner then play as this version from anywhere.
        login = {"SERVER": f"unix:{SOCKET_INSIDE}", "TOKEN": "hosted", "GAME": job.game, "NAME": job.name}
        async with server.listening(f"unix:{SOCKET}"):
            Path(SOCKET).chmod(0o666)  # the folder keeps the machine's other users out
            environment = {f"SHOWRING_{name}": value for name, value in login.items()}
            async with self._sandbox({SOCKET_INSIDE: Path(SOCKET).resolve()}, environment) as sandbox:
                while not (fault := sandbox.ending() or self._stream_fault(server)):
                    await asyncio.sleep(METER_SECONDS)
                    server.keep_time()
        self._blame(fault)

    def _stream_fault(self, server: PlayServer) -> str | None:
        if isinstance(server.error, TooMuch):
            return f"flooded or ignored its stream: {server.error}"
        patience = self._limits.start_seconds if server.is_starting else self._limits.away_seconds
        if server.away_since is None or self._clock.now() - server.away_since <= patience:
            return None
        if server.is_starting:
            return f"did not connect within {patience:g} s; {USE_RUN}"
        return f"did not reconnect within {patience:g} s"

    def _line_adapter(self) -> LineAdapter:
        return LineAdapter(
            self._proxy.session,
            self._clock.now,
            self._piped_sandbox,
            on_fault=self._blame,
            on_remark=lambda text: self._note_output(f"showring: the bot {text}\n".encode()),
            start_seconds=self._limits.start_seconds,
        )

    @asynccontextmanager
    async def _piped_sandbox(self) -> AsyncIterator[Pipes]:
        loop, output = asyncio.get_running_loop(), asyncio.StreamReader()
        async with self._sandbox({}, {}) as sandbox:

            async def ending() -> str:
                while not (how := sandbox.ending()):
                    await asyncio.sleep(EXIT_SECONDS)
                return how

            writing, _ = await loop.connect_write_pipe(asyncio.Protocol, sandbox.pipes[0])
            reading, _ = await loop.connect_read_pipe(partial(asyncio.StreamReaderProtocol, output), sandbox.pipes[1])
            try:
                yield Pipes(writing, output, ending)
            finally:
                reading.close()
                if writing.get_write_buffer_size() or not writing.is_closing():
                    writing.abort()

    @asynccontextmanager
    async def _sandbox(self, shown: Mapping[str, Path], environment: Mapping[str, str]) -> AsyncIterator[Sandbox]:
        job, loop = self._job, asyncio.get_running_loop()
        shown, private = {"/bot": Path(BUNDLE_FOLDER).resolve(), **shown}, [*map(Path, job.private)]
        # On one of the loop's threads, which last as long as it does, since another seat's clock may be running.
        making = loop.run_in_executor(
            None, partial(Sandbox, job.command, shown, environment, self._limits, private, piped=job.speaks_lines)
        )
        try:
            sandbox = await asyncio.shield(making)
            loop.add_reader(sandbox.output, self._read_output, sandbox)
            self._sandboxes.append(sandbox)
            with self._meter.watching(sandbox):
                yield sandbox
        finally:
            sandbox = await making
            loop.remove_reader(sandbox.output)
            self._sandboxes = [other for other in self._sandboxes if other is not sandbox]
            self._note_output(sandbox.kill())

    def _blame(self, fault: str) -> None:
        self._proxy.blame(BotFault(f"it {fault}"))

    def _take_printed(self) -> str:
        """What the bot printed before its answer may still be in the pipe."""
        for sandbox in self._sandboxes:
            self._read_output(sandbox)
        printed, self._printed_in_turn = self._printed_in_turn, b""
        return printed.decode(errors="replace")

    def _read_output(self, sandbox: Sandbox) -> None:
        if not select.select([sandbox.output], [], [], 0)[0]:
            return
        printed = sandbox.output.read(1 << 16)
        if not printed:
            asyncio.get_running_loop().remove_reader(sandbox.output)
        self._note_output(printed)
        if not self._printing.spend(len(printed), monotonic()):
            self._blame("flooded its output")

    def _note_output(self, printed: bytes) -> None:
        if self._printed_in != self._proxy.latest_match:
            self._report_output()
            self._printed_in = self._proxy.latest_match
        self._unreported = (self._unreported + printed)[-REPORT_BYTES:]
        self._printed_in_turn = (self._printed_in_turn + printed)[-REPORT_BYTES:]
        self._printed_bytes += len(printed)

    def _report_output(self) -> None:
        if self._unreported:
            lost = self._printed_bytes - len(self._unreported)
            text = self._unreported.decode(errors="replace")
            _send(News.OUTPUT, f"[{lost:,} bytes left out]\n{text}" if lost else text, self._printed_in)
        self._unreported, self._printed_bytes, self._reported_at = b"", 0, monotonic()


def _send(news: News, text: str, match_id: int = 0) -> None:
    os.write(sys.stdout.fileno(), msgspec.json.encode(Message(news, text, match_id)) + b"\n")


async def main() -> None:
    job = msgspec.json.decode(sys.stdin.buffer.readline(), type=Job)
    supervisor, host_has_gone = Supervisor(job), asyncio.Event()
    keeping = asyncio.create_task(supervisor.run())

    on_loop = asyncio.get_running_loop().call_soon_threadsafe

    def hear_host() -> None:
        """On a thread, so that the alarm ends this process, and its sandbox, even if the loop is stuck."""
        with suppress(RuntimeError):  # the loop has closed
            while os.read(sys.stdin.fileno(), 1):
                on_loop(supervisor.slot_is_closing.set)
            signal.alarm(LAST_SECONDS)
            on_loop(host_has_gone.set)

    threading.Thread(target=hear_host, name="host", daemon=True).start()
    await asyncio.wait([keeping, asyncio.create_task(host_has_gone.wait())], return_when=asyncio.FIRST_COMPLETED)
    keeping.cancel()
    try:
        await keeping
    except* (HostFault, ShowringError) as faults:
        _send(News.HOST_FAULT, str(faults.exceptions[0]))
    except* (asyncio.CancelledError, BrokenPipeError):
        pass


if __name__ == "__main__":
    logging.getLogger("showring.client").setLevel(logging.ERROR)  # reconnecting is routine here
    asyncio.run(main())
