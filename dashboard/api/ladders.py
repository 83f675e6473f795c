"""Ladders and their standings."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Literal

from fastapi import APIRouter

from dashboard.api.model import Page, page_of
from dashboard.api.parameters import LadderName
from dashboard.visit import PAGE, Limit, Offset, Season, Visit
from ladder.read_models.base import Model
from ladder.read_models.matches import LadderSeason
from ladder.read_models.progress import progress_of
from ladder.store import public_queries
from ladder.store.matches import history
from ladder.store.public_queries import Availability
from ladder.store.ratings import ladders, ratings
from showring.games.game import OptionValue

router = APIRouter(tags=["ladders"])

FORM_MATCHES = 5

Verdict = Literal["win", "draw", "loss", "forfeit"]


class SeatAdvantage(Model):
    points: float
    interval: float
    """Half the width of its 95% interval."""


class Ladder(Model):
    name: str
    season: int
    closed: bool
    paused: bool
    unavailable: str | None
    """Why nothing can be played on it, if its game has been uninstalled or has changed."""
    game: str
    seats: int
    options: dict[str, OptionValue]
    move_ms: int
    bank_ms: int
    matches: int
    """Rated this season, and not voided since."""
    leader: str | None
    competition: int | None
    """The id of the competition whose teams practise on it, if any."""
    available: list[str]
    """The bots that are online or hosted, ready to play on it."""
    newcomers: list[str]
    """Those of them that have no result yet."""
    seat_advantages: list[SeatAdvantage]
    """By seat, the rating points that it is worth beyond the average seat. The ratings allow for them."""

    @property
    def on(self) -> LadderSeason:
        return LadderSeason(ladder=self.name, season=self.season)


class Result(Model):
    match: int
    verdict: Verdict
    """A win is first place ahead of somebody. In a cooperative game nobody wins or loses, so `score` is what counts."""
    rank: int
    score: float
    elo: float
    """The running Elo afterwards."""


class Standing(Model):
    rank: int
    """0 for a baseline."""
    baseline: bool
    """It is there for a competition's teams to measure themselves by, and takes no place among them."""
    bot: str
    version: int
    rating: float
    interval: float
    """Half the width of the rating's 95% interval."""
    provisional: bool
    elo: float
    matches: int
    availability: Availability
    form: list[Result]
    """Its last few results, oldest first."""
    passed: list[str]
    """The house bots that it is rated above, weakest first. Empty while it is provisional."""
    next_to_beat: str | None
    """The weakest of the other house bots."""


@router.get("/ladders")
def list_ladders(visit: Visit) -> list[Ladder]:
    """The open season of every ladder."""
    return [public(visit, ladder) for ladder in ladders.current(visit.connection)]


@router.get("/ladders/{name}")
def get_ladder(visit: Visit, name: LadderName, season: Season = 0) -> Ladder:
    """One season of a ladder."""
    return public(visit, ladders.find(visit.connection, name, season))


@router.get("/ladders/{name}/standings")
def get_standings(
    visit: Visit, name: LadderName, season: Season = 0, limit: Limit = PAGE, offset: Offset = 0
) -> Page[Standing]:
    """The standings, best first."""
    ladder = ladders.find(visit.connection, name, season)
    rows = ratings.standings_of(visit.connection, ladder.id, limit + 1, offset)
    return page_of(with_form(visit, ladder, rows), limit, lambda _: offset + limit)


def public(visit: Visit, ladder: ladders.Ladder) -> Ladder:
    setup = ladder.setup
    ready = {bot: m.name for bot, m in visit.available.items() if m.ladder == ladder.name and not ladder.closed}
    rated = public_queries.rated_bots(visit.connection, ladder.id)
    return Ladder(
        name=ladder.name,
        season=ladder.season,
        closed=ladder.closed,
        paused=ladder.paused,
        unavailable=setup.problem,
        game=setup.slug,
        seats=setup.seats,
        options=json.loads(setup.options_json),
        move_ms=setup.move_ms,
        bank_ms=setup.bank_ms,
        matches=ladder.matches,
        leader=ratings.leader_of(visit.connection, ladder.id),
        competition=ladder.competition_id,
        available=list(ready.values()),
        newcomers=[name for bot, name in ready.items() if bot not in rated],
        seat_advantages=[SeatAdvantage(**asdict(seat)) for seat in ladder.seat_advantages],
    )


def with_form(visit: Visit, ladder: ladders.Ladder, rows: Sequence[ratings.Standing]) -> list[Standing]:
    bot_ids = [row.bot_id for row in rows]
    availability = availability_of(visit, bot_ids)
    latest = history.results(visit.connection, bot_ids, ladder.id, FORM_MATCHES)
    house = ratings.of_the_house(visit.connection, ladder.id)
    return [
        Standing(
            rank=row.rank,
            baseline=row.baseline,
            bot=row.bot,
            version=row.version,
            rating=row.fit.rating,
            interval=row.fit.interval,
            provisional=row.fit.provisional,
            elo=row.elo,
            matches=row.matches,
            availability=availability[row.bot_id],
            form=[result_of(result, ladder) for result in latest[row.bot_id]],
            **progress_of(row, house)._asdict(),
        )
        for row in rows
    ]


def availability_of(visit: Visit, bot_ids: Sequence[int]) -> dict[int, Availability]:
    return (
        dict.fromkeys(bot_ids, Availability.OFFLINE)
        | dict.fromkeys(public_queries.paused(visit.connection, bot_ids), Availability.PAUSED)
        | {bot_id: member.availability for bot_id, member in visit.available.items()}
    )


def result_of(result: history.Result, ladder: ladders.Ladder) -> Result:
    own, verdict = result.own, _verdict(result, ladder.setup.is_cooperative)
    return Result(match=result.match_id, verdict=verdict, rank=own.rank, score=own.score, elo=own.elo)


def _verdict(result: history.Result, is_cooperative: bool) -> Verdict:
    if result.own.forfeit:
        return "forfeit"
    if is_cooperative:
        return "draw"
    if result.own.rank > 1:
        return "loss"
    return "win" if any(placing.rank > 1 for placing in result.table) else "draw"
