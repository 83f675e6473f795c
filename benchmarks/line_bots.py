"""What a move costs a bot that speaks the line protocol, beyond what it costs a Python bot."""

import statistics
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import grpc
import psutil

from benchmarks.report import print_table, spread
from rig.showring import Server, run
from showring import Bot, Turn, games
from showring.local.arena import BotMaker, play_match
from showring.local.lineup import lined_up
from showring.match import Clock
from showring.v1 import admin_pb2, games_pb2
from showring.v1 import play_pb2 as pb
from showring.v1.play_pb2_grpc import RefereeStub

ROUNDS = 9
LINE_BOTS = {"C++, flat": "cpp", "Node, JSON": "node", "shell": "sh"}
PYTHON = """from showring import Bot
class First(Bot):
    def act(self, turn):
        return turn.view and turn.legal_actions[0]
"""
SHELL = 'echo ready\nwhile read -r word rest; do case $word in action) move=$rest;; go) echo "$move";; esac; done\n'
#: Plays one match, and gives the seconds from each of its own moves to its next turn.
Rival = Callable[[], list[float]]


class Cost(NamedTuple):
    """Of one move, in µs."""

    wait: float
    cpu: float


def main() -> None:
    with TemporaryDirectory() as scratch:
        folders = _write_bots(Path(scratch))
        for place, seat in (("`showring play`", _locally), ("dialling in", _dialling_in), ("hosted", _hosted)):
            with ExitStack() as stack:
                (home := Path(scratch, seat.__name__)).mkdir()
                rivals = seat(folders, home, stack)
                # The first round warms up. In each, the bots take turns.
                _, *rounds = ({bot: _cost(play) for bot, play in rivals.items()} for _ in range(ROUNDS + 1))
            rows = [
                [
                    measure,
                    *(spread([each[bot][at] - each["Python"][at] for each in rounds], "+,.0f") for bot in LINE_BOTS),
                ]
                for at, measure in enumerate(Cost._fields)
            ]
            print_table([f"{place}, µs more than Python", *LINE_BOTS], rows)


def _cost(play: Rival) -> Cost:
    before, times, after = _cpu_ns(), play(), _cpu_ns()
    used = sum(ns - before.get(thread, 0) for thread, ns in after.items())
    return Cost(statistics.median(times) * 1e6, used / 1e3 / len(times))


def _cpu_ns() -> dict[Path, int]:
    """By thread, of this process and all below it but the server's own, whose work is the same for any bot."""
    found: dict[Path, int] = {}
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.Error, OSError):
            if "serve" not in process.cmdline():
                files = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
                found |= {file: int(file.read_text().split()[0]) for file in files}
    return found


def _write_bots(root: Path) -> dict[str, Path]:
    for name, files in {
        "python": {"bot.py": PYTHON},
        "sh": {"bot.sh": SHELL, "showring.toml": 'run = "sh bot.sh"'},
    }.items():
        (root / name).mkdir()
        for file, text in files.items():
            (root / name / file).write_text(text)
    for language in ("cpp", "node"):
        run("new", "plant", language, "--language", language, folder=root).check_returncode()
    return {bot: root / folder for bot, folder in {"Python": "python", **LINE_BOTS}.items()}


def _locally(folders: Mapping[str, Path], _home: Path, stack: ExitStack) -> dict[str, Rival]:
    game, moments = games.load("plant"), list[float]()

    class Timer(Bot):
        def act(self, turn: Turn) -> str:
            moments.append(perf_counter())
            return turn.legal_actions[0]

    def play(maker: BotMaker) -> list[float]:
        moments.clear()
        play_match(game, [maker, Timer], 1, Clock(60_000, 0))
        return [after - before for before, after in pairwise(moments)]

    makers = stack.enter_context(lined_up(map(str, folders.values()), game, None))
    return {bot: partial(play, makers[str(folder)]) for bot, folder in folders.items()}


def _dialling_in(folders: Mapping[str, Path], home: Path, stack: ExitStack) -> dict[str, Rival]:
    server = stack.enter_context(Server(home, "--no-house", "--pace", 0))
    token = server.sign_up("author")
    rivals = _rivals(server, folders, stack)
    for folder in folders.values():
        stack.enter_context(server.connect(folder, "plant", folder.name, token, "--ladder", folder.name))
    return rivals


def _hosted(folders: Mapping[str, Path], home: Path, stack: ExitStack) -> dict[str, Rival]:
    server = stack.enter_context(Server(home, "--no-house", "--pace", 0))
    token = server.sign_up("author")
    rivals = _rivals(server, folders, stack)
    for folder in folders.values():
        server.json("submit", folder, "--game", "plant", "--name", folder.name, "--ladder", folder.name, token=token)
    return rivals


def _rivals(server: Server, folders: Mapping[str, Path], stack: ExitStack) -> dict[str, Rival]:
    """Each bot has a ladder of its own, where its match waits while another's is played."""
    setup = games_pb2.Setup(game="plant", clock=games_pb2.Clock(move_ms=3_600_000))
    with server.calls(server.admin_token) as calls:
        for folder in folders.values():
            calls.admin.CreateLadder(admin_pb2.CreateLadderRequest(name=folder.name, setup=setup))
    token, channel = server.sign_up("rival"), stack.enter_context(grpc.insecure_channel(server.address))
    return {bot: stack.enter_context(closing(_Rival(channel, token, f.name))).play for bot, f in folders.items()}


class _Rival:
    def __init__(self, channel: grpc.Channel, token: str, ladder: str) -> None:
        self._outbox = SimpleQueue[pb.BotEvent | None]()
        self._outbox.put(pb.BotEvent(hello=pb.Hello(game="plant", name=ladder, ladder=ladder)))
        messages = (pb.BotMessage(events=[event]) for event in iter(self._outbox.get, None) if event)
        call = RefereeStub(channel).Play(messages, metadata=(("authorization", f"Bearer {token}"),))
        self._events = (event for message in call for event in message.events)

    def play(self) -> list[float]:
        times, sent_at = [], 0.0
        while not (event := next(self._events)).HasField("match_ended"):
            if (turn := event.turn).legal_actions:
                times.append(perf_counter() - sent_at)
                move = pb.Move(match_id=turn.match_id, seat=turn.seat, turn=turn.turn, action=turn.legal_actions[0])
                sent_at = perf_counter()
                self._outbox.put(pb.BotEvent(move=move))
        return times[2:]  # a seat's first two turns may come one after the other

    def close(self) -> None:
        self._outbox.put(None)


if __name__ == "__main__":
    main()
