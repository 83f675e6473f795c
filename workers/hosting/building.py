"""Runs a bundle's `build` in the sandbox, and takes out the files that it leaves."""

import os
import re
import selectors
import threading
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile
from time import monotonic
from typing import IO

from msgspec.structs import replace

from showring.bundle import archives
from showring.bundle.last_build import is_binary
from showring.bundle.limits import ACCEPTED, BadBundle, BundleLimits
from showring.errors import printable
from workers.hosting.bot_clock import BotClock
from workers.hosting.limits import BotFault, Limits
from workers.hosting.meter import Meter
from workers.hosting.sandbox import Sandbox

#: Often, since a compiler's short-lived processes take their waits for a core with them when they end.
METER_SECONDS = 0.05
#: Each for the folder and for /tmp.
SCRATCH_MB, SCRATCH_FILES, OPEN_FILES = 256, 20_000, 1_024
LINES_KEPT, LINE_LENGTH = 35, 300
_SCRIPT = """
find /source -mindepth 1 -maxdepth 1 -exec cp -R --preserve=timestamps -t . {} + &&
sh -c "$1" >&2 </dev/null &&
find . -xtype l -delete &&
exec tar --create --file - --dereference --hard-dereference .
"""
_ERROR = re.compile(r"\berror\b[:\[ ]|:\d+:\d+: (?!warning|note)")


class Interrupted(Exception):
    """The host is stopping. Another start will build the version."""


class Build:
    def __init__(self, limits: Limits, bundle_limits: BundleLimits, private: Sequence[Path]) -> None:
        scratch = {"scratch_mb": SCRATCH_MB, "scratch_files": SCRATCH_FILES, "open_files": OPEN_FILES}
        self._limits = replace(limits, memory_mb=limits.build_memory_mb, **scratch)
        self._bundle_limits, self._private = bundle_limits, private
        self._printed = bytearray()

    @property
    def output(self) -> str:
        """What it printed from just before its first error, or else its last lines."""
        lines = self._printed.decode(errors="replace").splitlines()
        first_error = next((place for place, line in enumerate(lines) if _ERROR.search(line[:LINE_LENGTH])), len(lines))
        start = max(0, min(first_error - 3, len(lines) - LINES_KEPT))
        kept = [line[:LINE_LENGTH] for line in lines[start : start + LINES_KEPT]]
        if left_out := len(lines) - len(kept):
            kept.insert(0, f"[{left_out:,} other lines left out]")
        return "\n".join(kept)

    def run(self, line: str, source: Path, stopping: threading.Event) -> bytes:
        """The folder as the build leaves it, zipped. Raises `BotFault` with the verdict if it fails."""
        for path in source.rglob("*"):  # or make would take what its author compiled for fresh
            os.utime(path, (1e9, 1e9 - (path.is_file() and is_binary(path))))
        command = ["sh", "-c", _SCRIPT, "build", line]
        sandbox = Sandbox(command, {"/source": source}, {}, self._limits, self._private, piped=True, writable=True)
        with TemporaryFile(dir=source.parent) as tar:
            try:
                self._attend(sandbox, tar, stopping)
            except BotFault as fault:
                raise BotFault(f"its build failed: {fault}") from fault
            finally:
                self._printed += sandbox.kill()
            try:
                return archives.zip_up(archives.read_tar(tar, self._bundle_limits), ACCEPTED)
            except BadBundle as error:
                raise BotFault(f"what its build left can't be hosted: {error}") from error

    def _attend(self, sandbox: Sandbox, tar: IO[bytes], stopping: threading.Event) -> None:
        limits, meter, clock = self._limits, Meter(self._limits), BotClock(monotonic)
        clock.read_threads = meter.thread_times
        began, cpu_seconds = clock.now(), 0.0
        with meter.watching(sandbox), selectors.DefaultSelector() as pipes:
            pipes.register(sandbox.output, selectors.EVENT_READ, self._printed.extend)
            pipes.register(sandbox.pipes[1] or -1, selectors.EVENT_READ, tar.write)
            while pipes.get_map() or not sandbox.ending():
                _copy_for(METER_SECONDS, pipes)
                cpu_seconds += meter.read()
                if stopping.is_set():
                    raise Interrupted
                if max(cpu_seconds, clock.now() - began) > limits.build_seconds:
                    raise BotFault(f"it took more than {limits.build_seconds:g} s")
                if len(self._printed) > limits.spare_output_bytes:
                    raise BotFault(f"it printed more than {limits.spare_output_bytes >> 20} MiB")
                if tar.tell() > 2 * SCRATCH_MB << 20:
                    raise BotFault(f"with its links followed, it left more than {2 * SCRATCH_MB} MiB")
        if (ending := sandbox.ending()) != "exited with status 0":
            lines = [line for line in self.output.splitlines() if line.strip()]
            cause = next((line for line in lines if _ERROR.search(line)), lines[-1] if lines else f"it {ending}")
            raise BotFault(printable(cause.strip(), LINE_LENGTH))


def _copy_for(seconds: float, pipes: selectors.BaseSelector) -> None:
    """Hand what comes from each pipe to the function that it was registered with."""
    until = monotonic() + seconds
    while (left := until - monotonic()) > 0:
        for key, _ in pipes.select(left):
            if chunk := os.read(key.fd, 1 << 16):
                key.data(chunk)
            else:
                pipes.unregister(key.fileobj)
