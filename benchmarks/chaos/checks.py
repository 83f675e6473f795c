"""What must hold after a run."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.read_models.tournaments import Tournament
from ladder.store.audit import audit
from ladder.store.matches import matches
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.status import Status
from ladder.store.ratings import ladders
from ladder.store.tables import play
from ladder.store.tournaments import tournaments
from rig.crowd import view_digest

#: Their process is one of the victims, so they may forfeit. No other bot may.
UNLUCKY = "unlucky"


@dataclass
class Findings:
    faults: Counter[str] = field(default_factory=Counter)
    #: From the end of a fault until a match that was made after it had been rated.
    slowest_recovery_seconds: float = 0
    matches: int = 0
    hosted_matches: int = 0
    resumed_matches: int = 0
    finished_tournaments: int = 0
    turns_seen: int = 0
    unlucky_forfeits: int = 0
    #: By reason.
    voids: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)


def check(connection: Connection, folder: Path, findings: Findings) -> None:
    seen = defaultdict(list)
    for file in folder.glob("*.seen"):
        for line in file.read_text().splitlines():
            match_id, *rest = json.loads(line)
            seen[match_id].append(rest)
    last_id, rated = 0, 0
    while page := matches.where(connection, play.matches.c.id > last_id):
        for match in page:
            problems = _check_match(connection, match, seen.pop(match.id, []), findings)
            findings.problems += (f"match {match.id}: {problem}" for problem in problems)
            rated += bool(match.outcome and match.ladder_id)
        last_id = page[-1].id
    findings.problems += (f"match {match_id}: a bot saw it, and it isn't stored" for match_id in seen)
    orders = connection.scalar(sa.select(sa.func.count(play.matches.c.rating_order.distinct())))
    if not rated == orders == ladders.find(connection, "plant").rated:
        findings.problems.append("some match was rated twice, or never")
    findings.problems += _check_tournaments(connection, findings)
    findings.problems += audit(connection).problems


def _check_match(
    connection: Connection, match: StoredMatch, seen: list[list[object]], findings: Findings
) -> Iterator[str]:
    if match.void_reason:
        findings.voids[match.void_reason] += 1
        return
    if match.status is not Status.FINISHED or match.outcome is None:
        yield f"it is {match.status}"
        return
    findings.matches += 1
    findings.hosted_matches += any(seat.hosted for seat in match.seats)
    findings.resumed_matches += match.claims > 1
    for seat in match.seats:
        if seat.forfeit and seat.name.startswith(UNLUCKY):
            findings.unlucky_forfeits += 1
        elif seat.forfeit:
            yield f"{seat.name} forfeited ({seat.forfeit})"
    true: list[list[object]] = [[match.outcome.ranks]]
    turns = Counter[int]()
    for _, state in matches.replay_of(connection, match).positions():
        turns.update(state.to_move)
        true += [[seat, turns[seat], view_digest(msgspec.json.encode(state.view(seat)))] for seat in state.to_move]
    findings.turns_seen += sum(len(sight) > 1 for sight in seen)
    yield from (f"a bot saw {sight}, which the stored moves don't lead to" for sight in seen if sight not in true)


def _check_tournaments(connection: Connection, findings: Findings) -> Iterator[str]:
    for stored in tournaments.with_status(connection, *tournaments.TournamentStatus):
        whole = Tournament.read(connection, stored.id)
        statuses = {match.status for each in whole.rounds for pairing in each.pairings for match in pairing.matches}
        findings.finished_tournaments += whole.status == "finished"
        if (whole.status, statuses) != ("finished", {"finished"}):
            yield f"tournament {whole.id} is {whole.status}, and its matches are {sorted(statuses)}"
