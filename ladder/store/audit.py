"""Checks the whole store against itself: every match is played again, and every Elo worked out again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import isclose

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.store.matches import journal, matches
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.status import Status
from ladder.store.ratings import ladders, running_elo
from ladder.store.ratings.ladders import Ladder
from ladder.store.ratings.running_elo import Tally
from ladder.store.tables import people, play
from showring.games.game import BadSetup
from showring.match import Match


@dataclass
class Findings:
    #: Finished matches, and how many of them can't be played again because their rules are no longer installed.
    matches: int = 0
    older_rules: int = 0
    problems: list[str] = field(default_factory=list)


def audit(connection: Connection, progress: Callable[[int], None] = lambda checked: None) -> Findings:
    """Give this a snapshot, and it can run beside a live server."""
    findings, last_id = Findings(), 0
    while page := matches.where(connection, play.matches.c.id > last_id):
        for match in page:
            _check_match(connection, match, findings)
        last_id = page[-1].id
        progress(findings.matches)
    for ladder in ladders.where(connection):
        if not ladder.setup.problem:
            findings.problems += (
                f"ladder {ladder.name}, season {ladder.season}: {problem}" for problem in _check_elo(connection, ladder)
            )
    findings.problems += _check_links(connection)
    return findings


def _check_match(connection: Connection, match: StoredMatch, findings: Findings) -> None:
    findings.matches += match.outcome is not None
    try:
        if len(match.seats) != match.setup.seats:
            raise ValueError(f"{len(match.seats)} of its {match.setup.seats} seats are stored")
        game = match.game
        if match.outcome:
            matches.replay_of(connection, match).verify()
        elif match.status is Status.RUNNING:
            Match.rebuild(game, match.seed, match.setup.clock, journal.entries_of(connection, match.id))
    except BadSetup:
        findings.older_rules += match.outcome is not None
    except Exception as problem:  # damage can take any form, and the audit goes on past it
        findings.problems.append(f"match {match.id}: {problem}")


def _check_elo(connection: Connection, ladder: Ladder) -> Iterator[str]:
    tally, last_order, differed = Tally(), 0, False
    try:
        for match, elos in running_elo.recount(connection, ladder.id, tally):
            if match.rating_order is None or not last_order < match.rating_order <= ladder.rated:
                yield f"match {match.id} has no place of its own in the order of rating"
            last_order = match.rating_order or last_order
            if not differed and not all(map(_same, match.elos, elos)):
                differed = True  # every later Elo of these bots would differ too
                yield f"match {match.id} left Elos of {list(match.elos)}, which should be {elos}"
    except BadSetup:  # some were played with options that the game no longer has
        return
    except (TypeError, IndexError, ValueError):
        yield "a rated match has no whole result"
        return
    stored = running_elo.stored_tally(connection, ladder.id)
    for bot in sorted(tally.keys() | stored.keys()):
        ours, theirs = tally.get(bot), stored.get(bot)
        if not (ours and theirs and _same(theirs.elo, ours.elo) and theirs.matches == ours.matches):
            yield f"bot {bot} has {theirs or 'no standing'}, which should be {ours or 'none'}"


def _check_links(connection: Connection) -> Iterator[str]:
    bots, versions = people.bots, people.versions
    own_version = sa.exists().where(versions.c.id == bots.c.active_version_id, versions.c.bot_id == bots.c.id)
    for bot_id in connection.scalars(sa.select(bots.c.id).where(bots.c.active_version_id.is_not(None), ~own_version)):
        yield f"bot {bot_id}: its active version is not one of its own"
    seated = sa.exists().where(play.seats.c.match_id == play.matches.c.id)
    for match_id in connection.scalars(sa.select(play.matches.c.id).where(~seated)):
        yield f"match {match_id}: none of its seats is stored"
    leased = sa.exists().where(play.referees.c.id == play.matches.c.referee_id)
    for match_id in connection.scalars(
        sa.select(play.matches.c.id).where(play.matches.c.referee_id.is_not(None), ~leased)
    ):
        yield f"match {match_id}: it is held under a lease that has ended"


def _same(stored: float | None, right: float) -> bool:
    return stored is not None and isclose(stored, right, abs_tol=1e-6)
