"""Showring beside its peers, in one run: `make bench`, or python -m benchmarks.speed [PART...] [--comprl PYTHON]."""

import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks import history
from benchmarks.echo import Echo
from benchmarks.games import random_moves_a_second
from benchmarks.ladder_rig import Throughput, ladder_rig
from benchmarks.latency import bare_sync, move_to_next_turn
from benchmarks.report import print_table, ratios, spread
from ladder.limits import MATCHES_PER_BOT
from rig.backends import Postgres
from showring import games

BOTS = 32
#: By name: the back end, the referees, and the matches that each bot plays at once.
LOADS = {
    "Postgres and Redis": ("postgres", 1, MATCHES_PER_BOT),
    "Postgres and Redis, two referees": ("postgres", 2, MATCHES_PER_BOT),
    "Postgres and Redis, one match a bot": ("postgres", 1, 1),
    "SQLite, one process": ("sqlite", 1, MATCHES_PER_BOT),
}
MEGABYTE = 1 << 20


@dataclass(frozen=True)
class Run:
    rounds: int
    seconds: float
    folder: Path
    #: The Pythons that have the peers.
    peers: Path
    comprl: Path | None
    crowd: int

    def peer(self, python: Path, script: str, seconds: float) -> float:
        command = [str(python), str(Path(__file__).with_name("peers") / script), str(seconds)]
        return float(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()[-1])


def throughput(run: Run) -> None:
    """The contenders take turns, round by round, so that a slow spell of the machine's hits them alike."""
    rates, loads, disk = defaultdict(list), defaultdict[str, list[Throughput]](list), {}
    for _ in range(run.rounds):
        if run.comprl:
            rates["comprl"].append(run.peer(run.comprl, "comprl_speed.py", run.seconds))
        rates["kaggle-environments"].append(run.peer(run.peers, "kaggle_speed.py", run.seconds / 2))
        with Echo(run.folder) as echo:
            rates["grpc.aio echo"].append(echo.moves_a_second(BOTS, run.seconds / 2))
        for name, (backend, referees, concurrency) in LOADS.items():
            with ladder_rig(backend, referees) as rig:
                empty = rig.disk_bytes()
                rig.add_bots(BOTS, processes=2, concurrency=concurrency)
                loads[name].append(rig.throughput(run.seconds))
                disk[name] = (rig.disk_bytes() - empty) / rig.rated()
            rates[name].append(loads[name][-1].moves_a_second)
    baselines = [name for name in rates if name not in LOADS]
    rows = [
        (name, spread(own), *(ratios(own, rates[b]) if name in LOADS else "" for b in baselines))
        for name, own in rates.items()
    ]
    print_table(("", "moves/s", *(f"times {name}" for name in baselines)), rows)
    print_table(
        ("", "CPU a move, µs", "disk a match, bytes"),
        [(name, _cpu(loads[name]), f"{disk[name]:,.0f}") for name in LOADS],
    )


def latency(run: Run) -> None:
    rows = []
    for backend in ("postgres", "sqlite"):
        with Echo(run.folder) as echo, ladder_rig(backend) as rig:
            rounds = [
                (move_to_next_turn(rig.referees[0], run.seconds / 4), echo.round_trip(1), bare_sync(run.folder, 0.25))
                for _ in range(3 * run.rounds)  # these wander most, and are quick
            ]
        ours, floor, disk = ([1e6 * seconds for seconds in side] for side in zip(*rounds, strict=True))
        rows.append((backend, spread(ours), spread(floor), ratios(ours, floor), spread(disk)))
    headers = ("one match alone", "a move to the next turn, µs", "echo's round trip, µs", "ratio", "a bare fsync, µs")
    print_table(headers, rows)


def crowd(run: Run) -> None:
    """Every bot thinks for a second over every move, on the default clock, until each has had two more matches."""
    with ladder_rig("postgres") as rig:
        rig.add_bots(run.crowd, processes=max(2, run.crowd // 1_000), concurrency=1, think_seconds=1)
        peak, goal, deadline = 0, rig.rated() + run.crowd, time.monotonic() + 300
        while rig.rated() < goal and time.monotonic() < deadline:
            peak = max(peak, rig.memory("referee"))
            time.sleep(1)
        forfeits = rig.referees[0].metric("showring_forfeits_total")
        row = (f"{run.crowd:,}", f"{rig.rated():,}", f"{forfeits:.0f}", peak // MEGABYTE)
    print_table(("bots thinking 1 s", "rated matches", "forfeits", "referee's peak, MB"), [row])


def local(run: Run) -> None:
    plant = games.load("plant")
    pairs = [
        (random_moves_a_second(plant, 2), run.peer(run.peers, "open_spiel_speed.py", 2)) for _ in range(run.rounds)
    ]
    ours, theirs = zip(*pairs, strict=True)
    print_table(
        ("Plant, random moves/s", "python_tic_tac_toe", "ratio"), [(spread(ours), spread(theirs), ratios(ours, theirs))]
    )


def lists(run: Run) -> None:
    with Postgres() as postgres:
        found = {
            "postgres": history.slowdowns(postgres.new_database(), postgres.new_database()),
            "sqlite": history.slowdowns(f"sqlite:///{run.folder}/few.db", f"sqlite:///{run.folder}/many.db"),
        }
    rows = [(backend, *(f"{ratio:.2f}" for ratio in by_query.values())) for backend, by_query in found.items()]
    print_table(("1,000,000 matches against 100,000", *found["sqlite"]), rows)


def _cpu(loads: list[Throughput]) -> str:
    roles = loads[0].cpu_seconds_a_move
    return ", ".join(
        f"{role} {1e6 * statistics.median(load.cpu_seconds_a_move[role] for load in loads):.0f}" for role in roles
    )


PARTS: dict[str, Callable[[Run], None]] = {part.__name__: part for part in (throughput, latency, crowd, local, lists)}


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=", ".join(PARTS))] = None,
    rounds: int = 3,
    seconds: float = 8,
    peers: Path = Path(".venv/peers/bin/python"),
    comprl: Annotated[Path | None, typer.Option(help="A Python that has comprl installed.")] = None,
    bots: Annotated[int, typer.Option(help="The size of the crowd.")] = 2_000,
) -> None:
    for name in parts or PARTS:
        with TemporaryDirectory(prefix="showring-bench-") as folder:
            PARTS[name](Run(rounds, seconds, Path(folder), peers, comprl, bots))


if __name__ == "__main__":
    typer.run(main)
