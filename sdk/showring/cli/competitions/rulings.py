"""The commands for what the staff decide."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from showring.cli.competitions.service import Id, competition_json, service
from showring.cli.options import Authority, Json, Server, Token
from showring.cli.output import report

if TYPE_CHECKING:
    from showring.v1.competitions_pb2 import Competition

Team = Annotated[str, typer.Argument(metavar="TEAM", help="Its name, or its bot's.")]


def extend(
    competition_id: Id,
    team: Team,
    until: Annotated[str, typer.Argument(metavar="UNTIL", help='As "2031-03-16 23:59", in its time zone.')],
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Give one team a later deadline. The final waits for it."""
    from showring.v1.competitions_pb2 import ExtendDeadlineRequest

    with service(server, token, tls_ca) as calls:
        whole = calls.ExtendDeadline(ExtendDeadlineRequest(competition_id=competition_id, team=team, until=until))
    _report(as_json, whole, f"{team} has until {until}, {whole.summary.timezone} time.")


def accept(
    competition_id: Id,
    team: Team,
    version: Annotated[int, typer.Option(min=0, max=1 << 30, show_default="its newest late one")] = 0,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Make a late upload the one that counts."""
    from showring.v1.competitions_pb2 import AcceptUploadRequest

    with service(server, token, tls_ca) as calls:
        whole = calls.AcceptUpload(AcceptUploadRequest(competition_id=competition_id, team=team, version=version))
    _report(as_json, whole, f"The late upload of {team} is accepted.")


def disqualify(
    competition_id: Id,
    team: Team,
    reason: Annotated[str, typer.Option(help="Shown to the team, and kept in the grades.")] = "",
    lift: Annotated[bool, typer.Option("--lift", help="Let it back in.")] = False,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Strike a team out, before, during or after the final. The places close up."""
    from showring.v1.competitions_pb2 import DisqualifyTeamRequest

    with service(server, token, tls_ca) as calls:
        whole = calls.DisqualifyTeam(
            DisqualifyTeamRequest(competition_id=competition_id, team=team, reason=reason, lift=lift)
        )
    _report(as_json, whole, f"{team} is {'no longer ' * lift}disqualified.")


def rerun(
    competition_id: Id, server: Server = None, token: Token = None, tls_ca: Authority = None, as_json: Json = False
) -> None:
    """Play the final again, with the same versions but for any that you have since let in or struck out."""
    from showring.v1.competitions_pb2 import CompetitionRequest

    with service(server, token, tls_ca) as calls:
        whole = calls.RerunFinal(CompetitionRequest(competition_id=competition_id))
    report(as_json, competition_json(whole), "The final starts again, as soon as no extension or trial is left.")


def _report(as_json: bool, whole: Competition, done: str) -> None:
    if whole.summary.status in ("final", "finished"):
        done += f" The final's matches stand; `showring competition rerun {whole.summary.id}` plays it again."
    report(as_json, competition_json(whole), done)
