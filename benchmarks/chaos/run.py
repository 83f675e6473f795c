"""One run: bots that dial in, hosted bots and a tournament all play on while the faults come."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from itertools import islice
from pathlib import Path
from random import Random
from typing import TypeVar

import sqlalchemy as sa
from sqlalchemy import Connection

from benchmarks.chaos import faults, servers
from benchmarks.chaos.checks import UNLUCKY, Findings, check
from benchmarks.chaos.servers import Subject
from ladder.actions import access
from ladder.actions import tournaments as organising
from ladder.store.db.database import Database, DatabaseAway
from ladder.store.matches import matches
from ladder.store.matches.status import UNSETTLED, Status
from ladder.store.ratings import ladders
from ladder.store.tables import play
from ladder.store.tournaments import tournaments
from rig.crowd import Crowd, Member, Plan
from rig.waiting import wait_for

T = TypeVar("T")

#: By owner, the bots that dial in.
CROWDS = {"healthy": 8, UNLUCKY: 2}
HOSTED_BOTS = 2
THINK_SECONDS = 0.04
RECOVERY_SECONDS = 30
HOSTED_BOT = f"""
import time
from showring import Bot

class Ditherer(Bot):
    def act(self, turn):
        time.sleep({THINK_SECONDS})
        return turn.random.choice(turn.legal_actions)
"""
TOURNAMENT = {
    "name": "Through it all",
    "game": "plant",
    "format": "round-robin",
    "entrants": ["healthy/bot0", "healthy/bot1", "healthy/bot2", "hosted/bot0"],
}


def run(count: int, seed: int, embedded: bool, folder: Path, lengths: Sequence[float] = faults.LENGTHS) -> Findings:
    findings = Findings()
    with ExitStack() as stack:
        subject = (servers.embedded if embedded else servers.cluster)(folder, stack)
        database = stack.enter_context(closing(Database(subject.database_url)))
        _add_bots(subject, folder, stack)
        for number, (name, fault) in enumerate(islice(faults.in_turn(subject, lengths, Random(seed)), count), 1):
            _keep_a_tournament_running(database, subject)
            fault()
            took = _time_recovery(database)
            print(f"{time.strftime('%T')} {number}: {name}; back in {took:.1f} s", file=sys.stderr, flush=True)
            findings.faults[name] += 1
            findings.slowest_recovery_seconds = round(max(findings.slowest_recovery_seconds, took), 1)
            if took > RECOVERY_SECONDS:
                findings.problems.append(f"after fault {number}, {name}, play took {took:.0f} s to come back")
        _drain(database)
        with database.snapshot() as connection:
            check(connection, folder, findings)
    return findings


def _add_bots(subject: Subject, folder: Path, stack: ExitStack) -> None:
    referee = subject.referee
    (folder / "ditherer.py").write_text(HOSTED_BOT)
    token = referee.sign_up("hosted")
    for number in range(HOSTED_BOTS):
        referee.json("submit", "ditherer.py", "--game", "plant", "--name", f"bot{number}", token=token)
    for owner, count in CROWDS.items():
        token = referee.sign_up(owner)
        members = [Member(token, f"bot{number}") for number in range(count)]
        plan = Plan([subject.address], members, 1, THINK_SECONDS, str(folder / f"{owner}.seen"), subject.certificate)
        crowd = stack.enter_context(Crowd(folder, owner, plan))
        if owner == UNLUCKY:
            subject.processes["bots"] = [crowd]


def _keep_a_tournament_running(database: Database, subject: Subject) -> None:
    with suppress(DatabaseAway):
        if _read(database, lambda connection: tournaments.with_status(connection, *tournaments.LIVE)) == []:
            organising.create(
                database, access.authenticate(database, subject.referee.admin_token), json.dumps(TOURNAMENT)
            )


def _time_recovery(database: Database) -> float:
    """Until matchmaking, a referee and rating have all worked again."""
    began, columns = time.monotonic(), play.matches.c

    def newest(*conditions: sa.ColumnElement[bool]) -> int | None:
        return _read(
            database, lambda connection: connection.scalar(sa.select(sa.func.max(columns.id)).where(*conditions))
        )

    before = wait_for(newest, "the database", 120)
    with suppress(TimeoutError):
        wait_for(lambda: newest(columns.id > before, columns.status == Status.FINISHED), "a match", 120, every=0.2)
    return time.monotonic() - began


def _drain(database: Database) -> None:
    """Start no more ladder matches, and wait for the rest. What is stuck is reported by the checks."""

    def is_settled(connection: Connection) -> bool:
        live = tournaments.with_status(connection, *tournaments.LIVE)
        return not (live or matches.where(connection, play.matches.c.status.in_(UNSETTLED)))

    with database.write() as connection:
        ladders.set_paused(connection, "plant", True)
    with suppress(TimeoutError):
        wait_for(lambda: _read(database, is_settled), "the last matches", 180, every=0.25)


def _read(database: Database, query: Callable[[Connection], T]) -> T | None:
    with suppress(DatabaseAway), database.read() as connection:
        return query(connection)
    return None
