"""Tournaments as people see them. Bots are named "owner/name", and times are seconds since the Unix epoch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import Connection

from ladder.store.tables.tournaments import tournaments
from ladder.store.tournaments import events, rounds
from ladder.store.tournaments.events import LARGEST_ID, LIVE, Entrant, Event, EventStatus
from ladder.store.tournaments.rounds import StoredFixture, StoredPairing
from ladder.tournaments.formats import knockout, stages
from ladder.tournaments.formats.model import Bracket, Field, Format
from ladder.tournaments.formats.scoring import bye_points, points_at

#: What a match can be besides queued, running, finished and void. An unplayed one's event was cancelled.
WAITING, WALKOVER, UNPLAYED = "waiting", "walkover", "unplayed"


@dataclass(frozen=True, slots=True)
class Match:
    #: The stored match, if there is one.
    id: int | None
    status: str
    #: By seat. Until a match is queued, a seat that a house bot will fill is "".
    players: list[str]
    ranks: list[int] | None
    #: Entrants that didn't turn up.
    absent: list[str]
    #: The seats that house bots fill, for no points.
    fillers: list[int]


@dataclass(frozen=True, slots=True)
class Pairing:
    """One entrant alone has a bye."""

    entrants: list[str]
    #: What each of them has won here so far.
    points: list[float]
    bracket: Bracket
    #: In a knockout, those who won through, once that is settled.
    through: list[str]
    matches: list[Match]


@dataclass(frozen=True, slots=True)
class Round:
    #: From 1, counted on from stage to stage.
    number: int
    #: An index into the plan's stages: 1 is a final.
    stage: int
    format: Format
    #: A knockout's come in the order in which its bracket is drawn.
    pairings: list[Pairing]


@dataclass(frozen=True, slots=True)
class Standing:
    """Points, matches and tie-breaks are those of `stage`, the last that the bot reached."""

    rank: int
    bot: str
    version: int | None
    seed: int
    stage: int
    points: float
    matches: int
    byes: int
    #: By name, in the order in which they apply.
    tie_breaks: dict[str, float]
    withdrawn: bool


@dataclass(frozen=True, slots=True)
class Tournament:
    event: Event
    #: Before the start, the entrants, all level.
    standings: list[Standing]
    #: Those drawn so far. A round robin and a gauntlet have them all from the start.
    rounds: list[Round]
    matches_done: int
    #: An estimate until the event is over.
    matches_expected: int


def page(connection: Connection, limit: int, before_id: int = 0, status: EventStatus | None = None) -> list[Event]:
    """Newest first."""
    earlier = tournaments.c.id < min(before_id or LARGEST_ID, LARGEST_ID)
    wanted = [tournaments.c.status == status] if status else []
    return events.where(connection, earlier, *wanted, limit=limit, newest_first=True)


def whole(connection: Connection, event_id: int) -> Tournament:
    """Give this a `Database.snapshot`, or a transaction that holds the scheduling lock."""
    event = events.get(connection, event_id)
    entered, stored = events.entrants_of(connection, event), rounds.read(connection, event)
    plan, field, history = event.plan, events.field_of(event, entered), rounds.history_of(stored)
    fields = [stages.field_of(plan.stages, field, history, number) for number in range(len(history))]
    shown = [
        Round(number, stage, plan.stages[stage].format, [_pairing(event, entered, fields[stage], p) for p in drawn])
        for (stage, number), drawn in groupby(stored, lambda each: (each.stage, each.round))
    ]
    places = stages.standings(plan.stages, field, history, over=event.status is EventStatus.FINISHED)
    statuses = [match.status for each in shown for pairing in each.pairings for match in pairing.matches]
    done = sum(status in ("finished", "void", WALKOVER) for status in statuses)
    planned = sum(stages.match_count(stage, len(entered), plan.sides) for stage in plan.stages)
    expected = max(planned, len(statuses)) if event.status in LIVE else len(statuses)
    return Tournament(event, [_standing(place, entered) for place in places], shown, done, expected)


def _standing(place: stages.Place, entered: Mapping[int, Entrant]) -> Standing:
    score = place.score
    entrant = entered[score.entrant]
    return Standing(
        rank=place.rank,
        bot=entrant.name,
        version=entrant.version,
        seed=entrant.seed,
        stage=place.stage,
        points=float(score.points),
        matches=score.matches,
        byes=score.byes,
        tie_breaks={name.value: float(value) for name, value in score.tie_breaks.items()},
        withdrawn=entrant.withdrawn,
    )


def _pairing(event: Event, entered: Mapping[int, Entrant], field: Field, stored: StoredPairing) -> Pairing:
    pairing = stored.pairing
    settled = pairing.through and (stored.round < event.round or event.status is EventStatus.FINISHED)
    stage = event.plan.stages[stored.stage]
    through = knockout.going_through(stage, field, pairing) if settled else ()
    won = [bye_points(stage, field.sides, pairing)] if pairing.is_bye else points_at(pairing).values()
    return Pairing(
        _names(entered, pairing.entrants),
        [float(points) for points in won],
        pairing.bracket,
        _names(entered, through),
        [_match(event, entered, fixture, stored.round) for fixture in stored.fixtures],
    )


def _match(event: Event, entered: Mapping[int, Entrant], stored: StoredFixture, round_number: int) -> Match:
    absent, attempt = _names(entered, stored.absent), stored.attempt
    is_ahead = event.status in LIVE and round_number >= event.round
    seated = [stored.fixture.seating[side] for side in event.plan.side_of_seat]
    # A voided match of the present round will be played again.
    if attempt and (stored.is_open or stored.is_over or not is_ahead):
        fillers = [seat for seat, bot in enumerate(seated) if bot is None or bot in stored.absent]
        has_shrunk = len(attempt.players) < len(seated)
        return Match(
            attempt.id, attempt.status.shown, attempt.players, attempt.ranks, absent, [] if has_shrunk else fillers
        )
    if not stored.walkover:
        fillers = [seat for seat, bot in enumerate(seated) if bot is None]
        return Match(None, WAITING if is_ahead else UNPLAYED, _names(entered, seated), None, [], fillers)
    seated = [bot for bot in seated if bot is not None]
    last = 1 + max(1, sum(bot not in stored.absent for bot in seated))
    ranks = [last if bot in stored.absent else 1 for bot in seated]
    return Match(None, WALKOVER, _names(entered, seated), ranks, absent, [])


def _names(entered: Mapping[int, Entrant], bot_ids: Sequence[int | None]) -> list[str]:
    return ["" if bot is None else entered[bot].name for bot in bot_ids]
