"""Unrated matches that owners have asked for. They wait here, and not in the queue, until their bots can be spared."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection, Row

from ladder import clock, limits
from ladder.errors import NotFound, NotNow, OverLimit
from ladder.store.accounts.bots import FULL_NAME, READY, versions_named
from ladder.store.matches import matches, queue
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.status import OPEN, MatchKind
from ladder.store.tables import play
from ladder.store.tables.hosting import challenges, uploads
from ladder.store.tables.people import accounts, bots, versions

_MATCH = play.matches.c
_IS_CHALLENGE = _MATCH.kind == MatchKind.CHALLENGE
_VERSIONS = (
    sa.select(versions, FULL_NAME, bots.c.account_id, bots.c.active_version_id, accounts.c.banned, uploads.c.draft)
    .add_columns(bots.c.competition_id, accounts.c.role, uploads.c.late)
    .add_columns(sa.func.coalesce(uploads.c.ladder, bots.c.ladder).label("ladder"))
    .select_from(versions.join(bots).join(accounts).outerjoin(uploads))
)


def version_named(connection: Connection, name: str, game: str, account_id: int) -> Row[Any]:
    """The version that an account means by a name, if it may bring that one to a challenge."""
    named = versions_of(connection, versions_named(connection, name, game))
    if "@" not in name:
        active = [v for v in named if v.id == v.active_version_id]
        named = active or [
            v for v in named if v.account_id == account_id and v.bundle and v.status == READY and not v.late
        ]
    if not named:
        raise NotNow(f"{name.strip()} has no active version")
    version = named[0]
    if version.draft and version.account_id != account_id:
        raise NotNow(f"{version.full_name}@{version.number} is its owner's draft")
    if problem := why_unfit(version):
        raise NotNow(problem)
    return version


def versions_of(connection: Connection, ids: Collection[int]) -> Sequence[Row[Any]]:
    """Newest first."""
    return connection.execute(_VERSIONS.where(versions.c.id.in_(ids)).order_by(versions.c.id.desc())).all()


def why_unfit(version: Row[Any]) -> str | None:
    name = f"{version.full_name}@{version.number}"
    if version.banned:
        return f"the team of {name} is disqualified" if version.competition_id else f"the owner of {name} is banned"
    if version.late:
        return f"{name} arrived after the deadline, and the staff have not accepted it"
    if version.status != READY:
        return f"{name} has not passed its trial, or its files were deleted"
    return None if version.bundle or version.id == version.active_version_id else f"{name} no longer dials in"


def check_allowance(connection: Connection, account_id: int, more: int) -> None:
    recent = challenges.c.account_id == account_id, challenges.c.created_at > clock.now() - 86_400
    left = limits.CHALLENGES_A_DAY - connection.execute(sa.select(sa.func.count()).where(*recent)).scalar_one()
    if more > left:
        raise OverLimit(
            f"an account may ask for {limits.CHALLENGES_A_DAY} challenge matches in 24 hours; you have {left} left"
        )


def add(connection: Connection, account_id: int, setup_id: int, tables: Sequence[Sequence[Row[Any]]]) -> list[int]:
    """A table has a version for each seat."""
    shared = {"account_id": account_id, "setup_id": setup_id, "created_at": clock.now()}
    rows = [{"players": [(version.bot_id, version.id) for version in table], **shared} for table in tables]
    return sorted(connection.scalars(sa.insert(challenges).returning(challenges.c.id), rows))


def read(connection: Connection, account_id: int, ids: Collection[int]) -> list[tuple[int, StoredMatch | None, str]]:
    """Each one's id, its latest try, and why it was called off."""
    limits.page_size(len(ids))
    own = challenges.c.account_id == account_id, challenges.c.id.in_([each for each in ids if each < 1 << 31])
    reasons = dict(connection.execute(sa.select(challenges.c.id, challenges.c.reason).where(*own)).all())
    if unknown := set(ids) - reasons.keys():
        raise NotFound(f"you have no challenge {min(unknown)}")
    tries = {m.fixture: m for m in matches.where(connection, _IS_CHALLENGE, _MATCH.fixture.in_(ids), limit=None)}
    return [(each, tries.get(each), reasons[each]) for each in ids]


def next_up(connection: Connection) -> tuple[Sequence[Row[Any]], int]:
    """The oldest that waits of each account that has none under way, and how many are under way."""
    oldest = sa.select(sa.func.min(challenges.c.id)).where(challenges.c.waiting).group_by(challenges.c.account_id)
    waiting = connection.execute(
        sa.select(challenges).where(challenges.c.id.in_(oldest)).order_by(challenges.c.id)
    ).all()
    if not waiting:
        return [], 0
    under_way = sa.select(_MATCH.fixture).where(_MATCH.status.in_(OPEN), _IS_CHALLENGE)
    busy = connection.scalars(sa.select(challenges.c.account_id).where(challenges.c.id.in_(under_way))).all()
    return [challenge for challenge in waiting if challenge.account_id not in busy], len(busy)


def was_latest_match_of(connection: Connection, bot_id: int) -> bool:
    latest = matches.newest_ids(play.seats.c.bot_id, play.seats.c.match_id, bot_id).limit(1).scalar_subquery()
    return connection.scalar(sa.select(_MATCH.id).where(_MATCH.id == latest, _IS_CHALLENGE)) is not None


def start(connection: Connection, challenge: Row[Any]) -> None:
    queue.add(connection, [queue.Order(challenge.setup_id, challenge.players, None, MatchKind.CHALLENGE, challenge.id)])
    connection.execute(sa.update(challenges).where(challenges.c.id == challenge.id).values(waiting=False))


def call_off(connection: Connection, challenge: Row[Any], reason: str) -> None:
    connection.execute(
        sa.update(challenges).where(challenges.c.id == challenge.id).values(waiting=False, reason=reason)
    )
