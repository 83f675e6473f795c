"""Kills and freezes a running ladder's parts in turn, then checks that nothing was lost and nobody was cheated.

python -m benchmarks.chaos [--faults 200] [--seed 1] [--embedded]
"""

import json
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import msgspec
import sqlalchemy as sa
import typer
from sqlalchemy import Connection

from ladder.store.audit import audit
from ladder.store.db.database import Database, DatabaseAway
from ladder.store.matches import matches
from ladder.store.matches.status import UNSETTLED, Status
from ladder.store.ratings import ladders
from ladder.store.tables import play
from rig.backends import Postgres, Redis
from rig.crowd import Crowd, Member, Plan, view_digest
from rig.processes import Process, start_together
from rig.showring import Server
from rig.waiting import wait_for

#: The healthy bots are never touched. The others' process is one of the victims.
HEALTHY_BOTS, UNLUCKY_BOTS = 24, 8
THINK_SECONDS = 0.05
#: The longest outlasts a lease.
FREEZES = (1, 3, 11)
FLAGS = ("--no-house", "--pace", 0)

Fault = tuple[str, Callable[[], object]]


@dataclass
class Report:
    faults: Counter[str] = field(default_factory=Counter)
    matches: int = 0
    resumed_matches: int = 0
    turns_seen: int = 0
    unlucky_forfeits: int = 0
    problems: list[str] = field(default_factory=list)


def run(faults: int, seed: int, embedded: bool, folder: Path, freezes: Sequence[float] = FREEZES) -> Report:
    report, random = Report(), Random(seed)
    with ExitStack() as stack:
        referees, victims, more_faults = (_embedded if embedded else _cluster)(folder, stack)
        database = stack.enter_context(closing(Database(referees[0].database_url)))
        for owner, count in (("healthy", HEALTHY_BOTS), ("unlucky", UNLUCKY_BOTS)):
            token = referees[0].sign_up(owner)
            members = [Member(token, f"bot{number}") for number in range(count)]
            plan = Plan([r.address for r in referees], members, 1, THINK_SECONDS, str(folder / f"{owner}.seen"))
            victims["bots"] = [stack.enter_context(Crowd(folder, owner, plan))]
        for name, fault in islice(_in_turn(victims, more_faults, freezes, random), faults):
            _wait_for_progress(database)
            print(f"{report.faults.total() + 1}: {name}", file=sys.stderr, flush=True)
            fault()
            report.faults[name] += 1
        _drain(database)
        with database.snapshot() as connection:
            _check(connection, folder, report)
    return report


def _embedded(folder: Path, stack: ExitStack) -> tuple[list[Server], dict[str, Sequence[Process]], list[Fault]]:
    server = stack.enter_context(Server(folder, *FLAGS))
    return [server], {"server": [server]}, [("stop server", partial(_restart, server, server.stop))]


def _cluster(folder: Path, stack: ExitStack) -> tuple[list[Server], dict[str, Sequence[Process]], list[Fault]]:
    postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis(folder))
    flags = (*FLAGS, "--database", postgres.new_database(), "--redis", redis.url)
    roles = {
        role: [Server(folder, *flags, role=role) for _ in range(count)]
        for role, count in (("referee", 2), ("worker", 2), ("scheduler", 1))
    }
    start_together(stack, *chain(*roles.values()))
    referee = roles["referee"][0]
    more: list[Fault] = [
        ("flush redis", redis.flush),
        ("restart postgres", partial(_restart, postgres, postgres.stop)),
        ("stop referee", partial(_restart, referee, referee.stop)),
    ]
    return roles["referee"], {**roles, "postgres": [postgres], "redis": [redis]}, more


def _in_turn(
    victims: dict[str, Sequence[Process]], more: list[Fault], freezes: Sequence[float], random: Random
) -> Iterator[Fault]:
    """Every kind of fault in a random order, round after round."""
    while True:
        faults = list(more)
        for kind, processes in victims.items():
            killed, frozen = random.choice(processes), random.choice(processes)
            faults.append((f"kill {kind}", partial(_restart, killed, killed.kill)))
            faults.append((f"freeze {kind}", partial(_freeze, frozen, random.choice(freezes))))
        yield from random.sample(faults, len(faults))


def _restart(process: Process, end: Callable[[], object]) -> None:
    end()
    process.start()


def _freeze(process: Process, seconds: float) -> None:
    process.freeze()
    time.sleep(seconds)  # the fault's length, not a wait for anything
    process.thaw()


def _rated(database: Database) -> int:
    with suppress(DatabaseAway), database.read() as connection:
        return ladders.find(connection, "plant").rated
    return 0


def _wait_for_progress(database: Database) -> None:
    before = wait_for(partial(_rated, database), "a first rated match")
    wait_for(lambda: _rated(database) > before, "another match to be rated")


def _drain(database: Database) -> None:
    """Start no more matches, and wait for the rest. One that is stuck is reported by the checks."""
    _wait_for_progress(database)
    with database.write() as connection:
        ladders.set_paused(connection, "plant", True)

    def settled() -> bool:
        with database.read() as connection:
            return not matches.where(connection, play.matches.c.status.in_(UNSETTLED))

    with suppress(TimeoutError):
        wait_for(settled, "the last matches", 90)


def _check(connection: Connection, folder: Path, report: Report) -> None:
    seen = defaultdict(list)
    for file in folder.glob("*.seen"):
        for line in file.read_text().splitlines():
            match_id, *rest = json.loads(line)
            seen[match_id].append(rest)
    last_id = 0
    while page := matches.where(connection, play.matches.c.id > last_id):
        for match in page:
            report.problems += (
                f"match {match.id}: {p}" for p in _check_match(connection, match, seen.pop(match.id, []), report)
            )
        last_id = page[-1].id
    report.problems += (f"match {match_id}: a bot saw it, and it isn't stored" for match_id in seen)
    orders = connection.scalar(sa.select(sa.func.count(play.matches.c.rating_order.distinct())))
    if not report.matches == orders == ladders.find(connection, "plant").rated:
        report.problems.append("some match was rated twice, or never")
    report.problems += audit(connection).problems


def _check_match(
    connection: Connection, match: matches.StoredMatch, seen: list[list[object]], report: Report
) -> Iterator[str]:
    if match.status is not Status.FINISHED or match.outcome is None:
        yield f"it is {match.status}"
        return
    report.matches += 1
    report.resumed_matches += match.claims > 1
    for seat in match.seats:
        if seat.forfeit and seat.name.startswith("healthy/"):
            yield f"{seat.name} forfeited ({seat.forfeit})"
        report.unlucky_forfeits += bool(seat.forfeit and seat.name.startswith("unlucky/"))
    true: list[list[object]] = [[match.outcome.ranks]]
    turns = Counter[int]()
    for _, state in matches.replay_of(connection, match).positions():
        turns.update(state.to_move)
        true += [[seat, turns[seat], view_digest(msgspec.json.encode(state.view(seat)))] for seat in state.to_move]
    report.turns_seen += sum(len(sight) > 1 for sight in seen)
    yield from (f"a bot saw {sight}, which the stored moves don't lead to" for sight in seen if sight not in true)


def main(faults: int = 200, seed: int = 1, embedded: bool = False) -> None:
    with TemporaryDirectory(prefix="showring-chaos-") as folder:
        report = run(faults, seed, embedded, Path(folder))
    print(json.dumps(vars(report), indent=2, sort_keys=True))
    raise typer.Exit(bool(report.problems))


if __name__ == "__main__":
    typer.run(main)
