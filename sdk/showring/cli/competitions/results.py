"""The commands for the grades, and for saving the whole term."""

from __future__ import annotations

import json
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from showring.cli.competitions.service import Id, service
from showring.cli.options import Authority, Csv, Json, Server, Token
from showring.cli.output import err, report
from showring.errors import ShowringError, printable
from showring.files import to_csv
from showring.words import counted

if TYPE_CHECKING:
    from showring.v1.competitions_pb2 import FilePiece


def grades(
    competition_id: Id,
    as_csv: Csv = True,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Print the grades as CSV: a row for each person, with the roster's columns and then the team's results."""
    from showring.v1.competitions_pb2 import CompetitionRequest

    with service(server, token, tls_ca) as calls:
        found = calls.GetGrades(CompetitionRequest(competition_id=competition_id))
    if not found.settled:
        err.print("The competition has not finished, so these may still change.")
    rows = json.loads(found.rows_json)
    report(
        as_json, [dict(zip(found.columns, row, strict=True)) for row in rows], to_csv(found.columns, rows).rstrip("\n")
    )


def export(
    competition_id: Id,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Save the term: all the code, the grades, the standings and the replays."""
    from showring.v1.competitions_pb2 import CompetitionRequest

    if folder.exists() and any(folder.iterdir()):
        raise ShowringError(f"{folder} is not empty, and nothing is ever overwritten; name a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    # An export that is cut short leaves nothing that could be taken for the whole.
    with service(server, token, tls_ca) as calls, TemporaryDirectory(dir=folder) as draft:
        count = _save(calls.ExportCompetition(CompetitionRequest(competition_id=competition_id)), Path(draft).resolve())
        for saved in list(Path(draft).iterdir()):
            saved.rename(folder / saved.name)
    report(as_json, {"folder": str(folder), "files": count}, f"Saved {counted(count, 'file')} in {folder}.")


def _save(pieces: Iterable[FilePiece], folder: Path) -> int:
    count = 0
    for name, of_file in groupby(pieces, lambda piece: piece.path):
        if not (path := (folder / name).resolve()).is_relative_to(folder):
            raise ShowringError(f'the server sent "{printable(name)}", which is outside the folder')
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.writelines(piece.data for piece in of_file)
        count += 1
    return count
