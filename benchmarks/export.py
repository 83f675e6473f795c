"""How long `showring export` takes over 10,000 Plant matches, from a real server on SQLite."""

import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from ladder.store.accounts import accounts, bots
from ladder.store.db.database import Database
from ladder.store.db.locks import Lock
from ladder.store.matches import journal, matches, queue
from ladder.store.matches.records import Record
from ladder.store.ratings import ladders, running_elo
from rig.showring import Server
from showring.bots import Random
from showring.learn import decisions
from showring.local.arena import play_match

MATCHES, AT_ONCE, TARGET_SECONDS = 10_000, 500, 10


def fill(database: Database) -> None:
    """Random matches, stored as a referee stores them."""
    with database.write() as connection:
        ladder, owner = ladders.find(connection, "plant"), accounts.create(connection, "owner")
        ids = [bots.find_or_create(connection, owner, name, "plant").id for name in ("one", "two")]
        order = queue.Order(ladder.setup_id, [(bot, bots.add_version(connection, bot, "")) for bot in ids], ladder.id)
        lease = journal.take_lease(connection, "benchmark")
    for commit in range(1, 1 + MATCHES // AT_ONCE):
        with database.write() as connection:
            queued = queue.add(connection, [order] * AT_ONCE)
            journal.claim(connection, lease, queued)
            started = [matches.get(connection, match_id) for match_id in queued]
        played = {each.id: play_match(each.game, [Random] * 2, each.seed, each.setup.clock) for each in started}
        finishes = [journal.Finish(id, m.outcome, {}, Record.of(m).pack()) for id, m in played.items() if m.outcome]
        journal.write(database, lease, journal.Commit(commit, finishes=finishes))
        with database.write(Lock.RATING) as connection:
            while running_elo.rate_waiting(connection, ladder.id, 16):
                pass


def main() -> None:
    with TemporaryDirectory() as folder:
        server, file = Server(Path(folder), "--no-house"), Path(folder, "plant.jsonl.gz")
        with server:
            pass  # it makes the database
        with closing(Database(server.database_url)) as database:
            fill(database)
        with server:
            began = time.perf_counter()
            saved = server.json("export", "plant", file)["matches"]
            seconds = time.perf_counter() - began
        print(f"{saved:,} matches in {seconds:.1f} s, as {file.stat().st_size / 1e6:.1f} MB")
        began = time.process_time()
        count = sum(1 for _ in decisions(file))
        print(f"{count:,} decisions read back in {time.process_time() - began:.1f} s of processor time")
    sys.exit(saved != MATCHES or seconds > TARGET_SECONDS)


if __name__ == "__main__":
    main()
