"""The schedule, and each tournament's standings, cross-table, bracket and rounds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from dashboard.api import tournaments
from dashboard.api.model import page_of
from dashboard.pages.rendering import render
from dashboard.visit import PAGE, Before, Offset, Visit
from ladder.errors import NotFound
from ladder.read_models.tournaments import Pairing, Round, Summary
from ladder.store.tournaments import tournaments as stored
from ladder.store.tournaments.tournaments import LIVE, OVER, TournamentStatus
from ladder.tournaments.formats.model import Bracket
from showring import head_to_head

router = APIRouter()

STANDINGS_SHOWN = 50
CROSS_TABLE_BOTS = 24
#: A bracket leaves out its early rounds while they have more tables than this.
BRACKET_TABLES = 16


@dataclass(frozen=True, slots=True)
class CrossTable:
    bots: list[str]
    #: What the first of two bots took from the second: 1 each time that it placed ahead, and a half when level.
    points: dict[tuple[str, str], float]


@router.get("/events")
def schedule(request: Request, visit: Visit, before: Before = 0) -> Response:
    past = tournaments.summary_page(stored.page(visit.connection, PAGE + 1, before, *OVER), PAGE)
    return render(request, "events.html", ahead=ahead(visit), past=past, before=before)


@router.get("/events/{event_id}")
def event(
    request: Request,
    visit: Visit,
    event_id: int,
    offset: Offset = 0,
    tables: Offset = 0,
    asked: Annotated[int, Query(alias="round", ge=0)] = 0,
) -> Response:
    whole = tournaments.get_event(visit, event_id)
    if asked > len(whole.rounds):
        raise NotFound(f"event {event_id} has no round {asked} yet")
    bots = [row.bot for row in whole.standings]
    shown = next((each for each in whole.rounds if each.number == (asked or whole.round)), None)
    return render(
        request,
        "event.html",
        event=whole,
        is_live=whole.status in LIVE,
        standings=page_of(whole.standings[offset:], STANDINGS_SHOWN, lambda _: offset + STANDINGS_SHOWN),
        offset=offset,
        cross_table=None if whole.cooperative else cross_table(bots, whole.rounds),
        brackets=brackets(whole.rounds),
        round=shown,
        pairings=shown and page_of(shown.pairings[tables:], PAGE, lambda _: tables + PAGE),
        tables=tables,
    )


def ahead(visit: Visit) -> list[Summary]:
    """The tournaments under way, then those to come, soonest first."""
    live = map(Summary.of, stored.with_status(visit.connection, *LIVE))
    return sorted(live, key=lambda each: (each.status is TournamentStatus.SCHEDULED, each.starts_at))


def cross_table(bots: Sequence[str], rounds: Sequence[Round]) -> CrossTable | None:
    """For the leading bots, over the rounds that put nobody out."""
    leaders = list(bots[:CROSS_TABLE_BOTS])
    pairings = [pairing for each in rounds if not each.format.eliminates for pairing in each.pairings]
    return CrossTable(leaders, head_to_head.cross_table(pairings, leaders)) if pairings else None


def brackets(rounds: Sequence[Round]) -> dict[str, dict[int, list[Pairing]]]:
    """By a bracket's title and then by round, its tables. The final ends the upper bracket."""
    upper, lower = defaultdict[int, list[Pairing]](list), defaultdict[int, list[Pairing]](list)
    for each in rounds:
        for pairing in each.pairings if each.format.eliminates else ():
            (lower if pairing.bracket is Bracket.LOWER else upper)[each.number].append(pairing)
    titled = {"Upper bracket": upper, "Lower bracket": lower} if lower else {"Bracket": upper}
    fitting = {
        title: {number: tables for number, tables in columns.items() if len(tables) <= BRACKET_TABLES}
        for title, columns in titled.items()
    }
    return {title: columns for title, columns in fitting.items() if columns}
