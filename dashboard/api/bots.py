"""A bot's record. Why its actions were refused, and why it is paused, are for its owner alone."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime

from fastapi import APIRouter

from dashboard.api.games import known_slug
from dashboard.api.ladders import Result, Standing, availability_of, result_of, with_form
from dashboard.api.matches import match_page
from dashboard.api.model import Page, page_of
from dashboard.api.parameters import BotName, GameSlug, OwnerName
from dashboard.visit import PAGE, Before, GameFilter, LadderFilter, Limit, Offset, Search, Season, Visit
from ladder.read_models.base import Model, moment
from ladder.read_models.matches import LadderSeason, Match
from ladder.store import public_queries
from ladder.store.matches import history
from ladder.store.public_queries import Availability
from ladder.store.ratings import ladders, ratings

router = APIRouter(prefix="/bots", tags=["bots"])

#: How far back a bot's chart, head to head and faults reach.
RECENT_MATCHES = 300


class Listed(Model):
    __qualname__ = "ListedBot"

    name: str
    game: str
    ladder: str
    """The one that it plays on."""
    availability: Availability


class VersionResult(Result):
    version: int


class Rival(Model):
    """How often the bot placed ahead of another, level with it, and behind it."""

    bot: str
    ahead: int
    level: int
    behind: int
    matches: list[int]
    """Those in which they met, newest first."""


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
    """Its last 300 results in this season, oldest first. Rivals and faults count the same ones."""
    rivals: list[Rival]
    faults: list[Fault]


class Version(Model):
    number: int
    label: str
    status: str
    """ready, or for an upload trial, failed or deleted."""
    active: bool
    hosted: bool
    created_at: datetime
    rating: float | None
    interval: float | None
    matches: int


@router.get("")
def list_bots(
    visit: Visit, q: Search = "", game: GameFilter = None, limit: Limit = PAGE, offset: Offset = 0
) -> Page[Listed]:
    """Bots, in order of name."""
    rows = public_queries.bots_named(visit.connection, q, known_slug(visit, game), limit + 1, offset)
    states = availability_of(visit, [row.id for row in rows])
    found = [Listed(name=row.full_name, game=row.game, ladder=row.ladder, availability=states[row.id]) for row in rows]
    return page_of(found, limit, lambda _: offset + limit)


@router.get("/{game}/{owner}/{name}")
def get_bot(
    visit: Visit, game: GameSlug, owner: OwnerName, name: BotName, ladder: LadderFilter = None, season: Season = 0
) -> Bot:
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
        results=[VersionResult(**dict(result_of(r, on)), version=numbers[r.own.version_id]) for r in results],
        rivals=_rivals(visit, results),
        faults=_faults(results),
    )


@router.get("/{game}/{owner}/{name}/versions")
def list_versions(
    visit: Visit,
    game: GameSlug,
    owner: OwnerName,
    name: BotName,
    ladder: LadderFilter = None,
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


@router.get("/{game}/{owner}/{name}/matches")
def list_bot_matches(
    visit: Visit,
    game: GameSlug,
    owner: OwnerName,
    name: BotName,
    ladder: LadderFilter = None,
    season: Season = 0,
    limit: Limit = PAGE,
    before: Before = 0,
) -> Page[Match]:
    """A bot's matches, newest first: of every kind, or with `ladder` or `season` those that the season has rated."""
    bot = public_queries.find_bot(visit.connection, f"{owner}/{name}", game)
    ladder_id = ladders.find(visit.connection, ladder or bot.ladder, season).id if ladder or season else None
    return match_page(visit, history.matches_of(visit.connection, bot.id, limit + 1, before, ladder_id), limit)


def _rivals(visit: Visit, results: Sequence[history.Result]) -> list[Rival]:
    """The most often met come first."""
    met, ids = defaultdict[int, Counter[str]](Counter), defaultdict[int, set[int]](set)
    for result in results:
        own = result.own
        for other in result.table:
            if other.bot_id != own.bot_id:
                order = "ahead" if own.rank < other.rank else "level" if own.rank == other.rank else "behind"
                met[other.bot_id][order] += 1
                ids[other.bot_id].add(result.match_id)
    names = public_queries.names(visit.connection, list(met))
    return [
        Rival(
            bot=names[bot_id],
            ahead=count["ahead"],
            level=count["level"],
            behind=count["behind"],
            matches=sorted(ids[bot_id], reverse=True),
        )
        for bot_id, count in sorted(met.items(), key=lambda rival: (-rival[1].total(), names[rival[0]]))
    ]


def _faults(results: Sequence[history.Result]) -> list[Fault]:
    by_cause = defaultdict(list)
    for result in reversed(results):
        if result.own.forfeit:
            by_cause[result.own.forfeit].append(result.match_id)
    return [Fault(cause=cause, matches=matches) for cause, matches in by_cause.items()]
