"""A Python bot's folder, run as a host runs it: in a process of its own, with that folder as its directory.

The process shares our terminal, so that `breakpoint()` works in it.
"""

import os
import pickle
import signal
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing import get_context, parent_process
from multiprocessing.process import BaseProcess
from pathlib import Path
from random import Random
from threading import Thread
from time import monotonic
from typing import Generic, TypeVar

import msgspec

from showring.bot import Bot, MatchFacts, Turn, view_json_of
from showring.bots.faults import CrashedElsewhere, answer_of, authors_traceback, say_goodbye
from showring.bots.loading import BadBot, load_bot, with_parameters
from showring.errors import ShowringError, exit_in_words
from showring.games import Outcome
from showring.games.history import Seen
from showring.local.arena import OutOfTime, Proxy, Resigned, Startable

#: How long past its deadline an answer is waited for. It is then judged by the time that it really took.
LATE_SECONDS = 1
#: For `on_match_end`, and for the process to end by itself.
PARTING_SECONDS = 10

Heard = TypeVar("Heard")


class _Ask(msgspec.Struct, array_like=True, tag=True):
    seat: int
    #: Its `MatchFacts` and the seed of its chance, pickled, if the process has no bot in this seat yet.
    start: bytes | None
    view: str
    legal_actions: list[str]
    seconds: float
    seen: list[Seen]


class _End(msgspec.Struct, array_like=True, tag=True):
    seat: int
    outcome: Outcome | None


class _Answer(msgspec.Struct, array_like=True):
    #: The action, or else what went wrong.
    text: str = ""
    failed: bool = False
    note: str = ""
    ms: int = 0


class _Channel(Generic[Heard]):
    """One end of a pair of sockets. A `multiprocessing.Pipe` would cost more than a quick bot's whole move."""

    def __init__(self, end: socket.socket, decoder: msgspec.msgpack.Decoder[Heard]) -> None:
        self.end, self._decode, self._unread = end, decoder.decode, b""

    def send(self, message: object) -> None:
        packed = msgspec.msgpack.encode(message)
        self.end.sendall(len(packed).to_bytes(4) + packed)

    def receive(self) -> Heard:
        while len(self._unread) < (size := 4 + int.from_bytes(self._unread[:4])):
            if not (more := self.end.recv(1 << 16)):
                raise EOFError
            self._unread += more
        packed, self._unread = self._unread[4:size], self._unread[size:]
        return self._decode(packed)


class OwnProcess(Startable):
    """It plays match after match. One that dies or never answers is replaced."""

    def __init__(self, folder: Path, parameters: Mapping[str, str]) -> None:
        self._folder, self._parameters = folder.resolve(), parameters
        self._running: tuple[BaseProcess, _Channel[_Answer | None]] | None = None
        self._has_greeted = False
        #: By seat in play, how much of its history the process has.
        self.told: dict[int, int] = {}

    def __call__(self) -> Proxy:
        return _Seat(self)

    def launch(self) -> None:
        """`start` then waits for it, so several can load side by side."""
        ours, theirs = socket.socketpair()
        process = get_context("spawn").Process(target=_serve, args=(theirs, self._folder, self._parameters))
        with theirs:
            process.start()
        self._running = process, _Channel(ours, msgspec.msgpack.Decoder(_Answer | None))
        self._has_greeted = False

    def start(self) -> None:
        if not self._running:
            self.launch()
        if not self._has_greeted:
            self._has_greeted = True
            self._hear_greeting()

    def _hear_greeting(self) -> None:
        try:
            greeting = self._hear(None)
        except Resigned as error:
            raise BadBot(f"{error} as it was imported") from error
        if greeting.failed:
            self.close()
            raise BadBot(greeting.text)

    def exchange(self, message: _Ask | _End, seconds: float) -> _Answer:
        assert self._running
        with suppress(OSError):  # `_hear` says how it ended
            self._running[1].send(message)
        return self._hear(seconds)

    def close(self, patience: float = LATE_SECONDS) -> int:
        """Return its exit status."""
        if not self._running:
            return 0
        (process, channel), self._running, self.told = self._running, None, {}
        channel.end.close()
        process.join(patience)
        process.kill()
        process.join()
        return process.exitcode or 0

    def _hear(self, seconds: float | None) -> _Answer:
        assert self._running
        channel = self._running[1]
        try:
            channel.end.settimeout(seconds)
            heard = channel.receive()
        except TimeoutError:
            self.close(patience=0)
            raise OutOfTime from None
        except (EOFError, OSError) as error:
            raise Resigned(f"{self._folder.name} {exit_in_words(self.close(PARTING_SECONDS))}") from error
        return heard or self._hear(None)  # None comes from a breakpoint, which is waited for however long it takes


class _Seat(Proxy):
    def __init__(self, process: OwnProcess) -> None:
        self._process = process

    def on_match_start(self, match: MatchFacts) -> None:
        self._facts = match

    def act(self, turn: Turn) -> str:
        process, seconds = self._process, turn.time_left
        process.start()
        told, process.told[turn.seat] = process.told.get(turn.seat), len(turn.history)
        start = pickle.dumps((self._facts, self.random_seed)) if told is None else None
        ask = _Ask(turn.seat, start, view_json_of(turn), turn.legal_actions, seconds, turn.history[told:])
        answer = process.exchange(ask, seconds + LATE_SECONDS)
        turn.noted, self.thought_ms = answer.note, answer.ms
        if answer.failed:
            raise CrashedElsewhere(answer.text)
        return answer.text

    def hear_refusal(self, seat: int, reason: str) -> None:
        """A Python bot is only asked again."""

    def on_match_end(self, outcome: Outcome | None) -> None:
        if self._process.told.pop(self._facts.seat, None) is not None:
            with suppress(OutOfTime, Resigned):
                self._process.exchange(_End(self._facts.seat, outcome), PARTING_SECONDS)


class _Guest:
    """The bots inside the process, by seat."""

    def __init__(self, bot_class: type[Bot]) -> None:
        self._bot_class = bot_class
        self._bots: dict[int, Bot] = {}
        self._seats: dict[int, tuple[MatchFacts, Random, list[Seen]]] = {}

    def answer(self, ask: _Ask) -> _Answer:
        if ask.start:
            facts, seed = pickle.loads(ask.start)
            self._seats[ask.seat] = facts, Random(seed), []
        facts, random, history = self._seats[ask.seat]
        history += ask.seen
        turn, asked = Turn(facts.game, ask.seat, ask.view, ask.legal_actions, ask.seconds, random, history), monotonic()
        try:
            if ask.start:
                self._bots[ask.seat] = self._bot_class()
                self._bots[ask.seat].on_match_start(facts)
            text, failed = answer_of(self._bots[ask.seat], turn), False
        except (Exception, SystemExit) as error:
            text, failed = authors_traceback(error), True
        return _Answer(text, failed, turn.noted, int((monotonic() - asked) * 1000))

    def end(self, seat: int, outcome: Outcome | None) -> None:
        if seat in self._bots:
            say_goodbye(self._bots.pop(seat), outcome)


def _serve(end: socket.socket, folder: Path, parameters: Mapping[str, str]) -> None:
    channel = _Channel(end, msgspec.msgpack.Decoder(_Ask | _End))

    def pause() -> None:
        import pdb

        channel.send(None)
        sys.stdin = os.fdopen(0, closefd=False)  # which multiprocessing took away
        pdb.Pdb().set_trace(sys._getframe(1))

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(0)

    Thread(target=leave_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if "PYTHONBREAKPOINT" not in os.environ:
        sys.breakpointhook = pause
    os.chdir(folder)
    try:
        guest = _Guest(with_parameters(load_bot(str(folder)), parameters))
    except ShowringError as error:
        channel.send(_Answer(str(error), failed=True))
        return
    reply = _Answer()
    with suppress(EOFError, OSError):
        while True:
            sys.stdout.flush()
            channel.send(reply)
            message, reply = channel.receive(), _Answer()
            if isinstance(message, _Ask):
                reply = guest.answer(message)
            else:
                guest.end(message.seat, message.outcome)
