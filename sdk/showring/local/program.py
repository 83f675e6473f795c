"""A program, as a maker of bots for the arena."""

import asyncio
import json
import os
import secrets
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import astuple
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread

from showring.bot import Turn
from showring.bots.loading import BadBot
from showring.errors import printable
from showring.games import Game, Outcome
from showring.local import parent_watch
from showring.local.arena import OutOfTime, Proxy, Resigned, Startable
from showring.match import Clock
from showring.protocol.messages import encode, outcome_message
from showring.protocol.session import Question, Report, Session, Timing, Verdict
from showring.transport.play_server import PlayServer
from showring.v1 import games_pb2
from showring.v1 import play_pb2 as pb

NAME = "local"
START_SECONDS = 60
LOOK_SECONDS = 0.02
#: With no clock, an answer is waited for this much longer than the turn says.
UNTIMED_MS = 1 << 40


class Program(Startable):
    """It is started once, and plays match after match. If it dies, it is started again for the next.

    Its session lives on a thread of its own, so that it has heartbeats while other bots think.
    """

    def __init__(self, folder: Path, command: Sequence[str], game: Game, clock: Clock | None) -> None:
        self.setup = games_pb2.Setup(game=game.slug, seats=game.seats, options_json=json.dumps(game.options))
        self.setup.clock.move_ms, self.setup.clock.bank_ms = astuple(clock or Clock())
        self._folder, self._shown = folder, printable(shlex.join(command))
        self._command = [_find(command[0], folder), *command[1:]]
        self._match_ids = count(1)
        self._process: subprocess.Popen[bytes] | None = None
        self._reports: SimpleQueue[Report] = SimpleQueue()
        self._session = Session(self._reports.put, Timing(late_ms=0 if clock else UNTIMED_MS), time.monotonic())
        self._session.welcome(pb.Welcome(bot=f"{NAME}/{NAME}", version=1, rules_version=game.rules_version))
        #: Keeps the machine's other users out.
        self._token = secrets.token_hex(16)
        self._server = PlayServer(self._session, time.monotonic, self._token)
        self._port: Future[int] = Future()
        self._loop, self._closing = asyncio.new_event_loop(), False
        self._thread = Thread(target=self._loop.run_until_complete, args=(self._serve(),), name="play", daemon=True)
        self._thread.start()

    def __call__(self) -> Proxy:
        return _Seat(self, next(self._match_ids))

    def start(self) -> None:
        if self._process and not self._ending():
            return
        self._stop()
        login = {
            "SERVER": f"127.0.0.1:{self._port.result()}",
            "TOKEN": self._token,
            "GAME": self.setup.game,
            "NAME": NAME,
        }
        environment = {name: value for name, value in os.environ.items() if not name.startswith("SHOWRING_")}
        deadline = time.monotonic() + START_SECONDS
        self._server.greeted.clear()
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", parent_watch.__file__, *self._command],
            cwd=self._folder,
            env=environment | {f"SHOWRING_{name}": value for name, value in login.items()},
            stdin=subprocess.PIPE,
            start_new_session=True,  # so that Ctrl-C reaches only us
        )
        while not self._server.greeted.is_set():
            if ending := self._ending():
                raise BadBot(f"{ending} before it connected")
            if time.monotonic() > deadline:
                raise BadBot(f"`{self._shown}` did not connect to SHOWRING_SERVER within {START_SECONDS} s")
            time.sleep(LOOK_SECONDS)

    def ask(self, question: Question) -> Report:
        self._loop.call_soon_threadsafe(self._session.ask, question, time.monotonic())
        while not (ending := self._ending()):
            with suppress(Empty):
                report = self._reports.get(timeout=LOOK_SECONDS)
                if (report.match_id, report.turn) == (question.match_id, question.turn):
                    return report
        self._loop.call_soon_threadsafe(self._session.forget, question.match_id, question.seat)
        raise Resigned(ending)

    def tell(self, event: bytes) -> None:
        self._loop.call_soon_threadsafe(self._session.tell, event)

    def end_match(self, ended: pb.MatchEnded) -> None:
        self._loop.call_soon_threadsafe(self._session.forget, ended.match_id, ended.seat)
        self.tell(encode(match_ended=ended))

    def close(self) -> None:
        self._stop()
        self._closing = True
        self._thread.join()

    async def _serve(self) -> None:
        async with self._server.listening("127.0.0.1:0") as port:
            self._port.set_result(port)
            while not self._closing:
                await asyncio.sleep(LOOK_SECONDS)
                self._server.keep_time()

    def _ending(self) -> str | None:
        """How it ended, if it has."""
        status = self._process.poll() if self._process else None
        return None if status is None else f"`{self._shown}` exited with status {status}"

    def _stop(self) -> None:
        if self._process:
            self._process.communicate()


class _Seat(Proxy):
    def __init__(self, program: Program, match_id: int) -> None:
        self._program, self._match_id = program, match_id
        self._turn = 0

    def act(self, turn: Turn) -> str:
        self._turn += 1
        match_id, seat, number, time_left_ms = self._match_id, turn.seat, self._turn, int(turn.time_left * 1000)
        players = [f"{NAME}/seat{other}" for other in range(turn.game.seats)]
        started = pb.MatchStarted(match_id=match_id, seat=seat, setup=self._program.setup, players=players)
        asked = pb.Turn(match_id=match_id, seat=seat, turn=number, time_left_ms=time_left_ms)
        asked.view_json = json.dumps(turn.view)
        asked.legal_actions.extend(turn.legal_actions)
        events = encode(match_started=started), encode(turn=asked)
        report = self._program.ask(Question(match_id, seat, number, time_left_ms, *events))
        if report.verdict is Verdict.RESIGNED:
            raise Resigned("the bot resigned")
        if report.verdict is Verdict.TIMED_OUT:
            raise OutOfTime
        return report.action

    def hear_refusal(self, seat: int, reason: str) -> None:
        refusal = pb.Refusal(
            code=pb.Refusal.ILLEGAL_ACTION, reason=reason, match_id=self._match_id, seat=seat, turn=self._turn
        )
        self._program.tell(encode(refusal=refusal))

    def hear_outcome(self, seat: int, outcome: Outcome) -> None:
        self._program.end_match(pb.MatchEnded(match_id=self._match_id, seat=seat, outcome=outcome_message(outcome)))


def _find(program: str, folder: Path) -> str:
    """As on a host: a file in the folder comes first, and "python" is one that has the SDK."""
    if (folder / program).is_file():
        return str((folder / program).resolve())
    if found := sys.executable if program in ("python", "python3") else shutil.which(program):
        return found
    raise BadBot(f'{folder} is started with "{printable(program)}", which is not installed')
