"""A program, as a maker of bots for the arena."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple
from itertools import count
from pathlib import Path
from queue import Empty

from showring.bot import Turn
from showring.bots.loading import BadBot
from showring.errors import printable
from showring.games import Game, Outcome
from showring.local import parent_watch
from showring.local.arena import OutOfTime, Proxy, Resigned
from showring.local.play_server import Outbox, PlayServer
from showring.match import Clock
from showring.protocol.messages import outcome_message
from showring.v1 import games_pb2
from showring.v1 import play_pb2 as pb

NAME = "local"
START_SECONDS = 60
LOOK_SECONDS = 0.02


class Program:
    """It is started once, on no clock, and plays match after match. If it dies, it is started again for the next."""

    def __init__(self, folder: Path, command: Sequence[str], game: Game, clock: Clock | None) -> None:
        self.setup = games_pb2.Setup(game=game.slug, seats=game.seats, options_json=json.dumps(game.options))
        self.setup.clock.move_ms, self.setup.clock.bank_ms = astuple(clock or Clock())
        self.is_timed = clock is not None
        self._folder, self._shown = folder, printable(shlex.join(command))
        self._command = [_find(command[0], folder), *command[1:]]
        self._match_ids = count(1)
        self._process: subprocess.Popen[bytes] | None = None
        self.server = PlayServer(pb.Welcome(bot=f"{NAME}/{NAME}", version=1, rules_version=game.rules_version))

    def __call__(self) -> Proxy:
        if self.ending():
            self.start()
        return _Seat(self, next(self._match_ids))

    def start(self) -> None:
        self._stop()
        login = {"SERVER": self.server.address, "TOKEN": self.server.token, "GAME": self.setup.game, "NAME": NAME}
        environment = {name: value for name, value in os.environ.items() if not name.startswith("SHOWRING_")}
        self.server.outbox, deadline = None, time.monotonic() + START_SECONDS
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", parent_watch.__file__, *self._command],
            cwd=self._folder,
            env=environment | {f"SHOWRING_{name}": value for name, value in login.items()},
            stdin=subprocess.PIPE,
            start_new_session=True,  # so that Ctrl-C reaches only us
        )
        while self.server.outbox is None:
            if ending := self.ending():
                raise BadBot(f"{ending} before it connected")
            if time.monotonic() > deadline:
                raise BadBot(f"`{self._shown}` did not connect to SHOWRING_SERVER within {START_SECONDS} s")
            time.sleep(LOOK_SECONDS)

    def ending(self) -> str | None:
        """How it ended, if it has."""
        status = self._process.poll() if self._process else None
        return None if status is None else f"`{self._shown}` exited with status {status}"

    def close(self) -> None:
        self._stop()
        self.server.close()

    def _stop(self) -> None:
        if self._process:
            self._process.communicate()


class _Seat(Proxy):
    def __init__(self, program: Program, match_id: int) -> None:
        self._program, self._server, self._match_id = program, program.server, match_id
        self._turns = count(1)
        self._introduced_on: Outbox | None = None

    def act(self, turn: Turn) -> str:
        number, asked_on = next(self._turns), None
        while turn.time_left > 0 or not self._program.is_timed:
            if ending := self._program.ending():
                raise Resigned(ending)
            if (outbox := self._server.outbox) and outbox is not asked_on:  # a new stream is asked again
                self._ask(outbox, turn, number)
                asked_on = outbox
            with suppress(Empty):
                answer = self._server.answers.get(timeout=LOOK_SECONDS)
                if (answer.match_id, answer.seat, answer.turn) == (self._match_id, turn.seat, number):
                    if isinstance(answer, pb.Resignation):
                        raise Resigned("the bot resigned")
                    return answer.action
        raise OutOfTime

    def hear_outcome(self, seat: int, outcome: Outcome) -> None:
        if outbox := self._server.outbox:
            ended = pb.MatchEnded(match_id=self._match_id, seat=seat, outcome=outcome_message(outcome))
            outbox.put(pb.RefereeEvent(match_ended=ended))

    def _ask(self, outbox: Outbox, turn: Turn, number: int) -> None:
        if outbox is not self._introduced_on:
            players = [f"{NAME}/seat{seat}" for seat in range(turn.game.seats)]
            started = pb.MatchStarted(
                match_id=self._match_id, seat=turn.seat, setup=self._program.setup, players=players
            )
            outbox.put(pb.RefereeEvent(match_started=started))
            self._introduced_on = outbox
        asked = pb.Turn(
            match_id=self._match_id,
            seat=turn.seat,
            turn=number,
            view_json=json.dumps(turn.view),
            legal_actions=turn.legal_actions,
            time_left_ms=int(turn.time_left * 1000),
        )
        outbox.put(pb.RefereeEvent(turn=asked))


def _find(program: str, folder: Path) -> str:
    """As on a host: a file in the folder comes first, and "python" is one that has the SDK."""
    if (folder / program).is_file():
        return str((folder / program).resolve())
    if found := sys.executable if program in ("python", "python3") else shutil.which(program):
        return found
    raise BadBot(f'{folder} is started with "{printable(program)}", which is not installed')
