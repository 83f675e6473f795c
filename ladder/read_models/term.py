"""A whole competition as files: all the code, the grades, the standings and the replays."""

import gzip
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection

from ladder.competitions.roster import folder_of
from ladder.read_models.grades import Grades, Results
from ladder.store.competitions.competitions import StoredCompetition
from ladder.store.db.database import Database
from ladder.store.hosting import bundles
from ladder.store.matches import exports, matches
from ladder.store.ratings import ladders, ratings
from ladder.tournaments.times import in_iso
from showring.bundle import archives
from showring.bundle.limits import BundleLimits
from showring.files import to_csv

REPLAYS_A_PIECE = 500
#: A bundle passed the limits of its day, which may have been lowered since.
_NO_LIMITS = BundleLimits(1 << 20, 1 << 20, 1 << 30)


class Piece(NamedTuple):
    """Part of a file. A file's pieces come one after another."""

    path: str
    data: bytes


def pieces(database: Database, competition: StoredCompetition) -> Iterator[Piece]:
    """No connection is held between two pieces, so a slow reader costs the server nothing."""
    with database.snapshot() as connection:
        results = Results(connection, competition)
        tables = {
            "grades.csv": Grades.read(connection, competition).as_csv(),
            "standings.csv": _standings(connection, competition),
            "uploads.csv": _uploads(competition, results),
        }
    if results.final:
        tables["final.json"] = results.final.model_dump_json(indent=2)
    yield from (Piece(path, text.encode()) for path, text in tables.items())
    yield from _code(database, results)
    yield from _replays(database, competition)


def _standings(connection: Connection, competition: StoredCompetition) -> str:
    rows = ratings.standings_of(connection, ladders.find(connection, competition.rules.ladder).id)
    return to_csv(
        ("rank", "bot", "baseline", "version", "rating", "interval", "matches"),
        (
            (
                row.rank,
                row.bot,
                row.baseline,
                row.version,
                round(row.fit.rating, 1),
                round(row.fit.interval, 1),
                row.matches,
            )
            for row in rows
        ),
    )


def _uploads(competition: StoredCompetition, results: Results) -> str:
    zone = competition.rules.timezone
    return to_csv(
        ("team", "version", "label", "uploaded_at", "status", "draft", "late", "sha256"),
        (
            (
                team.name,
                each.number,
                each.label,
                in_iso(each.arrived_at, zone),
                each.status,
                each.draft,
                each.late,
                each.bundle,
            )
            for team in results.teams
            for each in results.submitted[team.id]
        ),
    )


def _code(database: Database, results: Results) -> Iterator[Piece]:
    for team in results.teams:
        folder, graded = folder_of(team.name, team.id), results.graded(team)
        for version in results.submitted[team.id]:
            if version.status != bundles.DELETED:
                with database.read() as connection:
                    archive = bundles.archive_of(connection, version.bundle)
                yield Piece(f"uploads/{folder}/{version.number}.zip", archive)
                if version == graded:
                    files = archives.unpack(archive, _NO_LIMITS)
                    yield from (Piece(f"final/{folder}/{path}", data) for path, data in files.items())


def _replays(database: Database, competition: StoredCompetition) -> Iterator[Piece]:
    """Each piece is a whole gzip member."""
    after = 0
    while True:
        with database.snapshot() as connection:
            page = exports.of_competition(connection, competition.id, after, REPLAYS_A_PIECE)
        lines = b"".join(msgspec.json.encode(matches.replay_from(match, record)) + b"\n" for match, record in page)
        yield Piece("replays.jsonl.gz", gzip.compress(lines, mtime=0))
        if len(page) < REPLAYS_A_PIECE:
            return
        after = page[-1][0].id
