"""A competition's baselines, and the matches against them. As in a tournament, only the matches are stored."""

from collections import Counter
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy import ColumnElement, Connection

from ladder import limits
from ladder.store.accounts import bots
from ladder.store.competitions.competitions import StoredCompetition
from ladder.store.hosting import challenges
from ladder.store.matches import matches
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.status import DECIDED, UNLISTED, UNSETTLED, MatchKind, Status
from ladder.store.tables import play

_MATCH = play.matches.c


@dataclass(frozen=True, slots=True)
class Baseline:
    bot_id: int
    #: None for a house bot, which plays as it is.
    version_id: int | None
    #: As "house/greedy" or "owner/name@2".
    name: str
    #: False once its owner is banned or erased.
    can_play: bool


def of(connection: Connection, competition: StoredCompetition) -> list[Baseline]:
    return [_baseline(connection, bot_id, version_id) for bot_id, version_id in competition.baselines]


def count_matches(connection: Connection, competition: StoredCompetition) -> Counter[tuple[int, int]]:
    """By a version's id and its rival bot's: the matches that are under way, played, or given up."""
    own, rival = play.seats.alias(), play.seats.alias()
    pairs = own.c.version_id, rival.c.bot_id
    query = sa.select(*pairs, sa.func.count(_MATCH.id.distinct())).select_from(
        play.matches.join(own).join(rival, rival.c.match_id == _MATCH.id)
    )
    counted = (_MATCH.status != Status.VOID) | (_MATCH.attempt >= limits.ATTEMPTS)
    rows = connection.execute(query.where(_own(competition), counted, own.c.bot_id != rival.c.bot_id).group_by(*pairs))
    return Counter({(version_id, bot_id): count for version_id, bot_id, count in rows})


def any_unsettled(connection: Connection, competition: StoredCompetition) -> bool:
    """Whether any of these, or of its tournaments' or its ladder's matches, is still to be played or rated."""
    waiting = sa.select(_MATCH.id).where(_MATCH.status.in_(UNSETTLED), _MATCH.competition_id == competition.id)
    return connection.scalar(waiting.where(_MATCH.kind.not_in((*UNLISTED, MatchKind.CHALLENGE))).limit(1)) is not None


def results(connection: Connection, competition: StoredCompetition) -> list[StoredMatch]:
    return matches.where(connection, _own(competition), _MATCH.status.in_(DECIDED), limit=None)


def _own(competition: StoredCompetition) -> ColumnElement[bool]:
    return (_MATCH.kind == MatchKind.BASELINE) & (_MATCH.fixture == competition.id)


def _baseline(connection: Connection, bot_id: int, version_id: int | None) -> Baseline:
    if version_id is None:
        return Baseline(bot_id, None, bots.get(connection, bot_id).full_name, True)
    (version,) = challenges.versions_of(connection, [version_id])
    return Baseline(bot_id, version_id, f"{version.full_name}@{version.number}", not challenges.why_unfit(version))
