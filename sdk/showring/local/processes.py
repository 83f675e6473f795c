"""Starts a bot's program in its folder, so that neither it nor its children outlive us."""

import asyncio
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, closing
from pathlib import Path
from time import monotonic
from typing import Any, cast

from showring.bots.loading import BadBot
from showring.errors import exit_in_words, printable
from showring.local import parent_watch
from showring.match import NOTE_LENGTH
from showring.protocol.session import Session
from showring.transport.pipes import LineAdapter, Pipes


class Launcher:
    def __init__(self, folder: Path, command: Sequence[str]) -> None:
        #: For messages.
        self.shown = f"`{printable(shlex.join(command))}`"
        self._folder, self._command = folder, [_find(command[0], folder), *command[1:]]
        self._watch = subprocess.Popen(
            [sys.executable, "-I", "-S", parent_watch.__file__],
            stdin=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )

    @asynccontextmanager
    async def running(self, variables: Mapping[str, str] | None = None, *, piped: bool = True) -> AsyncIterator[Pipes]:
        """Unless it is piped, all that it prints goes to our standard error, and so stays out of any JSON."""
        environment = {name: value for name, value in os.environ.items() if not name.startswith("SHOWRING_")}
        try:
            transport, child = await asyncio.get_running_loop().subprocess_exec(
                lambda: _Child(self._watch),
                *self._command,
                cwd=self._folder,
                env={**environment, **(variables or {})},
                stdout=subprocess.PIPE if piped else 2,
                stderr=subprocess.PIPE if piped else None,
                start_new_session=True,  # so that Ctrl-C reaches only us
            )
        except OSError as error:
            advice = "a script needs `chmod +x`, a first line such as #!/bin/sh, and no Windows line ends"
            raise BadBot(f"{self.shown} can't be started: {error.strerror}; {advice}") from error
        with closing(transport):
            try:
                to_child = cast(asyncio.WriteTransport, transport.get_pipe_transport(0))
                yield Pipes(to_child, child.output, child.ending, child.take_notes)
            finally:
                if transport.get_returncode() is None:
                    parent_watch.end_group(transport.get_pid())
                    await child.ending()

    def line_adapter(self, session: Session, *, owns_clock: bool = True, processes: int = 1) -> LineAdapter:
        """It prints the program's mistakes, and raises `BadBot` for one that keeps it from starting."""

        def remark(text: str) -> None:
            print(self.shown, text, file=sys.stderr, flush=True)

        def fault(text: str) -> None:
            if not adapter.greeted.is_set():
                raise BadBot(f"{self.shown} {text}")
            remark(text)

        adapter = LineAdapter(
            session,
            monotonic,
            self.running,
            on_fault=fault,
            on_remark=remark,
            owns_clock=owns_clock,
            processes=processes,
        )
        return adapter

    def close(self) -> None:
        self._watch.communicate()


class _Child(asyncio.SubprocessProtocol):
    """asyncio's own would not see a program end while a child of that program held its pipes."""

    def __init__(self, watch: subprocess.Popen[bytes]) -> None:
        self.output = asyncio.StreamReader()
        self._watch, self._exited = watch, asyncio.Event()
        self._notes = b""

    def connection_made(self, transport: Any) -> None:
        self._transport: asyncio.SubprocessTransport = transport
        self._tell_watch()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 1:
            self.output.feed_data(data)
        else:
            os.write(2, data)
            self._notes = (self._notes + data)[-NOTE_LENGTH:]

    def take_notes(self) -> str:
        notes, self._notes = self._notes, b""
        return notes.decode(errors="replace").rstrip()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == 1:
            self.output.feed_eof()

    def process_exited(self) -> None:
        parent_watch.end_group(self._transport.get_pid())
        self._tell_watch()
        self._exited.set()

    async def ending(self) -> str:
        await self._exited.wait()
        return exit_in_words(self._transport.get_returncode() or 0)

    def _tell_watch(self) -> None:
        assert self._watch.stdin
        self._watch.stdin.write(b"%d\n" % self._transport.get_pid())


def _find(program: str, folder: Path) -> str:
    """As on a host: a file in the folder comes first, and "python" is one that has the SDK."""
    if (folder / program).is_file():
        return str((folder / program).absolute())
    # On Windows, `which` adds the ".exe" that a compiler did.
    named = str((folder / program).absolute()) if "/" in program else program
    if found := sys.executable if program in ("python", "python3") else shutil.which(named):
        return found
    lack = "is not there" if "/" in program else "is not installed"
    raise BadBot(f'{folder} is started with "{printable(program)}", which {lack}')
