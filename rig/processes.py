"""A program that is started, signalled and stopped together with its children."""

import os
import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

import psutil

from rig.waiting import wait_for

STOP_SECONDS = 30


class Missing(Exception):
    """A program isn't installed. The message names the package that has it."""


def find_program(name: str, package: str, *folders: Path) -> str:
    search = os.pathsep.join([*map(str, folders), os.environ.get("PATH", ""), "/usr/sbin"])
    if found := shutil.which(name, path=search):
        return found
    raise Missing(f"{name} is missing: apt-get install {package}")


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Process:
    stop_signal = signal.SIGTERM
    start_seconds = 120

    def __init__(
        self,
        command: Sequence[object],
        log: Path,
        environment: Mapping[str, str] | None = None,
        user: str | None = None,
    ) -> None:
        self.command, self.log_file = [str(part) for part in command], log
        self._environment, self._user = environment, user
        self._popen: subprocess.Popen[bytes] | None = None
        self._stopping: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def pid(self) -> int:
        assert self._popen
        return self._popen.pid

    @property
    def is_running(self) -> bool:
        return self._popen is not None and self._popen.poll() is None

    @property
    def log(self) -> str:
        return self.log_file.read_text(errors="replace")

    def launch(self) -> None:
        with self.log_file.open("ab") as log:
            self._popen = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.log_file.parent,
                env=self._environment,
                user=self._user,
                process_group=0,
            )

    def start(self) -> Self:
        """Launch it, and wait until it is ready."""
        self.launch()
        return self.wait_until_ready()

    def wait_until_ready(self) -> Self:
        def ready() -> bool:
            if not self.is_running:
                raise RuntimeError(f"{self.command[0]} ended as it started:\n{self.log[-3000:]}")
            return self.is_ready()

        wait_for(ready, f"{' '.join(self.command)} to start", self.start_seconds)
        return self

    def is_ready(self) -> bool:
        return True

    def family(self) -> list[psutil.Process]:
        """It and all its descendants."""
        with suppress(psutil.NoSuchProcess):
            if self.is_running:
                parent = psutil.Process(self.pid)
                return [parent, *parent.children(recursive=True)]
        return []

    def signal_family(self, number: signal.Signals) -> None:
        for member in self.family():
            with suppress(psutil.NoSuchProcess):
                member.send_signal(number)

    def freeze(self) -> None:
        self.signal_family(signal.SIGSTOP)

    def thaw(self) -> None:
        self.signal_family(signal.SIGCONT)

    def kill(self) -> None:
        """`kill -9`, children too."""
        self.freeze()  # so that none of them starts another meanwhile
        family = self.family()
        self.signal_family(signal.SIGKILL)
        if self._popen:
            self._popen.wait()
        wait_for(lambda: not any(map(is_alive, family)), "killed processes to end")

    def send_stop(self, number: signal.Signals | None = None) -> None:
        """Signal it alone, once: to some programs a second signal means "at once"."""
        if self._popen and self._popen is not self._stopping:
            self.thaw()
            self._popen.send_signal(number or self.stop_signal)
            self._stopping = self._popen

    def stop(self, number: signal.Signals | None = None) -> int:
        """Return its exit status."""
        assert self._popen
        self.send_stop(number)
        try:
            return self._popen.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.kill()
            raise


def start_together(stack: ExitStack, *processes: Process) -> None:
    """Start processes side by side, and stop them side by side when the stack closes."""
    for process in processes:
        process.launch()
        stack.push(process)
    for process in processes:
        stack.callback(process.send_stop)
        process.wait_until_ready()
