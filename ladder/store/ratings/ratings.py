"""The stored fit, and the standings that it orders."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, dataclass
from itertools import pairwise

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder import clock
from ladder.store.accounts.accounts import Role
from ladder.store.accounts.bots import FULL_NAME
from ladder.store.db.database import upsert
from ladder.store.tables.people import accounts, bots, versions
from ladder.store.tables.play import ladders
from ladder.store.tables.ratings import standings, version_ratings
from showring.rating.scale import NEWCOMER, Advantage, Rating, successor_of

_FIT = (version_ratings.c.rating, version_ratings.c.interval, version_ratings.c.matches)
_BEST_FIRST = (version_ratings.c.rating.desc(), standings.c.elo.desc(), standings.c.bot_id)
_IS_BASELINE = ladders.c.competition_id.is_not(None) & bots.c.competition_id.is_(None)
_RANK = sa.func.sum(sa.case((_IS_BASELINE, 0), else_=1)).over(order_by=_BEST_FIRST)
_STANDINGS = (
    sa.select(standings, FULL_NAME, versions.c.number, *_FIT[:2], version_ratings.c.matches.label("version_matches"))
    .add_columns(bots.c.active_version_id, accounts.c.role, _IS_BASELINE.label("baseline"), _RANK.label("rank"))
    .select_from(standings)
    .join(ladders, ladders.c.id == standings.c.ladder_id)
    .join(bots, bots.c.id == standings.c.bot_id)
    .join(accounts)
    .join(versions, versions.c.id == standings.c.version_id)
    .join(
        version_ratings,
        (version_ratings.c.ladder_id == standings.c.ladder_id) & (version_ratings.c.version_id == versions.c.id),
    )
    .where(~accounts.c.banned, accounts.c.role != Role.ERASED)
    .order_by(*_BEST_FIRST)
)
_OF_LADDER = _STANDINGS.where(standings.c.ladder_id == sa.bindparam("ladder"))


@dataclass(frozen=True, slots=True)
class Standing:
    """`fit` is of the version that played last. `elo` and `matches` run on from version to version."""

    #: 0 for a baseline, which takes no place among a competition's teams.
    rank: int
    bot_id: int
    bot: str
    version_id: int
    version: int
    fit: Rating
    elo: float
    matches: int
    seat_counts: list[int]
    retired: bool = False
    #: True of every baseline too.
    house: bool = False
    baseline: bool = False


def standings_of(connection: Connection, ladder_id: int, limit: int | None = None, offset: int = 0) -> list[Standing]:
    page = _OF_LADDER if limit is None and not offset else _OF_LADDER.limit(limit).offset(offset)
    rows = connection.execute(page, {"ladder": ladder_id})
    return [
        Standing(
            0 if r.baseline else r.rank,
            r.bot_id,
            r.full_name,
            r.version_id,
            r.number,
            Rating(r.rating, r.interval, r.version_matches),
            r.elo,
            r.matches,
            r.seat_counts,
            r.active_version_id is None and not r.baseline,
            bool(r.baseline or r.role == Role.HOUSE),
            bool(r.baseline),
        )
        for r in rows
    ]


def of_the_house(connection: Connection, ladder_id: int) -> dict[str, float]:
    """By name, the ratings of the house bots or baselines that have played on a ladder, best first."""
    theirs = (accounts.c.role == Role.HOUSE) | _IS_BASELINE
    rows = connection.execute(_STANDINGS.where(standings.c.ladder_id == ladder_id, theirs))
    return {row.full_name: row.rating for row in rows}


def of_versions(connection: Connection, bot_id: int) -> dict[int, Rating]:
    """By version, in the current season of the bot's ladder."""
    name = sa.select(bots.c.ladder).where(bots.c.id == bot_id).scalar_subquery()
    query = sa.select(versions.c.id, *_FIT).select_from(version_ratings.join(versions).join(ladders))
    own = versions.c.bot_id == bot_id, ladders.c.name == name, ladders.c.closed_at.is_(None)
    return {version_id: Rating(*fit) for version_id, *fit in connection.execute(query.where(*own))}


def leader_of(connection: Connection, ladder_id: int) -> str | None:
    best = connection.execute(_STANDINGS.where(standings.c.ladder_id == ladder_id, ~_IS_BASELINE).limit(1)).first()
    return best.full_name if best else None


def on_ladder(connection: Connection, ladder_id: int) -> dict[int, Rating]:
    """By version."""
    query = sa.select(version_ratings.c.version_id, *_FIT).where(version_ratings.c.ladder_id == ladder_id)
    return {version_id: Rating(*fit) for version_id, *fit in connection.execute(query)}


def is_fitted(connection: Connection, ladder_id: int) -> bool:
    """Whether the fit takes in every match that has been rated."""
    return bool(
        connection.scalar(sa.select(ladders.c.revision == ladders.c.fitted_revision).where(ladders.c.id == ladder_id))
    )


def welcome(connection: Connection, ladder_id: int, version_ids: Collection[int]) -> None:
    """Give versions that are new to a ladder the rating that they start from, until the next fit."""
    on_ladder = version_ratings.c.ladder_id == ladder_id
    known = sa.select(version_ratings.c.version_id).where(on_ladder, version_ratings.c.version_id.in_(version_ids))
    for version_id in sorted(set(version_ids) - set(connection.scalars(known))):
        bot_id = sa.select(versions.c.bot_id).where(versions.c.id == version_id).correlate(None).scalar_subquery()
        earlier = sa.select(*_FIT).join(versions).where(on_ladder, versions.c.bot_id == bot_id)
        before = connection.execute(earlier.order_by(versions.c.number.desc()).limit(1)).first()
        _store(connection, ladder_id, {version_id: successor_of(Rating(*before)) if before else NEWCOMER})


def lineage(connection: Connection, ladder_id: int) -> tuple[dict[int, int], dict[int, float]]:
    """For the versions that have played on a ladder: the one before each, and each one's last rating."""
    played = sa.select(versions.c.id, versions.c.bot_id, version_ratings.c.rating).join(version_ratings)
    rows = connection.execute(
        played.where(version_ratings.c.ladder_id == ladder_id).order_by(versions.c.bot_id, versions.c.number)
    ).all()
    predecessors = {later.id: earlier.id for earlier, later in pairwise(rows) if earlier.bot_id == later.bot_id}
    return predecessors, {row.id: row.rating for row in rows}


def outdated(connection: Connection) -> list[int]:
    """The ladders that are due a new fit."""
    return list(connection.scalars(sa.select(ladders.c.id).where(_is_due())))


def claim_refit(connection: Connection, ladder_id: int, seconds: float) -> int | None:
    """Keep other workers off a ladder's fit for a while. Return the revision to fit, unless another was quicker."""
    claimed = sa.update(ladders).where(ladders.c.id == ladder_id, _is_due()).values(refit_after=clock.now() + seconds)
    revision: int | None = connection.scalar(claimed.returning(ladders.c.revision))
    return revision


def store_fit(
    connection: Connection,
    ladder_id: int,
    revision: int,
    ratings: Mapping[int, Rating],
    seats: Sequence[Advantage],
    rest: float,
) -> None:
    """Store a fit unless a later one is there, and allow the next after a rest."""
    newer = sa.update(ladders).where(ladders.c.id == ladder_id, ladders.c.fitted_revision < revision)
    fitted = newer.values(
        fitted_revision=revision, refit_after=clock.now() + rest, seat_advantages=list(map(astuple, seats))
    )
    if connection.execute(fitted).rowcount:
        _store(connection, ladder_id, ratings)


def _is_due() -> sa.ColumnElement[bool]:
    return sa.and_(ladders.c.revision != ladders.c.fitted_revision, ladders.c.refit_after <= clock.now())


def _store(connection: Connection, ladder_id: int, ratings: Mapping[int, Rating]) -> None:
    rows = [
        {
            "ladder_id": ladder_id,
            "version_id": version,
            "rating": fit.rating,
            "interval": fit.interval,
            "matches": fit.matches,
        }
        for version, fit in ratings.items()
    ]
    upsert(connection, version_ratings, rows)
