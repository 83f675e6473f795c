"""The schedule, and each tournament's standings, cross-table, bracket and rounds."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from dashboard.api import tournaments
from dashboard.api.model import Page, page_of
from dashboard.pages import results
from dashboard.pages.rendering import render
from dashboard.visit import PAGE, Before, Offset, Visit
from ladder.actions.competitions import showing
from ladder.actions.tournaments import is_run_by
from ladder.errors import NotFound
from ladder.read_models.matches import LadderSeason
from ladder.read_models.tournaments import Standing, Summary, Tournament
from ladder.store.tournaments import tournaments as stored
from ladder.store.tournaments.tournaments import LIVE, OVER, TournamentStatus
from ladder.tournaments.formats.model import Format

router = APIRouter()

STANDINGS_SHOWN = 50


@dataclass(frozen=True, slots=True)
class ShownStage:
    #: "Qualifier" or "Final", if there are two.
    title: str
    format: Format
    standings: Page[Standing]
    brackets: dict[str, list[results.Column]]
    cross_table: results.CrossTable | None


@router.get("/events")
def schedule(request: Request, visit: Visit, before: Before = 0) -> Response:
    past = tournaments.summary_page(stored.page(visit.connection, PAGE + 1, before, *OVER), PAGE)
    finished = (each.id for each in past.items if each.status is TournamentStatus.FINISHED)
    winners = {number: visit.winners.get(number, partial(_winners, visit, number)) for number in finished}
    competitions = [] if visit.site.read_only or before else showing.list_all(visit.database, visit.caller)[:PAGE]
    shown = {"ahead": ahead(visit), "past": past, "winners": winners, "competitions": competitions}
    return render(request, "events.html", before=before, **shown)


@router.get("/events/{event_id}")
def tournament(
    request: Request,
    visit: Visit,
    event_id: int,
    offset: Offset = 0,
    tables: Offset = 0,
    asked: Annotated[int, Query(alias="round", ge=0)] = 0,
    between: str = "",
) -> Response:
    """`between` names bots, with commas, whose tables are listed in place of a round's."""
    whole = tournaments.get_event(visit, event_id)
    if asked > len(whole.rounds):
        raise NotFound(f"event {event_id} has no round {asked} yet")
    number, bots = asked or whole.round, between.split(",") if between else []
    listed = [
        (each.number, pairing)
        for each in whole.rounds
        for pairing in each.pairings
        if (set(bots) <= set(pairing.entrants) if bots else each.number == number)
    ]
    return render(
        request,
        "event.html",
        event=whole,
        stages=[_stage(whole, stage, offset) for stage in reversed(range(len(whole.stage_standings)))],
        entrants=_page(sorted(whole.standings, key=lambda row: row.bot), offset),
        finalists={row.bot for row in whole.standings if row.stage},
        offset=offset,
        round=number,
        between=bots,
        pairings=page_of(listed[tables:], PAGE, lambda _: tables + PAGE),
        tables=tables,
        own_bots=visit.own_bots(whole.game),
        runs_it=visit.person and is_run_by(visit.database, visit.person, event_id),
    )


def ahead(visit: Visit) -> list[Summary]:
    """The tournaments under way, then those to come, soonest first."""
    live = map(Summary.of, stored.with_status(visit.connection, *LIVE))
    return sorted(live, key=lambda each: (each.status is TournamentStatus.SCHEDULED, each.starts_at))


def _winners(visit: Visit, tournament_id: int) -> tuple[list[str], LadderSeason]:
    """With the season that their links lead to."""
    whole = tournaments.get_event(visit, tournament_id)
    return whole.winners, LadderSeason(ladder=whole.ladder, season=whole.season or 0)


def _stage(whole: Tournament, number: int, offset: int) -> ShownStage:
    kind, standings = whole.stages[number], whole.stage_standings[number]
    rounds, has_no_cross_table = (
        [each for each in whole.rounds if each.stage == number],
        whole.cooperative or kind.eliminates,
    )
    return ShownStage(
        title=("Qualifier", "Final")[number] if len(whole.stages) > 1 else "",
        format=kind,
        standings=_page(standings, offset if offset < len(standings) else 0),
        brackets=results.brackets(rounds) if kind.eliminates else {},
        cross_table=None if has_no_cross_table else results.cross_table([row.bot for row in standings], rounds),
    )


def _page(standings: list[Standing], offset: int) -> Page[Standing]:
    return page_of(standings[offset:], STANDINGS_SHOWN, lambda _: offset + STANDINGS_SHOWN)
