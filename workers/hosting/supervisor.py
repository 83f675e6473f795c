"""The process that keeps one bot: its sandbox, its limits and its proxy.

It is a process of its own so that a bot's floods cost the referee and other bots nothing. It reads a `Job`, writes
`Message`s, and ends when its standard input closes. An empty line there says that the bot's slot is closing.
"""

import asyncio
import logging
import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from time import monotonic

import msgspec

from ladder.clock import FairClock
from showring.allowance import Allowance
from showring.client.endpoint import Endpoint
from showring.errors import ShowringError
from showring.protocol.errors import TooMuch
from showring.transport.play_server import PlayServer
from workers.hosting.bot_clock import BotClock
from workers.hosting.limits import BotFault, HostFault
from workers.hosting.messages import BUNDLE_FOLDER, Job, Message, News
from workers.hosting.proxy import Proxy
from workers.hosting.sandbox import Sandbox

#: How long a supervisor may outlive its host.
LAST_SECONDS = 5
METER_SECONDS = 0.2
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
        self._server = PlayServer(self._proxy.session, self._clock.now)
        self._cpu = Allowance(job.limits.spare_cpu_seconds, 1, monotonic())
        self._printing = Allowance(job.limits.spare_output_bytes, job.limits.output_bytes_a_second, monotonic())
        self._cpu_seconds = 0.0
        self._unreported, self._printed_bytes, self._printed_in = b"", 0, 0
        self._reported_at = monotonic()

    async def run(self) -> None:
        """Until cancelled. A bot's fault doesn't end this: its matches have yet to be resigned."""
        async with asyncio.TaskGroup() as group:
            group.create_task(self._face_referee())
            group.create_task(self._real_clock.run())
            async with self._server.listening(f"unix:{SOCKET}"):
                Path(SOCKET).chmod(0o666)  # the folder keeps the machine's other users out
                fault = await self._keep_until_fault()
            _send(News.BOT_FAULT, str(fault), self._proxy.match_in_play)
            await self.slot_is_closing.wait()  # or the bot could be given another match, and lose that too
            self._proxy.resign()
            self._server.greeted.set()

    async def _face_referee(self) -> None:
        """No match starts until the referee sees this stream, so starting up is on no clock."""
        await self._server.greeted.wait()
        await self._proxy.run(patient=True)

    async def _keep_until_fault(self) -> BotFault:
        job, loop = self._job, asyncio.get_running_loop()
        shown = {"/bot": Path(BUNDLE_FOLDER).resolve(), SOCKET_INSIDE: Path(SOCKET).resolve()}
        # The real token stays out here. A bot could print it, and its owner then play as this version from anywhere.
        login = {"SERVER": f"unix:{SOCKET_INSIDE}", "TOKEN": "hosted", "GAME": job.game, "NAME": job.name}
        environment = {f"SHOWRING_{name}": value for name, value in login.items()}
        sandbox = Sandbox(job.command, shown, environment, self._limits, [*map(Path, job.private)])
        self._clock.read_threads = sandbox.thread_times
        loop.add_reader(sandbox.output, self._read_output, sandbox)
        try:
            while not self._proxy.fault.done():
                await asyncio.wait([self._proxy.fault], timeout=METER_SECONDS)
                self._server.keep_time()
                self._meter(sandbox)
                if monotonic() - self._reported_at > REPORT_SECONDS:
                    self._report_output()
            return self._proxy.fault.result()
        except BotFault as fault:
            return fault
        finally:
            loop.remove_reader(sandbox.output)
            self._note_output(sandbox.kill())
            self._report_output()

    def _meter(self, sandbox: Sandbox) -> None:
        limits, usage = self._limits, sandbox.usage()
        if ending := sandbox.ending():
            raise BotFault(f"it {ending}")
        if usage.memory_bytes > limits.memory_mb << 20:
            raise BotFault(f"it used more than {limits.memory_mb} MiB of memory")
        if usage.scratch_files > limits.scratch_files:
            raise BotFault(f"it made more than {limits.scratch_files:,} scratch files")
        if isinstance(self._server.error, TooMuch):
            raise BotFault(f"it flooded or ignored its stream: {self._server.error}")
        starting, away_since = not self._server.greeted.is_set(), self._server.away_since
        used, self._cpu_seconds = max(0, usage.cpu_seconds - self._cpu_seconds), usage.cpu_seconds
        self._cpu.a_second = 1 if starting or self._proxy.was_asking() else limits.idle_cores
        if not self._cpu.spend(used, monotonic()):
            raise BotFault("it used too much CPU, between its turns or on several cores")
        patience = limits.start_seconds if starting else limits.away_seconds
        if away_since is not None and self._clock.now() - away_since > patience:
            raise BotFault(f"it did not {'connect' if starting else 'reconnect'} within {patience:g} s")

    def _read_output(self, sandbox: Sandbox) -> None:
        printed = sandbox.output.read(1 << 16)
        if not printed:
            asyncio.get_running_loop().remove_reader(sandbox.output)
        self._note_output(printed)
        if not self._printing.spend(len(printed), monotonic()):
            self._proxy.blame(BotFault("it flooded its output"))

    def _note_output(self, printed: bytes) -> None:
        if self._printed_in != self._proxy.latest_match:
            self._report_output()
            self._printed_in = self._proxy.latest_match
        self._unreported = (self._unreported + printed)[-REPORT_BYTES:]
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
