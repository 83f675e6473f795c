"""A bot's record. Why its actions were refused, and why it is paused, are for its owner alone."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime

from fastapi import APIRouter

from dashboard.api.ladders import Result, Standing, availability_of, result_of, with_form
from dashboard.api.matches import match_page
from dashboard.api.model import Page, page_of
from dashboard.visit import PAGE, Before, Limit, Offset, Season, Visit
from ladder.read_models.base import Model, moment
from ladder.read_models.matches import Match
from ladder.store import public_queries
from ladder.store.matches import history
from ladder.store.public_queries import Availability
from ladder.store.ratings import ladders, ratings

router = APIRouter(prefix="/bots/{game}/{owner}/{name}", tags=["bots"])

#: How far back a bot's chart, head to head and faults reach.
RECENT_MATCHES = 300


class LadderSeason(Model):
    ladder: str
    season: int


class VersionResult(Result):
    version: int


class Rival(Model):
    """How often the bot placed ahead of another, level with it, and behind it."""

    bot: str
    ahead: int
    level: int
    behind: int


class Fault(Model):
    cause: str
    """timeout, illegal, away or crash."""
    matches: list[int]
    """Those that it forfeited for this cause, newest first."""


class Bot(Model):
    name: str
    game: str
    availability: Availability
    created_at: datetime
    on: LadderSeason
    """Where the standing and the results come from."""
    rated_on: list[LadderSeason]
    standing: Standing | None
    results: list[VersionResult]
    """Those of its last 300 matches that this season rated, oldest first. Rivals and faults count the same ones."""
    rivals: list[Rival]
    faults: list[Fault]


class Version(Model):
    number: int
    label: str
    status: str
    """ready, or for an upload trial or failed."""
    active: bool
    hosted: bool
    created_at: datetime
    rating: float | None
    interval: float | None
    matches: int


@router.get("")
def get_bot(visit: Visit, game: str, owner: str, name: str, ladder: str | None = None, season: Season = 0) -> Bot:
    """A bot's standing, recent results, head to head and faults, by default on the ladder that it plays on."""
    connection = visit.connection
    bot = public_queries.find_bot(connection, f"{owner}/{name}", game)
    on = ladders.find(connection, ladder or bot.ladder, season)
    results = history.results(connection, [bot.id], on.id, RECENT_MATCHES)[bot.id]
    own_row = [row for row in ratings.standings_of(connection, on.id) if row.bot_id == bot.id]
    rated_on = ladders.by_ids(connection, public_queries.ladders_of(connection, bot.id))
    numbers = public_queries.version_numbers(connection, bot.id)
    return Bot(
        name=bot.full_name,
        game=bot.game,
        availability=availability_of(visit, [bot.id])[bot.id],
        created_at=moment(bot.created_at),
        on=LadderSeason(ladder=on.name, season=on.season),
        rated_on=[LadderSeason(ladder=other.name, season=other.season) for other in rated_on],
        standing=next(iter(with_form(visit, on, own_row)), None),
        results=[VersionResult(**dict(result_of(r)), version=numbers[r.own.version_id]) for r in results],
        rivals=_rivals(visit, results),
        faults=_faults(results),
    )


@router.get("/versions")
def list_versions(
    visit: Visit,
    game: str,
    owner: str,
    name: str,
    ladder: str | None = None,
    season: Season = 0,
    limit: Limit = PAGE,
    offset: Offset = 0,
) -> Page[Version]:
    """A bot's versions, newest first, each with its rating."""
    bot = public_queries.find_bot(visit.connection, f"{owner}/{name}", game)
    on = ladders.find(visit.connection, ladder or bot.ladder, season)
    versions = [
        Version(
            number=row.number,
            label=row.label,
            status=row.status,
            active=row.id == bot.active_version_id,
            hosted=row.bundle is not None,
            created_at=moment(row.created_at),
            rating=row.rating,
            interval=row.interval,
            matches=row.matches or 0,
        )
        for row in public_queries.versions(visit.connection, bot.id, on.id, limit + 1, offset)
    ]
    return page_of(versions, limit, lambda _: offset + limit)


@router.get("/matches")
def list_bot_matches(
    visit: Visit, game: str, owner: str, name: str, limit: Limit = PAGE, before: Before = 0
) -> Page[Match]:
    """A bot's matches of every kind, newest first."""
    bot = public_queries.find_bot(visit.connection, f"{owner}/{name}", game)
    return match_page(history.matches_of(visit.connection, bot.id, limit + 1, before), limit)


def _rivals(visit: Visit, results: Sequence[history.Result]) -> list[Rival]:
    """The most often met come first."""
    met = defaultdict[int, Counter[str]](Counter)
    for result in results:
        own = result.own
        for other in result.table:
            if other.bot_id != own.bot_id:
                order = "ahead" if own.rank < other.rank else "level" if own.rank == other.rank else "behind"
                met[other.bot_id][order] += 1
    names = public_queries.names(visit.connection, list(met))
    return [
        Rival(bot=names[bot_id], ahead=count["ahead"], level=count["level"], behind=count["behind"])
        for bot_id, count in sorted(met.items(), key=lambda rival: (-rival[1].total(), names[rival[0]]))
    ]


def _faults(results: Sequence[history.Result]) -> list[Fault]:
    by_cause = defaultdict(list)
    for result in reversed(results):
        if result.own.forfeit:
            by_cause[result.own.forfeit].append(result.match_id)
    return [Fault(cause=cause, matches=matches) for cause, matches in by_cause.items()]
