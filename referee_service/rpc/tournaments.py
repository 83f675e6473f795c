"""Tournaments."""

from datetime import datetime

from ladder import limits
from ladder.actions import tournaments
from ladder.actions.access import seen_by
from ladder.read_models.rounds import Fixture, Pairing, Round
from ladder.read_models.tournaments import Standing, Summary, Tournament
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Database
from ladder.store.tournaments.tournaments import page
from ladder.tournaments.times import in_iso
from referee_service.messages import setup_message
from referee_service.rpc.dispatch import token_optional
from showring.v1 import tournaments_pb2 as pb


class Tournaments:
    descriptor = pb.DESCRIPTOR.services_by_name["Tournaments"]

    def __init__(self, database: Database) -> None:
        self._database = database

    def CreateTournament(
        self, request: pb.CreateTournamentRequest, caller: Caller | None
    ) -> pb.CreateTournamentResponse:
        created = tournaments.create(self._database, caller, request.definition_json, dry_run=request.dry_run)
        return self._created(caller, created)

    def RerunTournament(self, request: pb.TournamentRequest, caller: Caller | None) -> pb.CreateTournamentResponse:
        return self._created(caller, tournaments.rerun(self._database, caller, request.tournament_id))

    @token_optional
    def ListTournaments(self, request: pb.ListTournamentsRequest, caller: Caller | None) -> pb.ListTournamentsResponse:
        with seen_by(self._database, caller).read() as connection:
            found = page(connection, limits.page_size(request.page_size), request.before_id)
        return pb.ListTournamentsResponse(tournaments=[_summary(Summary.of(each)) for each in found])

    @token_optional
    def GetTournament(self, request: pb.TournamentRequest, caller: Caller | None) -> pb.Tournament:
        return self._whole(caller, request.tournament_id)

    def EnterTournament(self, request: pb.EntryRequest, caller: Caller | None) -> pb.Tournament:
        tournaments.enter(self._database, caller, request.tournament_id, request.bot)
        return self._whole(caller, request.tournament_id)

    def WithdrawFromTournament(self, request: pb.EntryRequest, caller: Caller | None) -> pb.Tournament:
        tournaments.withdraw(self._database, caller, request.tournament_id, request.bot)
        return self._whole(caller, request.tournament_id)

    def DisqualifyEntrant(self, request: pb.DisqualifyEntrantRequest, caller: Caller | None) -> pb.Tournament:
        reason = None if request.lift else request.reason
        tournaments.disqualify(self._database, caller, request.tournament_id, request.bot, reason)
        return self._whole(caller, request.tournament_id)

    def PauseTournament(self, request: pb.TournamentRequest, caller: Caller | None) -> pb.Tournament:
        tournaments.pause(self._database, caller, request.tournament_id)
        return self._whole(caller, request.tournament_id)

    def ResumeTournament(self, request: pb.TournamentRequest, caller: Caller | None) -> pb.Tournament:
        tournaments.resume(self._database, caller, request.tournament_id)
        return self._whole(caller, request.tournament_id)

    def CancelTournament(self, request: pb.TournamentRequest, caller: Caller | None) -> pb.Tournament:
        tournaments.cancel(self._database, caller, request.tournament_id)
        return self._whole(caller, request.tournament_id)

    def _created(self, caller: Caller | None, created: tournaments.Created) -> pb.CreateTournamentResponse:
        definition = created.definition
        return pb.CreateTournamentResponse(
            tournament=self._whole(caller, created.id) if created.id else None,
            starts=[in_iso(start, definition.plan.timezone) for start in definition.starts],
            match_count=created.match_count,
            remarks=definition.remarks,
        )

    def _whole(self, caller: Caller | None, tournament_id: int) -> pb.Tournament:
        with seen_by(self._database, caller).snapshot() as connection:
            whole = Tournament.read(connection, tournament_id)
        return pb.Tournament(
            summary=_summary(whole),
            standings=map(_standing, whole.standings),
            pairings=[_pairing(each, pairing) for each in whole.rounds for pairing in each.pairings],
            matches_done=whole.matches_done,
            matches_expected=whole.matches_expected,
            stage_tables=[pb.Tournament.StageTable(standings=map(_standing, rows)) for rows in whole.stage_standings],
            winners=whole.winners,
            waiting_for=[
                pb.Tournament.Wait(bot=wait.bot, until=in_iso(wait.until.timestamp(), whole.timezone))
                for wait in whole.waiting_for
            ],
        )


def _summary(summary: Summary) -> pb.TournamentSummary:
    def local(moment: datetime | None) -> str:
        return in_iso(moment.timestamp(), summary.timezone) if moment else ""

    return pb.TournamentSummary(
        id=summary.id,
        series_id=summary.series_id,
        name=summary.name,
        organiser=summary.organiser,
        status=summary.status,
        note=summary.note,
        setup=setup_message(summary.setup),
        formats=summary.stages,
        rated=summary.rated,
        schedule=summary.schedule,
        timezone=summary.timezone,
        starts_at=local(summary.starts_at),
        entry_closes_at=local(summary.entry_closes_at),
        round=summary.round,
        cooperative=summary.cooperative,
        schedule_in_words=summary.schedule_in_words,
        entry_is_open=summary.entry_is_open,
    )


def _standing(row: Standing) -> pb.TournamentStanding:
    tie_breaks = [pb.TournamentStanding.TieBreak(name=name, value=value) for name, value in row.tie_breaks.items()]
    return pb.TournamentStanding(**row.model_dump(exclude={"tie_breaks"}), tie_breaks=tie_breaks)


def _pairing(within: Round, pairing: Pairing) -> pb.Pairing:
    facts = pairing.model_dump(exclude={"matches"})
    return pb.Pairing(**facts, stage=within.stage, round=within.number, matches=map(_match, pairing.matches))


def _match(fixture: Fixture) -> pb.TournamentMatch:
    return pb.TournamentMatch(**fixture.model_dump(exclude={"id"}), match_id=fixture.id or 0)
