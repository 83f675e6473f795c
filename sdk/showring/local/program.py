"""A program, as a maker of bots for the arena."""

import asyncio
import secrets
from abc import abstractmethod
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from time import monotonic
from typing import Any

from showring.bot import MatchFacts, Turn, view_json_of
from showring.bots.loading import BadBot
from showring.games import Game, Outcome
from showring.local.arena import OutOfTime, Proxy, Resigned, Startable
from showring.local.processes import Launcher
from showring.match import Clock
from showring.protocol.limits import START_SECONDS
from showring.protocol.lines import USE_RUN
from showring.protocol.messages import encode, outcome_message, setup_message
from showring.protocol.session import Question, Report, Session, Timing, Verdict
from showring.transport.pipes import LineAdapter
from showring.v1 import play_pb2 as pb

NAME = "local"
LOOK_SECONDS = 0.02
#: With no clock, an answer is waited for this much longer than the turn says.
UNTIMED_MS = 1 << 40
#: How long a program has, as the command ends, to act on the last result.
PARTING_SECONDS = 1


class Program(Startable):
    """It is started once, and plays match after match. If it dies, it is started again for the next.

    Its session lives on a thread of its own, so that it is attended to while other bots think.
    """

    #: What a resignation means.
    resignation = "the bot resigned"

    def __init__(self, launcher: Launcher, game: Game, clock: Clock | None) -> None:
        self.setup = setup_message(game.slug, game.seats, game.options, clock or Clock())
        self._launcher, self._latest_id = launcher, 0
        self._seats_given: set[int] = set()
        #: With None for the end of `_carry`.
        self._reports: SimpleQueue[Report | None] = SimpleQueue()
        self._session = Session(self._reports.put, Timing(late_ms=0 if clock else UNTIMED_MS), monotonic())
        self._session.welcome(pb.Welcome(bot=f"{NAME}/{NAME}", version=1, rules_version=game.rules_version))
        self._carrying: asyncio.Task[str] | None = None
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, name="play", daemon=True)
        self._thread.start()

    def __call__(self) -> Proxy:
        return _Seat(self)

    def id_for(self, match: MatchFacts) -> int:
        """The match's own id, unless the program has played under it, when a late answer could be taken for new."""
        if match.id > self._latest_id or match.seat in self._seats_given:
            self._latest_id, self._seats_given = max(match.id, self._latest_id + 1), set()
        self._seats_given.add(match.seat)
        return self._latest_id

    def start(self) -> None:
        if not self._carrying or self._carrying.done():
            self._on_loop(self._start()).result()

    def ask(self, question: Question) -> Report:
        assert self._carrying
        self._loop.call_soon_threadsafe(self._session.ask, question, monotonic())
        while not self._carrying.done():
            report = self._reports.get()
            if report and (report.match_id, report.seat, report.turn) == (
                question.match_id,
                question.seat,
                question.turn,
            ):
                return report
        self._loop.call_soon_threadsafe(self._session.forget, question.match_id, question.seat)
        raise Resigned(self._carrying.exception() or f"{self._launcher.shown} {self._carrying.result()}")

    def tell(self, event: bytes) -> None:
        self._loop.call_soon_threadsafe(self._session.tell, event)

    def end_match(self, ended: pb.MatchEnded) -> None:
        self._loop.call_soon_threadsafe(self._session.forget, ended.match_id, ended.seat)
        self.tell(encode(match_ended=ended))

    def close(self) -> None:
        self._on_loop(self._stop()).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @abstractmethod
    async def _carry(self, greeted: asyncio.Event) -> str:
        """Run the program and carry its session. Return how it ended, or raise `BadBot` if it never greeted us."""

    async def _start(self) -> None:
        greeted = asyncio.Event()
        self._carrying, greeting = asyncio.create_task(self._carry(greeted)), asyncio.create_task(greeted.wait())
        self._carrying.add_done_callback(lambda _: self._reports.put(None))
        await asyncio.wait([self._carrying, greeting], return_when=asyncio.FIRST_COMPLETED)
        greeting.cancel()
        if self._carrying.done():
            self._carrying.result()

    async def _stop(self) -> None:
        if self._carrying:
            self._carrying.cancel()
            await asyncio.wait([self._carrying])

    def _on_loop(self, work: Coroutine[Any, Any, None]) -> Future[None]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)


class LineProgram(Program):
    """One that speaks the line protocol."""

    resignation = "the bot failed, and forfeits"
    _adapter: LineAdapter | None = None

    async def _carry(self, greeted: asyncio.Event) -> str:
        self._adapter = self._launcher.line_adapter(self._session)
        self._adapter.greeted = greeted
        await self._adapter.run()

    async def _stop(self) -> None:
        if self._adapter:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._adapter.hang_up(), PARTING_SECONDS)
        await super()._stop()


class GrpcProgram(Program):
    """One that opens the Play stream itself."""

    async def _carry(self, greeted: asyncio.Event) -> str:
        from showring.transport.play_server import PlayServer  # gRPC is slow to import

        shown, token = self._launcher.shown, secrets.token_hex(16)  # which keeps the machine's other users out
        server, deadline = PlayServer(self._session, monotonic, token), monotonic() + START_SECONDS
        server.greeted = greeted
        async with server.listening("127.0.0.1:0") as port:
            login = {"SERVER": f"127.0.0.1:{port}", "TOKEN": token, "GAME": self.setup.game, "NAME": NAME}
            variables = {f"SHOWRING_{name}": value for name, value in login.items()}
            async with self._launcher.running(variables, piped=False) as program:
                ending = asyncio.ensure_future(program.ending())
                while not (await asyncio.wait([ending], timeout=LOOK_SECONDS))[0]:
                    server.keep_time()
                    if not greeted.is_set() and monotonic() > deadline:
                        raise BadBot(f"{shown} did not connect to SHOWRING_SERVER within {START_SECONDS} s; {USE_RUN}")
        if not greeted.is_set():
            raise BadBot(f"{shown} {ending.result()} before it connected; {USE_RUN}")
        return ending.result()


class _Seat(Proxy):
    def __init__(self, program: Program) -> None:
        self._program, self._turn = program, 0

    def on_match_start(self, match: MatchFacts) -> None:
        self._match_id, self._seat = self._program.id_for(match), match.seat
        started = pb.MatchStarted(
            match_id=self._match_id,
            seat=match.seat,
            setup=self._program.setup,
            players=match.players,
            random_seed=self.random_seed,
        )
        self._started = encode(match_started=started)

    def act(self, turn: Turn) -> str:
        self._turn += 1
        match_id, seat, number, time_left_ms = self._match_id, turn.seat, self._turn, int(turn.time_left * 1000)
        asked = pb.Turn(match_id=match_id, seat=seat, turn=number, time_left_ms=time_left_ms)
        asked.view_json = view_json_of(turn)
        asked.legal_actions.extend(turn.legal_actions)
        events = self._started, encode(turn=asked)
        report = self._program.ask(Question(match_id, seat, number, time_left_ms, *events, tuple(turn.history)))
        turn.noted = report.note
        if report.verdict is Verdict.RESIGNED:
            raise Resigned(self._program.resignation)
        if report.verdict is Verdict.TIMED_OUT:
            raise OutOfTime
        self.thought_ms = report.ms
        return report.action

    def hear_refusal(self, seat: int, reason: str) -> None:
        refusal = pb.Refusal(
            code=pb.Refusal.ILLEGAL_ACTION, reason=reason, match_id=self._match_id, seat=seat, turn=self._turn
        )
        self._program.tell(encode(refusal=refusal))

    def on_match_end(self, outcome: Outcome | None) -> None:
        self._program.end_match(
            pb.MatchEnded(match_id=self._match_id, seat=self._seat, outcome=outcome_message(outcome))
        )
