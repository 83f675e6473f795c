"""What a server costs when nothing happens, and what a command costs."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable

from benchmarks.ladder_rig import cpu_seconds
from benchmarks.report import print_table, ratios, spread
from benchmarks.speed.run import Run
from rig.showring import Server, clean_environment
from rig.waiting import wait_for
from showring import games
from showring.bots import HOUSE_BOTS

#: Long enough to hold a renewal of each lease.
SETTLING_SECONDS, IDLE_SECONDS = 10, 40


def idle(run: Run) -> None:
    """A default server, with its house bots."""
    with Server(run.folder) as server:
        house = len(HOUSE_BOTS) * len(games.slugs())
        wait_for(lambda: server.metric("showring_bots_connected") == house, "the house bots")
        time.sleep(SETTLING_SECONDS)

        def used() -> tuple[float, int]:
            return cpu_seconds({"": [server]})[""], sum(each.io_counters().write_bytes for each in server.family())

        before = used()
        time.sleep(IDLE_SECONDS)
        cpu, written = ((now - then) / IDLE_SECONDS for now, then in zip(used(), before, strict=True))
    print_table(("idle, share of a core", "written, kB/s"), [(f"{cpu:.1%}", f"{written / 1000:.1f}")])


def command(run: Run) -> None:
    def timed(work: Callable[[], subprocess.CompletedProcess[str]]) -> float:
        began = time.perf_counter()
        work().check_returncode()
        return 1000 * (time.perf_counter() - began)

    def import_grpc() -> subprocess.CompletedProcess[str]:
        return subprocess.run([sys.executable, "-c", "import grpc"], env=clean_environment(run.folder), text=True)

    with Server(run.folder, "--exhibition", "plant") as server:
        wait_for(lambda: server.json("standings", "plant"), "a result")
        server.json("admin", "pause", "plant", token=server.admin_token)
        rounds = [(timed(lambda: server.run("standings", "plant")), timed(import_grpc)) for _ in range(5 * run.rounds)]
    ours, floor = zip(*rounds, strict=True)
    row = (spread(ours), f"{statistics.median(floor):.0f}", ratios(ours, floor))
    print_table(("`showring standings`, ms", "`import grpc`, ms", "ratio"), [row])
