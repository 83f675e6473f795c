"""A real Plant ladder to measure: matched by Celery, journalled with fsync on, and rated."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import sqlalchemy as sa

from ladder import limits
from ladder.store.accounts import accounts
from ladder.store.accounts.bots import READY
from ladder.store.db.database import Database
from ladder.store.matches.records import Record
from ladder.store.ratings import ladders
from ladder.store.tables import people, play
from rig.backends import Postgres, Redis
from rig.crowd import Crowd, Member, Plan
from rig.processes import Process, start_together
from rig.showring import Server
from rig.waiting import wait_for

FLAGS = ("--no-house", "--pace", 0)
WARM_UP_MATCHES = 300


@dataclass(frozen=True)
class Throughput:
    moves_a_second: float
    #: By role.
    cpu_seconds_a_move: dict[str, float]


@dataclass
class LadderRig:
    folder: Path
    stack: ExitStack
    referees: list[Server]
    roles: dict[str, list[Process]]
    database: Database

    def add_bots(
        self, count: int, processes: int, concurrency: int, think_seconds: float = 0, kind: type[Crowd] = Crowd
    ) -> None:
        """All at once. The server knows them already, as it would after a restart."""
        tokens = [self.referees[0].sign_up(f"owner{owner}") for owner in range(count // limits.STREAMS_PER_OWNER + 1)]
        members = [Member(tokens[number % len(tokens)], f"bot{number}") for number in range(count)]
        self._register(members)
        addresses, share = [referee.address for referee in self.referees], count // processes
        plans = [
            Plan(addresses, members[share * n : share * (n + 1)], concurrency, think_seconds) for n in range(processes)
        ]
        self.roles["bots"] = [kind(self.folder, f"bots{number}", plan) for number, plan in enumerate(plans)]
        start_together(self.stack, *self.roles["bots"])

    def _register(self, members: Sequence[Member]) -> None:
        with self.database.write(slow=True) as connection:
            owners = accounts.holders_of(connection, {member.token for member in members})
            rows = [{"account_id": owners[member.token].account_id, "name": member.name} for member in members]
            new = sa.insert(people.bots).values(game="plant", ladder="plant", created_at=0).returning(people.bots.c.id)
            firsts = [{"bot_id": bot_id} for bot_id in connection.scalars(new, rows)]
            connection.execute(
                sa.insert(people.versions).values(number=1, label="", status=READY, created_at=0), firsts
            )
            own = people.versions.c.bot_id == people.bots.c.id
            connection.execute(sa.update(people.bots).where(own).values(active_version_id=people.versions.c.id))
            if not self.database.is_sqlite:
                connection.exec_driver_sql("ANALYZE bot, version")  # as autovacuum would have

    def rated(self) -> int:
        with self.database.read() as connection:
            return ladders.find(connection, "plant").rated

    def throughput(self, seconds: float) -> Throughput:
        """Counts only the moves of matches that were rated inside the window."""
        wait_for(lambda: self.rated() >= WARM_UP_MATCHES, "the ladder to warm up", 120)
        began, first, cpu_before = time.monotonic(), self.rated(), cpu_seconds(self.roles)
        time.sleep(seconds)
        took, last, cpu_after = time.monotonic() - began, self.rated(), cpu_seconds(self.roles)
        window = sa.select(play.matches.c.record).where(play.matches.c.rating_order.between(first + 1, last))
        with self.database.read() as connection:
            moves = sum(len(Record.unpack(record).actions) for record in connection.scalars(window))
        cpu = {role: (cpu_after[role] - cpu_before[role]) / moves for role in self.roles}
        return Throughput(moves / took, cpu)

    def memory(self, role: str) -> int:
        """Resident bytes, children included."""
        return sum(member.memory_info().rss for process in self.roles[role] for member in process.family())

    def disk_bytes(self) -> int:
        """All tables and indexes, with any dead rows that are still in them."""
        query = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
        if self.database.is_sqlite:
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        with self.database.read() as connection:
            return int(connection.exec_driver_sql(query).scalar_one())


def cpu_seconds(roles: dict[str, list[Process]]) -> dict[str, float]:
    totals = dict.fromkeys(roles, 0.0)
    for role, processes in roles.items():
        for member in chain.from_iterable(process.family() for process in processes):
            with suppress(psutil.NoSuchProcess):
                totals[role] += sum(member.cpu_times()[:4])  # its own, and that of children that have ended
    return totals


@contextmanager
def ladder_rig(backend: str, *more_flags: object) -> Iterator[LadderRig]:
    """With "sqlite", a plain `showring serve`. With "postgres", a process for each role."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="showring-bench-")))
        roles: dict[str, list[Process]]
        if backend == "sqlite":
            servers = [stack.enter_context(Server(folder, *FLAGS, *more_flags))]
            roles = {"server": [*servers]}
        else:
            postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis(folder))
            flags = (*FLAGS, *more_flags, "--database", postgres.new_database(), "--redis", redis.url)
            servers = [Server(folder, *flags, role="referee")]
            others: dict[str, list[Process]] = {
                role: [Server(folder, *flags, role=role)] for role in ("worker", "scheduler")
            }
            start_together(stack, *servers, *chain(*others.values()))
            roles = {"referee": [*servers], **others, "postgres": [postgres], "redis": [redis]}
        yield LadderRig(folder, stack, servers, roles, stack.enter_context(closing(Database(servers[0].database_url))))
