"""A tournament, as anyone may see it. The API calls one an event, and `__qualname__` keeps those published names."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import Self

import pydantic
from sqlalchemy import Connection

from ladder.read_models.base import Model, moment
from ladder.read_models.matches import Match
from ladder.setup import Setup
from ladder.store.tournaments import entrants, rounds, tournaments
from ladder.store.tournaments.entrants import Entrant
from ladder.store.tournaments.rounds import StoredFixture, StoredPairing
from ladder.store.tournaments.tournaments import LIVE, StoredTournament, TournamentStatus
from ladder.tournaments.formats import knockout, stages
from ladder.tournaments.formats.model import Bracket, Field, Format
from ladder.tournaments.formats.scoring import bye_points, points_at

#: What a fixture can be besides its match's status. An unplayed one's tournament was cancelled.
WAITING, WALKOVER, UNPLAYED = "waiting", "walkover", "unplayed"


class Summary(Model):
    __qualname__ = "Event"

    id: int
    series_id: int
    """The id of the first of its schedule, which may be its own."""
    name: str
    organiser: str
    game: str
    cooperative: bool
    stages: list[Format]
    """One format, or a qualifier's and a final's."""
    status: TournamentStatus
    note: str
    open_entry: bool
    rated: bool
    schedule: str
    """A cron expression, if it repeats."""
    timezone: str
    round: int
    entry_closes_at: datetime | None
    """Null unless entry is open to all."""
    starts_at: datetime
    ended_at: datetime | None
    setup: Setup = pydantic.Field(exclude=True)

    @classmethod
    def of(cls, stored: StoredTournament) -> "Summary":
        plan = stored.plan
        return Summary(
            id=stored.id,
            series_id=stored.series_id,
            name=plan.name,
            organiser=stored.organiser,
            game=plan.setup.slug,
            cooperative=not plan.setup.problem and plan.setup.game.cooperative,
            stages=[stage.format for stage in plan.stages],
            status=stored.status,
            note=stored.note,
            open_entry=plan.open_entry,
            rated=plan.rated,
            schedule=plan.schedule,
            timezone=plan.timezone,
            round=stored.round,
            entry_closes_at=moment(stored.entry_closes_at) if plan.open_entry else None,
            starts_at=moment(stored.starts_at),
            ended_at=moment(stored.ended_at) if stored.ended_at else None,
            setup=plan.setup,
        )


class Standing(Model):
    __qualname__ = "EventStanding"

    rank: int
    bot: str
    version: int | None
    """Frozen at the start."""
    seed: int
    stage: int
    """The last that it reached, from 0. Points, matches and tie-breaks are that stage's."""
    points: float
    matches: int
    byes: int
    tie_breaks: dict[str, float]
    """In the order in which they apply."""
    withdrawn: bool


class Fixture(Model):
    """One match of a pairing, whether or not it has been played."""

    __qualname__ = "EventMatch"

    id: int | None
    """Null until it is queued, and for a walkover."""
    status: str
    """A match's status, or waiting, walkover or unplayed."""
    players: list[str]
    """By seat. Until a match is queued, a seat that a house bot will fill is empty."""
    ranks: list[int] | None
    absent: list[str]
    """Entrants that didn't turn up."""
    fillers: list[int]
    """The seats that house bots fill, for no points."""


class Pairing(Model):
    entrants: list[str]
    """One alone has a bye."""
    points: list[float]
    """What each of them has won here so far."""
    bracket: Bracket
    """Empty outside a knockout."""
    through: list[str]
    """In a knockout, those who won through, once that is settled."""
    matches: list[Fixture]


class Round(Model):
    number: int
    """From 1, counted on from stage to stage."""
    stage: int
    format: Format
    pairings: list[Pairing]
    """A knockout's come in the order in which its bracket is drawn."""


class Tournament(Summary):
    __qualname__ = "WholeEvent"

    matches_done: int
    matches_expected: int
    """An estimate until it is over."""
    standings: list[Standing]
    """Before the start, the entrants, all level."""
    rounds: list[Round]
    """Those drawn so far. A round robin and a gauntlet have them all from the start."""

    @classmethod
    def read(cls, connection: Connection, tournament_id: int) -> Self:
        """Give this a `Database.snapshot`, or a transaction that holds the scheduling lock."""
        tournament = tournaments.get(connection, tournament_id)
        entered, stored = entrants.of(connection, tournament), rounds.read(connection, tournament)
        plan, field, history = tournament.plan, entrants.field_of(tournament, entered), rounds.history_of(stored)
        fields = [stages.field_of(plan.stages, field, history, number) for number in range(len(history))]
        shown = [
            Round(
                number=number,
                stage=stage,
                format=plan.stages[stage].format,
                pairings=[_pairing(tournament, entered, fields[stage], each) for each in drawn],
            )
            for (stage, number), drawn in groupby(stored, lambda each: (each.stage, each.round))
        ]
        places = stages.standings(plan.stages, field, history, over=tournament.status is TournamentStatus.FINISHED)
        statuses = [match.status for each in shown for pairing in each.pairings for match in pairing.matches]
        planned = sum(stages.match_count(stage, len(entered), plan.sides) for stage in plan.stages)
        return cls(
            **dict(Summary.of(tournament)),
            matches_done=sum(status in ("finished", "void", WALKOVER) for status in statuses),
            matches_expected=max(planned, len(statuses)) if tournament.status in LIVE else len(statuses),
            standings=[_standing(place, entered) for place in places],
            rounds=shown,
        )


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


def _pairing(
    tournament: StoredTournament, entered: Mapping[int, Entrant], field: Field, stored: StoredPairing
) -> Pairing:
    pairing = stored.pairing
    settled = pairing.through and (stored.round < tournament.round or tournament.status is TournamentStatus.FINISHED)
    stage = tournament.plan.stages[stored.stage]
    through = knockout.going_through(stage, field, pairing) if settled else ()
    won = [bye_points(stage, field.sides, pairing)] if pairing.is_bye else points_at(pairing).values()
    return Pairing(
        entrants=_names(entered, pairing.entrants),
        points=[float(points) for points in won],
        bracket=pairing.bracket,
        through=_names(entered, through),
        matches=[_fixture(tournament, entered, fixture, stored.round) for fixture in stored.fixtures],
    )


def _fixture(
    tournament: StoredTournament, entered: Mapping[int, Entrant], stored: StoredFixture, round_number: int
) -> Fixture:
    absent = _names(entered, stored.absent)
    is_ahead = tournament.status in LIVE and round_number >= tournament.round
    seated = [stored.fixture.seating[side] for side in tournament.plan.side_of_seat]
    # A voided match of the present round will be played again.
    if stored.attempt and (stored.is_open or stored.is_over or not is_ahead):
        match = Match.of(stored.attempt)
        fillers = [seat for seat, bot in enumerate(seated) if bot is None or bot in stored.absent]
        return Fixture(
            id=match.id,
            status=match.status,
            players=match.players,
            ranks=match.outcome.ranks if match.outcome else None,
            absent=absent,
            fillers=fillers if len(match.seats) == len(seated) else [],  # a table that has shrunk has none
        )
    if not stored.walkover:
        fillers = [seat for seat, bot in enumerate(seated) if bot is None]
        status = WAITING if is_ahead else UNPLAYED
        return Fixture(id=None, status=status, players=_names(entered, seated), ranks=None, absent=[], fillers=fillers)
    seated = [bot for bot in seated if bot is not None]
    last = 1 + max(1, sum(bot not in stored.absent for bot in seated))
    ranks = [last if bot in stored.absent else 1 for bot in seated]
    return Fixture(id=None, status=WALKOVER, players=_names(entered, seated), ranks=ranks, absent=absent, fillers=[])


def _names(entered: Mapping[int, Entrant], bot_ids: Sequence[int | None]) -> list[str]:
    return ["" if bot is None else entered[bot].name for bot in bot_ids]
