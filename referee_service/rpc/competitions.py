"""Competitions."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec

from ladder.actions.competitions import organising, people, rulings, showing, teams
from ladder.competitions.roster import columns_of
from ladder.errors import Invalid
from ladder.read_models.base import Model
from ladder.read_models.competitions import Entry, Person, Summary
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Database
from ladder.tournaments.times import in_iso
from referee_service.rpc.dispatch import Context
from referee_service.rpc.threads import in_thread
from showring.v1 import competitions_pb2 as pb

PIECE_BYTES = 256 << 10


class Competitions:
    descriptor = pb.DESCRIPTOR.services_by_name["Competitions"]

    def __init__(self, database: Database) -> None:
        self._database = database

    def ListCompetitions(
        self, request: pb.ListCompetitionsRequest, caller: Caller | None
    ) -> pb.ListCompetitionsResponse:
        return pb.ListCompetitionsResponse(competitions=map(_summary, showing.list_all(self._database, caller)))

    def GetCompetition(self, request: pb.CompetitionRequest, caller: Caller | None) -> pb.Competition:
        return self._whole(caller, request.competition_id)

    def CreateCompetition(self, request: pb.CompetitionFile, caller: Caller | None) -> pb.CheckedCompetition:
        return _checked(organising.create(self._database, caller, request.definition_json, dry_run=request.dry_run))

    def UpdateCompetition(self, request: pb.CompetitionFile, caller: Caller | None) -> pb.CheckedCompetition:
        if request.dry_run:
            raise Invalid("only CreateCompetition has a dry run")
        return _checked(organising.update(self._database, caller, request.competition_id, request.definition_json))

    def JoinCompetition(self, request: pb.JoinCompetitionRequest, caller: Caller | None) -> pb.Competition:
        return self._whole(caller, people.join(self._database, caller, request.invitation))

    def ChangeTeam(self, request: pb.ChangeTeamRequest, caller: Caller | None) -> pb.Competition:
        if (change := request.WhichOneof("change")) is None:
            raise Invalid("give one of ask, join and name")
        action = {"ask": teams.ask, "join": teams.join, "name": teams.rename}[change]
        action(self._database, caller, request.competition_id, getattr(request, change))
        return self._whole(caller, request.competition_id)

    def InvitePeople(self, request: pb.InvitePeopleRequest, caller: Caller | None) -> pb.People:
        if any(
            len(row.cells) != len(set(request.columns)) or len(row.cells) != len(request.columns)
            for row in request.rows
        ):
            raise Invalid("each row needs one cell for each column, and no two columns may share a heading")
        rows = [dict(zip(request.columns, row.cells, strict=True)) for row in request.rows]
        column = request.team_column if request.HasField("team_column") else None
        return _people(
            people.invite(self._database, caller, request.competition_id, rows, team_column=column, staff=request.staff)
        )

    def ListPeople(self, request: pb.CompetitionRequest, caller: Caller | None) -> pb.People:
        return _people(people.list_people(self._database, caller, request.competition_id))

    def ResendInvitation(self, request: pb.PersonRequest, caller: Caller | None) -> pb.People:
        return _people(people.resend(self._database, caller, request.competition_id, request.who))

    def RevokeInvitation(self, request: pb.PersonRequest, caller: Caller | None) -> pb.People:
        return _people([people.revoke(self._database, caller, request.competition_id, request.who)])

    def AddStaff(self, request: pb.PersonRequest, caller: Caller | None) -> pb.People:
        return _people([people.add_staff(self._database, caller, request.competition_id, request.who)])

    def ExtendDeadline(self, request: pb.ExtendDeadlineRequest, caller: Caller | None) -> pb.Competition:
        rulings.extend(self._database, caller, request.competition_id, request.team, request.until)
        return self._whole(caller, request.competition_id)

    def AcceptUpload(self, request: pb.AcceptUploadRequest, caller: Caller | None) -> pb.Competition:
        rulings.accept(self._database, caller, request.competition_id, request.team, request.version)
        return self._whole(caller, request.competition_id)

    def DisqualifyTeam(self, request: pb.DisqualifyTeamRequest, caller: Caller | None) -> pb.Competition:
        if request.lift:
            rulings.reinstate(self._database, caller, request.competition_id, request.team)
        else:
            rulings.disqualify(self._database, caller, request.competition_id, request.team, request.reason)
        return self._whole(caller, request.competition_id)

    def RerunFinal(self, request: pb.CompetitionRequest, caller: Caller | None) -> pb.Competition:
        rulings.rerun(self._database, caller, request.competition_id)
        return self._whole(caller, request.competition_id)

    def GetGrades(self, request: pb.CompetitionRequest, caller: Caller | None) -> pb.Grades:
        grades = showing.grades(self._database, caller, request.competition_id)
        return pb.Grades(
            columns=grades.columns, rows_json=msgspec.json.encode(grades.rows).decode(), settled=grades.settled
        )

    async def ExportCompetition(self, request: pb.CompetitionRequest, context: Context, caller: Caller | None) -> None:
        pieces = await in_thread(showing.export, self._database, caller, request.competition_id)
        while piece := await in_thread(lambda: next(pieces, None)):
            for start in range(0, len(piece.data) or 1, PIECE_BYTES):
                await context.write(pb.FilePiece(path=piece.path, data=piece.data[start : start + PIECE_BYTES]))

    def _whole(self, caller: Caller | None, competition_id: int) -> pb.Competition:
        whole = showing.show(self._database, caller, competition_id)

        def entry(shown: Entry) -> pb.TeamEntry:
            return pb.TeamEntry(**_facts(shown, whole.timezone))

        return pb.Competition(
            summary=_summary(whole),
            baselines=whole.baselines,
            baseline_matches=whole.baseline_matches,
            role=whole.role,
            notice=whole.notice,
            own=entry(whole.own) if whole.own else None,
            asked_by=whole.asked_by,
            entries=map(entry, whole.entries),
        )


def _facts(model: Model, zone: str) -> dict[str, Any]:
    return {name: in_iso(fact.timestamp(), zone) if isinstance(fact, datetime) else fact for name, fact in model}


def _summary(summary: Summary) -> pb.CompetitionSummary:
    facts = _facts(summary, summary.timezone)
    return pb.CompetitionSummary(**{name: facts[name] for name in Summary.model_fields})


def _checked(checked: organising.Checked) -> pb.CheckedCompetition:
    rules = checked.file.rules
    deadline = in_iso(rules.deadline, rules.timezone)
    return pb.CheckedCompetition(
        id=checked.id, ladder=rules.ladder, deadline=deadline, timezone=rules.timezone, remarks=checked.file.remarks
    )


def _people(listed: Sequence[Person]) -> pb.People:
    columns = columns_of(person.cells for person in listed)
    rows = (
        pb.People.Person(
            **person.model_dump(exclude={"cells"}), cells=[person.cells.get(column, "") for column in columns]
        )
        for person in listed
    )
    return pb.People(columns=columns, people=rows)
