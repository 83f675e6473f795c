"""Many bots, more uploads than slots, and many viewers."""

import asyncio
import random
import statistics
import time
from collections import Counter
from itertools import repeat

import httpx
import sqlalchemy as sa

from benchmarks.ladder_rig import ladder_rig
from benchmarks.report import print_table
from benchmarks.speed.bare_bots import BareCrowd
from benchmarks.speed.run import MEGABYTE, Run
from ladder.store.tables import people, play
from rig.waiting import wait_for

#: The crowd plays for longer than a match, so that endings, ratings and new pairings are part of the load.
THINK_SECONDS, CROWD_SECONDS = 10, 200
HOSTED_BOTS, SLOTS, HOSTED_MATCHES = 30, 16, 570
VIEWERS, PAGES, WATCHED_BOTS, VIEWING_SECONDS = 300, 100, 1_000, 30
#: As `live.js` does.
REFRESH_SECONDS, SHARED = 1.5, {"Cache-Control": "max-stale"}
HOSTED_BOT = """
from showring import Bot

class Quick(Bot):
    def act(self, turn):
        return turn.random.choice(turn.legal_actions)
"""


def crowd(run: Run) -> None:
    """Every bot has a connection of its own, sends heartbeats, and makes a move every 10 s, with a second to spare."""
    with ladder_rig("postgres", "--move-seconds", THINK_SECONDS / 2 + 1, "--bank-seconds", 0) as rig:
        (referee,) = rig.referees
        referee.json("admin", "pause", "plant", token=referee.admin_token)
        began = time.monotonic()
        rig.add_bots(run.crowd, processes=2, concurrency=1, think_seconds=THINK_SECONDS / 2, kind=BareCrowd)
        arriving, peak, fewest = time.monotonic() - began, 0, run.crowd
        referee.json("admin", "resume", "plant", token=referee.admin_token)
        for _ in range(CROWD_SECONDS // 5):
            time.sleep(5)
            peak, fewest = (
                max(peak, rig.memory("referee")),
                min(fewest, int(referee.metric("showring_referee_streams"))),
            )
        figures = {
            "bots": run.crowd,
            "all in after, s": arriving,
            "fewest connected": fewest,
            "moves/s": referee.metric("showring_moves_total") / CROWD_SECONDS,
            "rated matches": rig.rated(),
            "forfeits": referee.metric("showring_forfeits_total"),
            "clocks stopped, s": referee.metric("showring_behind_seconds_total"),
            "referee's peak, MB": peak / MEGABYTE,
        }
    print_table(tuple(figures), [[f"{figure:,.0f}" for figure in figures.values()]])


def hosted(run: Run) -> None:
    """At the default pace. A sandbox's start is counted by the stream that it opens."""
    with ladder_rig("sqlite", "--host-capacity", SLOTS, "--pace", 30) as rig:
        (server,) = rig.referees
        (rig.folder / "quick.py").write_text(HOSTED_BOT)
        server.json("admin", "pause", "plant", token=server.admin_token)
        token, seat = server.sign_up("owner"), play.seats.c
        for number in range(HOSTED_BOTS):
            server.json("submit", "quick.py", "--game", "plant", "--name", f"bot{number}", token=token)

        def starts() -> int:
            with rig.database.read() as connection:
                return int(connection.execute(sa.select(sa.func.sum(people.bots.c.sessions))).scalar_one())

        server.json("admin", "resume", "plant", token=server.admin_token)
        before, began = starts(), time.monotonic()
        wait_for(lambda: rig.rated() >= HOSTED_MATCHES, "the matches", 900, every=0.5)
        took, started = time.monotonic() - began, starts() - before
        with rig.database.read() as connection:
            played = Counter(connection.scalars(sa.select(seat.bot_id).where(seat.rated_on.is_not(None))))
        counts = sorted([*played.values(), *repeat(0, HOSTED_BOTS - len(played))])
        row = (rig.rated(), f"{took:.0f}", started, f"{counts[0]} to {counts[-1]}")
    print_table((f"matches of {HOSTED_BOTS} bots in {SLOTS} slots", "seconds", "starts", "matches a bot"), [row])


def viewers(run: Run) -> None:
    """On a plain server, at the default pace. Each page is opened once, and then its viewers refresh it."""
    with ladder_rig("sqlite", "--pace", 30) as rig:
        rig.add_bots(WATCHED_BOTS, processes=2, concurrency=1, think_seconds=0.5)
        wait_for(lambda: rig.rated() >= WATCHED_BOTS // 2, "a result for most bots", 300, every=0.5)
        site = f"http://{rig.referees[0].web}"
        names = [bot["name"] for bot in httpx.get(f"{site}/api/bots?limit={PAGES}", timeout=60).json()["items"]]
        paths = ["/", "/ladders/plant", "/matches", *(f"/bots/plant/{name}" for name in names)][:PAGES]
        waits, ages = asyncio.run(_watch(site, paths))
        forfeits = rig.referees[0].metric("showring_forfeits_total")
    median, slow = statistics.median(waits), statistics.quantiles(waits, n=20)[-1]
    row = (f"{len(waits):,}", f"{median:.2f}", f"{slow:.2f}", f"{statistics.median(ages):.0f}", f"{forfeits:.0f}")
    print_table(("refreshes", "median wait, s", "95% within, s", "median age, s", "forfeits"), [row])


async def _watch(site: str, paths: list[str]) -> tuple[list[float], list[int]]:
    """Returns each refresh's wait, and the age of the page that it got. The viewers arrive one page at a time."""
    waits: list[float] = []
    ages: list[int] = []

    async def view(path: str) -> None:
        async with httpx.AsyncClient(base_url=site, headers=SHARED, timeout=120, verify=False) as client:  # no TLS
            while True:
                began = time.monotonic()
                answer = (await client.get(path)).raise_for_status()
                waits.append(time.monotonic() - began)
                ages.append(int(answer.headers.get("age", 0)))
                await asyncio.sleep(REFRESH_SECONDS * random.uniform(0.9, 1.1))

    async with asyncio.TaskGroup() as group, httpx.AsyncClient(base_url=site, timeout=120) as first:
        watching = []
        for path in paths:
            (await first.get(path)).raise_for_status()
            watching += [group.create_task(view(path)) for _ in range(VIEWERS // PAGES)]
        waits.clear()
        ages.clear()
        await asyncio.sleep(VIEWING_SECONDS)
        for task in watching:
            task.cancel()
    return waits, ages
