"""Carries a Play session over the standard input and output of a program that speaks the line protocol."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

from showring.errors import printable
from showring.games.history import Seen
from showring.protocol import lines
from showring.protocol.errors import StreamError
from showring.protocol.limits import START_SECONDS
from showring.protocol.messages import add_seen
from showring.protocol.session import Session
from showring.v1 import play_pb2 as pb

LOOK_SECONDS = 0.1
#: An author who has forgotten `ready` is told so after this long, well before the limit.
REMINDER_SECONDS = 3


class Pipes(NamedTuple):
    """A running program."""

    input: asyncio.WriteTransport
    output: asyncio.StreamReader
    #: Waits for it to end, and says how it did, as in "exited with status 1".
    ending: Callable[[], Awaitable[str]]
    #: What it has written to standard error since this was last called, unless that is kept elsewhere.
    take_notes: Callable[[], str] = str


#: Starts the program, and ends it as the block does.
Launch = Callable[[], AbstractAsyncContextManager[Pipes]]


@dataclass(eq=False)
class _Process:
    began_at: float
    talk: lines.Conversation = field(default_factory=lines.Conversation)
    task: asyncio.Task[None] | None = None
    pipes: Pipes | None = None
    seat: "_Seat | None" = None
    #: From an `end` until its next answer, it may be on its way out.
    may_exit: bool = False
    #: Whether its present silence has been remarked on.
    reminded: bool = False


@dataclass(eq=False)
class _Seat:
    started: pb.MatchStarted
    #: None once it has failed.
    process: _Process | None = None
    turn: pb.Turn | None = None
    history: list[Seen] = field(default_factory=list)
    #: How much of the history its process has been given.
    told: int = 0


class LineAdapter:
    """A process plays one seat at a time, so there are as many as there are seats in play.

    What it tells `on_fault` and `on_remark` lacks a subject, as in "exited with status 1".
    """

    def __init__(
        self,
        session: Session,
        now: Callable[[], float],
        launch: Launch,
        *,
        on_fault: Callable[[str], None],
        on_remark: Callable[[str], None],
        owns_clock: bool = True,
        processes: int = 1,
        start_seconds: float = START_SECONDS,
    ) -> None:
        """`processes` are started ahead. Unless it `owns_clock`, a turn's time runs while a further one starts."""
        #: Set when the first processes have all said `ready`.
        self.greeted = asyncio.Event()
        self._session, self._now, self._launch = session, now, launch
        self._on_fault, self._on_remark = on_fault, on_remark
        self._owns_clock, self._wanted, self._start_seconds = owns_clock, processes, start_seconds
        self._has_spare = False
        self._tasks = asyncio.TaskGroup()
        #: Those that have waited longest for a seat come first.
        self._processes: list[_Process] = []
        self._seats: dict[tuple[int, int], _Seat] = {}

    @property
    def is_starting(self) -> bool:
        return not all(process.talk.is_ready for process in self._processes)

    async def run(self) -> NoReturn:
        """Until cancelled, or until `launch` or `on_fault` raises. Either ends every process."""
        has_output = asyncio.Event()
        self._session.on_output = has_output.set
        try:
            async with self._tasks:
                self._start_ahead()
                self._tasks.create_task(self._keep_time())
                while True:
                    has_output.clear()
                    self._pass_on_all()
                    await has_output.wait()
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def hang_up(self) -> None:
        """Close the input of each process that has played, and wait for it to end. No other is started."""
        self._wanted = 0
        self._pass_on_all()
        parting = [process for process in self._processes if process.may_exit and not process.seat]
        for process in parting:
            if process.pipes and process.task:
                process.pipes.input.close()
                await asyncio.wait([process.task])

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            self._session.keep_time(now := self._now())
            for process in list(self._processes):
                talk, waited = process.talk, now - process.began_at
                if talk.is_ready:
                    if talk.unanswered and not self._session.is_open(talk.unanswered[0]):
                        self._remind(process, "gave no answer in time")
                elif waited > self._start_seconds:
                    self._fail(process, f"did not print `ready` within {self._start_seconds:g} s; {talk.why_silent()}")
                elif waited > REMINDER_SECONDS:
                    self._remind(process, "has not printed `ready` yet")

    def _pass_on_all(self) -> None:
        while message := self._session.take_output(self._now()):
            for event in pb.RefereeMessage.FromString(message).events:
                self._pass_on(event)

    def _pass_on(self, event: pb.RefereeEvent) -> None:
        match event.WhichOneof("event"):
            case "turn" if seat := self._seats.get((event.turn.match_id, event.turn.seat)):
                seat.turn = event.turn
                add_seen(seat.history, event.turn)
                self._ask(seat)
            case "match_started" if (
                key := (event.match_started.match_id, event.match_started.seat)
            ) not in self._seats:
                for forgotten in [other for other in self._seats if not self._session.knows(*other)]:
                    self._get_up(forgotten, b"")
                self._seats[key] = _Seat(event.match_started)
                self._sit_down(self._seats[key])
            case "match_ended" if (key := (event.match_ended.match_id, event.match_ended.seat)) in self._seats:
                self._get_up(key, lines.end_line(event.match_ended))

    def _sit_down(self, seat: _Seat) -> None:
        process = next((process for process in self._processes if not process.seat), None) or self._start()
        process.seat, seat.process, seat.told = seat, process, 0
        if process.talk.is_ready:
            self._write(process, lines.start_line(seat.started))

    def _ask(self, seat: _Seat) -> None:
        turn, process, now = seat.turn, seat.process, self._now()
        if not (turn and self._session.is_open(turn)):
            return
        if not process:
            self._send(pb.BotEvent(resignation=pb.Resignation(match_id=turn.match_id, seat=turn.seat, turn=turn.turn)))
        elif process.talk.is_ready:
            self._session.release_clock(turn, now)
            news, seat.told = lines.seen_lines(seat.history[seat.told :]), len(seat.history)
            self._write(process, news + process.talk.ask(turn, self._session.time_left_ms(turn, now)))
        elif self._owns_clock:
            self._session.hold_clock(turn)

    def _get_up(self, key: tuple[int, int], farewell: bytes) -> None:
        if process := self._seats.pop(key).process:
            process.seat = None
            if process.talk.unanswered:  # it may think for ever, or answer in the next match
                self._remind(process, "gave no answer in time")
                self._stop(process)
            elif process.talk.is_ready:
                process.may_exit = True
                self._write(process, farewell)
                self._processes.sort(key=lambda other: other is process)
        self._start_ahead()

    def _start_ahead(self) -> None:
        while len(self._processes) < self._wanted + self._has_spare:
            self._start()

    def _start(self) -> _Process:
        self._processes.append(process := _Process(self._now()))
        process.task = self._tasks.create_task(self._attend(process))
        return process

    async def _attend(self, process: _Process) -> None:
        async with self._launch() as pipes:
            process.pipes = pipes
            try:
                while printed := await pipes.output.read(1 << 16):
                    self._hear(process, printed, pipes.take_notes)
            except StreamError as mistake:
                self._fail(process, str(mistake))
            else:
                self._note_exit(process, await pipes.ending())

    def _hear(self, process: _Process, printed: bytes, take_notes: Callable[[], str]) -> None:
        was_ready = process.talk.is_ready
        for turn, action in process.talk.hear(printed):
            process.may_exit = process.reminded = False
            if action not in turn.legal_actions:
                self._on_remark(f'answered "{printable(action)}", which is no `action`; {lines.NOTES_GO_ELSEWHERE}')
            move = pb.Move(match_id=turn.match_id, seat=turn.seat, turn=turn.turn, action=action, note=take_notes())
            self._send(pb.BotEvent(move=move))
        if process.talk.is_ready and not was_ready:
            process.reminded = False
            if not self.is_starting:
                self.greeted.set()
            if seat := process.seat:
                self._write(process, lines.start_line(seat.started))
                self._ask(seat)

    def _note_exit(self, process: _Process, ending: str) -> None:
        if not process.may_exit:
            self._fail(process, ending if process.talk.is_ready else f"{ending} before it printed `ready`")
            return
        self._stop(process)
        self._has_spare = not self._owns_clock  # so that the next match need not wait for a start
        if seat := process.seat:  # it was given another match as it left
            self._sit_down(seat)
            self._ask(seat)
        self._start_ahead()

    def _fail(self, process: _Process, reason: str) -> None:
        self._stop(process)
        self._on_fault(reason)
        if seat := process.seat:
            seat.process = None
            self._ask(seat)

    def _stop(self, process: _Process) -> None:
        self._processes.remove(process)
        if process.task and process.task is not asyncio.current_task():
            process.task.cancel()

    def _remind(self, process: _Process, silence: str) -> None:
        if not process.reminded:
            process.reminded = True
            self._on_remark(f"{silence}; {process.talk.why_silent()}")

    def _send(self, event: pb.BotEvent) -> None:
        self._session.receive(pb.BotMessage(events=[event]), self._now())

    @staticmethod
    def _write(process: _Process, text: bytes) -> None:
        if process.pipes and not process.pipes.input.is_closing():
            process.pipes.input.write(text)
