"""The commands for taking part."""

from typing import Annotated

import typer

from showring.cli.competitions.service import Id, competition_json, plain, service
from showring.cli.options import Authority, Json, Server, Token
from showring.cli.output import out, print_json, report, table
from showring.errors import ShowringError


def list_(server: Server = None, token: Token = None, tls_ca: Authority = None, as_json: Json = False) -> None:
    """List the competitions that you may see, newest first."""
    from showring.cli.tournament_views import when
    from showring.v1.competitions_pb2 import ListCompetitionsRequest

    with service(server, token, tls_ca) as calls:
        found = calls.ListCompetitions(ListCompetitionsRequest()).competitions
    if as_json:
        print_json(list(map(plain, found)))
        return
    rows = [(c.id, c.name, c.game, c.ladder, c.status, when(c.deadline, c.timezone)) for c in found]
    out.print(table((">id", "name", "game", "ladder", "status", "deadline"), rows) if rows else "No competitions yet.")


def show(
    competition_id: Id, server: Server = None, token: Token = None, tls_ca: Authority = None, as_json: Json = False
) -> None:
    """Show its deadline and teams, and which version counts: your team's, or for staff every team's."""
    from showring.cli.competitions.views import overview
    from showring.v1.competitions_pb2 import CompetitionRequest

    with service(server, token, tls_ca) as calls:
        whole = calls.GetCompetition(CompetitionRequest(competition_id=competition_id))
    if as_json:
        print_json(competition_json(whole))
    else:
        out.print(overview(whole))


def join(
    invitation: Annotated[str, typer.Argument(metavar="INVITATION")],
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Use an invitation with the account that you have. Without one, give it to `showring signup`."""
    from showring.cli.competitions.views import own_team
    from showring.v1.competitions_pb2 import JoinCompetitionRequest

    with service(server, token, tls_ca) as calls:
        whole = calls.JoinCompetition(JoinCompetitionRequest(invitation=invitation))
    title = f"{whole.summary.name} (competition {whole.summary.id})"
    joined = f"You have joined {'the staff of ' * (whole.role == 'staff')}{title}."
    report(as_json, competition_json(whole), "\n".join([joined, *(own_team(whole) if whole.HasField("own") else ())]))


def team(
    competition_id: Id,
    ask: Annotated[str | None, typer.Option(metavar="ACCOUNT", help="Ask another member to join yours.")] = None,
    join: Annotated[str | None, typer.Option(metavar="TEAM", help="Join one that has asked you.")] = None,
    name: Annotated[str | None, typer.Option(help="Name yours, if the roster didn't.")] = None,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Form a team, if the roster gave you none."""
    from showring.cli.competitions.views import own_team
    from showring.v1.competitions_pb2 import ChangeTeamRequest

    asked_for = {"ask": ask, "join": join, "name": name}
    if len(change := {key: text for key, text in asked_for.items() if text is not None}) != 1:
        raise ShowringError("choose one of --ask, --join and --name")
    with service(server, token, tls_ca) as calls:
        whole = calls.ChangeTeam(ChangeTeamRequest(competition_id=competition_id, **change))
    asked = f'{ask} can now run: showring competition team {competition_id} --join "{whole.own.team}"'
    report(as_json, competition_json(whole), asked if ask else next(own_team(whole)))
