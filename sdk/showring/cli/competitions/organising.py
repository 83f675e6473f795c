"""The commands that take a competition file."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from showring.cli.competitions.service import Id, plain, service
from showring.cli.definitions import blaming, definition_json
from showring.cli.options import Authority, Json, Server, Token
from showring.cli.output import err, report
from showring.files import read_toml

if TYPE_CHECKING:
    from showring.v1.competitions_pb2 import CheckedCompetition

File = Annotated[Path, typer.Argument(metavar="FILE", help="A competition file, in TOML.")]


def create(
    file: File,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the file, and create nothing.")] = False,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Create a competition and its practice ladder. Needs the organiser's role."""
    from showring.v1.competitions_pb2 import CompetitionFile

    request = CompetitionFile(definition_json=definition_json(read_toml(file), file), dry_run=dry_run)
    with service(server, token, tls_ca) as calls, blaming(file):
        made = calls.CreateCompetition(request)
    _report(
        as_json, file, made, "The file is sound. Nothing was created." if dry_run else f"Created competition {made.id}."
    )


def update(
    competition_id: Id,
    file: File,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Take a changed file, such as one with a later deadline or other baselines."""
    from showring.v1.competitions_pb2 import CompetitionFile

    request = CompetitionFile(definition_json=definition_json(read_toml(file), file), competition_id=competition_id)
    with service(server, token, tls_ca) as calls, blaming(file):
        changed = calls.UpdateCompetition(request)
    _report(as_json, file, changed, f"Updated competition {competition_id}.")


def _report(as_json: bool, file: Path, checked: CheckedCompetition, done: str) -> None:
    from showring.cli.tournament_views import when

    for remark in checked.remarks:
        err.print(f"{file}: {remark}")
    report(
        as_json,
        plain(checked),
        f"{done}\nLadder: {checked.ladder}\nDeadline: {when(checked.deadline, checked.timezone)}",
    )
