"""How many moves a second, and how long one takes."""

import statistics
from collections import defaultdict

from benchmarks.games import random_moves_a_second
from benchmarks.ladder_rig import Throughput, ladder_rig
from benchmarks.report import print_table, ratios, spread
from benchmarks.speed import floor
from benchmarks.speed.echo import Echo
from benchmarks.speed.latency import bare_sync, move_to_next_turn
from benchmarks.speed.run import BOTS, Run
from ladder.limits import MATCHES_PER_BOT
from showring import games

#: By name: the back end, and the matches that each bot plays at once.
LOADS = {
    "SQLite, one match a bot": ("sqlite", 1),
    "Postgres and Redis, one match a bot": ("postgres", 1),
    f"SQLite, {MATCHES_PER_BOT} matches a bot": ("sqlite", MATCHES_PER_BOT),
    f"Postgres and Redis, {MATCHES_PER_BOT} matches a bot": ("postgres", MATCHES_PER_BOT),
}
#: A thousand matches that begin together end in waves, so their window is this many times as long.
WAVES = 3


def throughput(run: Run) -> None:
    """The contenders take turns, round by round, so that a slow spell of the machine's hits them alike."""
    rates, loads, disk = defaultdict(list), defaultdict[str, list[Throughput]](list), {}
    for _ in range(run.rounds):
        if run.comprl:
            rates["comprl"].append(run.peer(run.comprl, "comprl_speed.py", run.seconds))
        rates["kaggle-environments"].append(run.peer(run.peers, "kaggle_speed.py", run.seconds / 2))
        loads["the floor"].append(floor.throughput(run.folder, BOTS, run.seconds))
        for name, (backend, concurrency) in LOADS.items():
            with ladder_rig(backend) as rig:
                empty = rig.disk_bytes()
                rig.add_bots(BOTS, processes=2, concurrency=concurrency)
                loads[name].append(rig.throughput(run.seconds * (1 if concurrency == 1 else WAVES)))
                disk[name] = f"{(rig.disk_bytes() - empty) / rig.rated():,.0f}"
    rates |= {name: [load.moves_a_second for load in own] for name, own in loads.items()}
    baselines = [name for name in rates if name not in LOADS]
    rows = [
        (name, spread(own), *(ratios(own, rates[b]) if name in LOADS else "" for b in baselines))
        for name, own in rates.items()
    ]
    print_table(("", "moves/s", *(f"times {name}" for name in baselines)), rows)
    costs = [(name, _cpu(own), disk.get(name, "")) for name, own in loads.items()]
    print_table(("", "CPU a move, µs", "disk a match, bytes"), costs)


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


def local(run: Run) -> None:
    plant = games.load("plant")
    pairs = [
        (random_moves_a_second(plant, 2), run.peer(run.peers, "open_spiel_speed.py", 2)) for _ in range(run.rounds)
    ]
    ours, theirs = zip(*pairs, strict=True)
    print_table(
        ("Plant, random moves/s", "python_tic_tac_toe", "ratio"), [(spread(ours), spread(theirs), ratios(ours, theirs))]
    )


def _cpu(loads: list[Throughput]) -> str:
    roles = loads[0].cpu_seconds_a_move
    return ", ".join(
        f"{role} {1e6 * statistics.median(load.cpu_seconds_a_move[role] for load in loads):.0f}" for role in roles
    )
