"""A tournament, as anyone may see it. The API calls one an event, and `__qualname__` keeps those published names."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Self

import pydantic
from sqlalchemy import Connection

from ladder import clock
from ladder.read_models.base import Model, moment
from ladder.read_models.rounds import WALKOVER, Round, RoundReader
from ladder.setup import Setup
from ladder.store.ratings import ladders
from ladder.store.tournaments import entrants, rounds, tournaments
from ladder.store.tournaments.entrants import Entrant
from ladder.store.tournaments.rounds import StoredPairing
from ladder.store.tournaments.tournaments import LIVE, StoredTournament, TournamentStatus
from ladder.tournaments.formats import stages
from ladder.tournaments.formats.model import Format
from ladder.tournaments.formats.stages import closed_up
from ladder.tournaments.times import schedule_in_words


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
    entry_is_open: bool
    """Whether any owner can enter a bot now."""
    rated: bool
    ladder: str
    """The ladder that seeds it, and rates it if any does."""
    schedule: str
    """A cron expression, if it repeats."""
    schedule_in_words: str
    timezone: str
    round: int
    entry_closes_at: datetime | None
    """Null unless entry is open to all."""
    starts_at: datetime
    ended_at: datetime | None
    setup: Setup = pydantic.Field(exclude=True)

    @classmethod
    def of(cls, stored: StoredTournament) -> "Summary":
        plan, is_ahead = stored.plan, stored.status is TournamentStatus.SCHEDULED
        return Summary(
            id=stored.id,
            series_id=stored.series_id,
            name=plan.name,
            organiser=stored.organiser,
            game=plan.setup.slug,
            cooperative=plan.setup.is_cooperative,
            stages=[stage.format for stage in plan.stages],
            status=stored.status,
            note=stored.note,
            open_entry=plan.open_entry,
            entry_is_open=plan.open_entry and is_ahead and clock.now() < stored.entry_closes_at,
            rated=plan.rated,
            ladder=plan.ladder,
            schedule=plan.schedule,
            schedule_in_words=plan.schedule and schedule_in_words(plan.schedule, plan.timezone),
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
    """0 if it is struck out."""
    bot: str
    version: int | None
    """Frozen at the start."""
    seed: int
    """0 until the start, when seeds are given by rating."""
    stage: int
    """From 0: the stage whose points, matches and tie-breaks these are."""
    points: float
    matches: int
    """Those with a result: the sum of the next three."""
    played: int
    walkovers: int
    """Those that it turned up for, but that couldn't be played."""
    absences: int
    """Those that it missed, by absence or after withdrawing."""
    byes: int
    tie_breaks: dict[str, float]
    """In the order in which they apply."""
    out_in_round: int | None
    """In a knockout, the round that put it out."""
    turned_up: bool
    """Whether it has been there for any match, or Swiss bye, of any stage. Without that, its rank is no prize."""
    withdrawn: bool
    struck_out: bool
    """It is banned or disqualified. It comes last, and takes no place."""
    reason: str
    """Why it is struck out."""


class Wait(Model):
    bot: str
    until: datetime
    """When it loses this round's matches by walkover, unless it has come."""


class Tournament(Summary):
    __qualname__ = "WholeEvent"

    season: int | None
    """The ladder's season that rated its latest match, if any did."""
    matches_done: int
    matches_expected: int
    """An estimate, unless it was played to its end."""
    winners: list[str]
    """Empty until it has finished, and if nobody came or a knockout's final was left level."""
    waiting_for: list[Wait]
    """The absent bots that hold up the present round."""
    standings: list[Standing]
    """Everyone, with the figures of the last stage that each reached. Before the start, the entrants, all level."""
    stage_standings: list[list[Standing]]
    """The table of each stage that has begun."""
    rounds: list[Round]
    """Those drawn so far. A round robin and a gauntlet have them all from the start."""

    @classmethod
    def read(cls, connection: Connection, tournament_id: int) -> Self:
        """Give this a `Database.snapshot`, or a transaction that holds the scheduling lock."""
        tournament = tournaments.get(connection, tournament_id)
        entered, stored = entrants.of(connection, tournament), rounds.read(connection, tournament)
        plan, field, history = tournament.plan, entrants.field_of(tournament, entered), rounds.history_of(stored)
        fields = [stages.field_of(plan.stages, field, history, number) for number in range(len(history))]
        shown = RoundReader(tournament, entered, fields).rounds(stored)
        is_finished = tournament.status is TournamentStatus.FINISHED
        tables = stages.stage_tables(plan.stages, field, history, over=is_finished)
        reader = _StandingReader(tournament, entered, stored)
        struck, overall = field.struck_out, stages.overall(tables)
        standings = list(map(reader.standing, closed_up(overall, struck)))
        is_won = is_finished and any(place.rank == 1 and place.score.out_after is None for place in overall)
        statuses = [match.status for each in shown for pairing in each.pairings for match in pairing.matches]
        planned = sum(stages.match_count(stage, len(entered), plan.sides) for stage in plan.stages)
        is_unfinished = tournament.status in LIVE or (shown and (tournament.note or not is_finished))
        return cls(
            **dict(Summary.of(tournament)),
            season=_season(connection, stored),
            matches_done=sum(status in ("finished", "void", WALKOVER) for status in statuses),
            matches_expected=max(planned, len(statuses)) if is_unfinished else len(statuses),
            winners=[row.bot for row in standings if is_won and row.rank == 1 and row.turned_up],
            waiting_for=_waits(tournament, entered),
            standings=standings,
            stage_standings=[list(map(reader.standing, closed_up(table, struck))) for table in tables] if shown else [],
            rounds=shown,
        )

    @property
    def may_change(self) -> bool:
        """Matches under way are played out even after it has been cancelled."""
        statuses = (match.status for each in self.rounds for pairing in each.pairings for match in pairing.matches)
        return self.status in LIVE or any(status in ("queued", "running") for status in statuses)


class _StandingReader:
    def __init__(
        self, tournament: StoredTournament, entered: Mapping[int, Entrant], stored: Sequence[StoredPairing]
    ) -> None:
        self._tournament, self._entered = tournament, entered
        #: By stage and bot.
        self._played, self._walkovers = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
        self._came = {each.pairing.entrants[0] for each in stored if each.pairing.attended}
        for each in stored:
            for fixture in each.fixtures:
                came = fixture.fixture.ranks or {}
                self._came.update(came)
                (self._walkovers if fixture.walkover else self._played).update((each.stage, bot) for bot in came)
        self._first_round = {each.stage: each.round for each in reversed(stored)}

    def standing(self, place: stages.Place) -> Standing:
        score, entrant = place.score, self._entered[place.score.entrant]
        played, walkovers = (count[place.stage, score.entrant] for count in (self._played, self._walkovers))
        return Standing(
            rank=place.rank,
            bot=entrant.name,
            version=entrant.version,
            seed=entrant.seed if self._tournament.started_at else 0,
            stage=place.stage,
            points=float(score.points),
            matches=score.matches,
            played=played,
            walkovers=walkovers,
            absences=score.matches - played - walkovers,
            byes=score.byes,
            tie_breaks={name.value: float(value) for name, value in score.tie_breaks.items()},
            out_in_round=None if score.out_after is None else self._first_round[place.stage] + score.out_after,
            turned_up=score.entrant in self._came,
            withdrawn=entrant.withdrawn,
            struck_out=bool(entrant.struck_out),
            reason=entrant.struck_out,
        )


def _waits(tournament: StoredTournament, entered: Mapping[int, Entrant]) -> list[Wait]:
    if tournament.status is not TournamentStatus.RUNNING:
        return []
    away = {each.name: each.away_since for each in entered.values() if each.away_since and not each.withdrawn}
    ends = {bot: tournament.wait_ends(since) for bot, since in away.items()}
    return [Wait(bot=bot, until=moment(end)) for bot, end in ends.items() if end > clock.now()]


def _season(connection: Connection, stored: Sequence[StoredPairing]) -> int | None:
    attempts = (fixture.attempt for each in reversed(stored) for fixture in each.fixtures)
    ladder_id = next((match.ladder_id for match in attempts if match and match.ladder_id), None)
    return ladders.by_ids(connection, [ladder_id])[0].season if ladder_id else None
