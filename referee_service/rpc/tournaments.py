"""Tournaments."""

import time
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, Concatenate, ParamSpec

import msgspec
from sqlalchemy import Connection

from ladder import limits
from ladder.errors import Invalid
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Lock
from ladder.store.tournaments import events, organising, shown
from ladder.store.tournaments.events import Event
from ladder.tournaments.definition import count_matches
from ladder.tournaments.times import in_iso
from referee_service.messages import setup_message
from referee_service.referee import Backends
from referee_service.rpc.dispatch import Access, rpc
from showring.v1 import tournaments_pb2 as pb

More = ParamSpec("More")


class Tournaments:
    descriptor = pb.DESCRIPTOR.services_by_name["Tournaments"]

    def __init__(self, backends: Backends) -> None:
        self._database = backends.database

    @rpc(Access.ORGANISER)
    def CreateTournament(self, request: pb.CreateTournamentRequest, caller: Caller) -> pb.CreateTournamentResponse:
        try:
            values = msgspec.json.decode(request.definition_json, type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError) as error:
            raise Invalid(f"definition_json must be a JSON object: {error}") from error
        with self._database.read() as connection:
            definition, bot_ids = organising.check(connection, values, time.time())
        plan, created = definition.plan, None
        if not request.dry_run:
            with self._database.write(Lock.SCHEDULING) as connection:
                event_id = organising.create(connection, caller.account_id, plan, definition.starts[0], bot_ids)
            created = self._whole(event_id)
        return pb.CreateTournamentResponse(
            tournament=created,
            starts=[in_iso(start, plan.timezone) for start in definition.starts],
            match_count=count_matches(plan, len(bot_ids)),
            remarks=definition.remarks,
        )

    @rpc(Access.PUBLIC)
    def ListTournaments(self, request: pb.ListTournamentsRequest) -> pb.ListTournamentsResponse:
        with self._database.read() as connection:
            page = shown.page(connection, limits.page_size(request.page_size), request.before_id)
        return pb.ListTournamentsResponse(tournaments=map(_summary, page))

    @rpc(Access.PUBLIC)
    def GetTournament(self, request: pb.TournamentRequest) -> pb.Tournament:
        return self._whole(request.tournament_id)

    @rpc(Access.OWNER)
    def EnterTournament(self, request: pb.EntryRequest, caller: Caller) -> pb.Tournament:
        return self._change(request.tournament_id, organising.enter, caller, request.bot, time.time())

    @rpc(Access.OWNER)
    def WithdrawFromTournament(self, request: pb.EntryRequest, caller: Caller) -> pb.Tournament:
        return self._change(request.tournament_id, organising.withdraw, caller, request.bot)

    @rpc(Access.ORGANISER)
    def PauseTournament(self, request: pb.TournamentRequest, caller: Caller) -> pb.Tournament:
        return self._change(request.tournament_id, organising.pause, caller)

    @rpc(Access.ORGANISER)
    def ResumeTournament(self, request: pb.TournamentRequest, caller: Caller) -> pb.Tournament:
        return self._change(request.tournament_id, organising.resume, caller)

    @rpc(Access.ORGANISER)
    def CancelTournament(self, request: pb.TournamentRequest, caller: Caller) -> pb.Tournament:
        return self._change(request.tournament_id, organising.cancel, caller, time.time())

    def _change(
        self,
        event_id: int,
        change: Callable[Concatenate[Connection, Event, More], None],
        *more: More.args,
        **keywords: More.kwargs,
    ) -> pb.Tournament:
        with self._database.write(Lock.SCHEDULING) as connection:
            change(connection, events.get(connection, event_id), *more, **keywords)
        return self._whole(event_id)

    def _whole(self, event_id: int) -> pb.Tournament:
        with self._database.snapshot() as connection:
            whole = shown.whole(connection, event_id)
        return pb.Tournament(
            summary=_summary(whole.event),
            standings=map(_standing, whole.standings),
            pairings=[_pairing(each, pairing) for each in whole.rounds for pairing in each.pairings],
            matches_done=whole.matches_done,
            matches_expected=whole.matches_expected,
        )


def _summary(event: Event) -> pb.TournamentSummary:
    plan = event.plan
    return pb.TournamentSummary(
        id=event.id,
        series_id=event.series_id,
        name=plan.name,
        organiser=event.organiser,
        status=event.status,
        note=event.note,
        setup=setup_message(plan.setup),
        formats=[stage.format for stage in plan.stages],
        rated=plan.rated,
        schedule=plan.schedule,
        timezone=plan.timezone,
        starts_at=in_iso(event.starts_at, plan.timezone),
        entry_closes_at=in_iso(event.entry_closes_at, plan.timezone) if plan.open_entry else "",
        round=event.round,
        cooperative=plan.setup.game.cooperative,
    )


def _standing(row: shown.Standing) -> pb.TournamentStanding:
    tie_breaks = [pb.TournamentStanding.TieBreak(name=name, value=value) for name, value in row.tie_breaks.items()]
    fields: dict[str, Any] = {**asdict(row), "tie_breaks": tie_breaks}
    return pb.TournamentStanding(**fields)


def _pairing(within: shown.Round, pairing: shown.Pairing) -> pb.Pairing:
    return pb.Pairing(
        stage=within.stage,
        round=within.number,
        bracket=pairing.bracket,
        entrants=pairing.entrants,
        points=pairing.points,
        through=pairing.through,
        matches=map(_match, pairing.matches),
    )


def _match(match: shown.Match) -> pb.TournamentMatch:
    return pb.TournamentMatch(
        match_id=match.id or 0,
        status=match.status,
        players=match.players,
        ranks=match.ranks,
        absent=match.absent,
        fillers=match.fillers,
    )
