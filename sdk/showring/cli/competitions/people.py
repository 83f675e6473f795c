"""The commands for the roster and the staff."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from showring.cli.competitions.service import Id, plain, service
from showring.cli.options import Authority, Csv, Json, Server, Token
from showring.cli.output import err, out, print_json, report, table
from showring.errors import printable
from showring.files import to_csv
from showring.rosters import read_roster
from showring.words import counted

if TYPE_CHECKING:
    from showring.v1.competitions_pb2 import People

_WHO = 'An account, a cell of the roster such as an e-mail address, or "#NUMBER".'
_FACTS = ("number", "status", "staff", "account", "team")


def invite(
    competition_id: Id,
    from_file: Annotated[Path, typer.Option("--from", metavar="ROSTER", help="A class list, one person a row.")],
    team_column: Annotated[
        str | None, typer.Option(help='The column of teams, or "" for none.', show_default='"team" or "group"')
    ] = None,
    as_staff: Annotated[bool, typer.Option("--staff", help="Invite them to the staff.")] = False,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Add people, and print the roster as CSV with an invitation for each. Give it again when it has changed."""
    from showring.v1.competitions_pb2 import InvitePeopleRequest

    roster = read_roster(from_file)
    request = InvitePeopleRequest(
        competition_id=competition_id,
        columns=roster.rows[0],
        rows=[InvitePeopleRequest.Row(cells=row.values()) for row in roster.rows],
        team_column=team_column,
        staff=as_staff,
    )
    with service(server, token, tls_ca) as calls:
        invited = calls.InvitePeople(request)
    for line in roster.passed_over:
        err.print(f"Not a person: {printable(line)}")
    teams = Counter(person.team for person in invited.people)
    alone, known = teams.pop("", 0), sum(not person.invitation for person in invited.people)
    if not as_staff:
        err.print(
            f"{counted(teams.total(), 'person', 'people')} in {counted(len(teams), 'team')}, and {alone} in none yet."
        )
    if known:
        err.print(f"{known} had been invited before, and got no new invitation; `competition resend` makes one.")
    _print_invitations(invited, as_json)


def people(
    competition_id: Id,
    as_csv: Csv = False,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """List the roster and the staff, with who used which invitation."""
    from showring.v1.competitions_pb2 import CompetitionRequest

    with service(server, token, tls_ca) as calls:
        found = calls.ListPeople(CompetitionRequest(competition_id=competition_id))
    if as_json:
        print_json(_people_json(found))
    elif as_csv:
        header = [f"{column} (roster)" if column in _FACTS else column for column in found.columns]
        print(
            to_csv([*header, *_FACTS], ([*p.cells, *(getattr(p, fact) for fact in _FACTS)] for p in found.people)),
            end="",
        )
    else:
        rows = [
            (f"#{p.number}", _label(p), p.status, p.account, "(staff)" if p.staff else p.team) for p in found.people
        ]
        out.print(table((">", "roster", "status", "account", "team"), rows))


def resend(
    competition_id: Id,
    who: Annotated[str, typer.Argument(metavar="[WHO]", help=_WHO, show_default=False)] = "",
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Replace one person's invitation, or all that are unused, and print the new ones."""
    from showring.v1.competitions_pb2 import PersonRequest

    with service(server, token, tls_ca) as calls:
        _print_invitations(calls.ResendInvitation(PersonRequest(competition_id=competition_id, who=who)), as_json)


def revoke(
    competition_id: Id,
    who: Annotated[str, typer.Argument(metavar="WHO", help=_WHO)],
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Stop an invitation, or put out whoever used it. Their team keeps its code."""
    from showring.v1.competitions_pb2 import PersonRequest

    with service(server, token, tls_ca) as calls:
        found = calls.RevokeInvitation(PersonRequest(competition_id=competition_id, who=who))
    (person,) = found.people
    report(as_json, _people_json(found)[0], f"Revoked #{person.number}: {_label(person) or person.account}.")


def staff(
    competition_id: Id,
    account: Annotated[str, typer.Argument(metavar="ACCOUNT")],
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Put an account on the staff. It can then do all that you can here, and nothing more elsewhere."""
    from showring.v1.competitions_pb2 import PersonRequest

    with service(server, token, tls_ca) as calls:
        found = calls.AddStaff(PersonRequest(competition_id=competition_id, who=account))
    report(as_json, _people_json(found)[0], f"{found.people[0].account} is on the staff.")


def _label(person: People.Person) -> str:
    return printable(", ".join(filter(None, person.cells)))


def _people_json(found: People) -> list[dict[str, Any]]:
    return [
        {fact: plain(person)[fact] for fact in _FACTS} | {"cells": dict(zip(found.columns, person.cells, strict=True))}
        for person in found.people
    ]


def _print_invitations(found: People, as_json: bool) -> None:
    columns, rows = [*found.columns, "invitation"], [[*person.cells, person.invitation] for person in found.people]
    report(as_json, [dict(zip(columns, row, strict=True)) for row in rows], to_csv(columns, rows).rstrip("\n"))
