"""`showring competition`. The server checks the files, so that these commands need only the SDK."""

from collections.abc import Callable

import typer

from showring.cli.competitions import members, organising, people, results, rulings

competition = typer.Typer(help="Run a course's competition, or take part in one.")

_PANELS: dict[str, list[Callable[..., None]]] = {
    "For everyone": [members.list_, members.show, members.join, members.team],
    "For staff: setting up": [organising.create, organising.update],
    "For staff: the roster": [people.invite, people.people, people.resend, people.revoke, people.staff],
    "For staff: rulings": [rulings.extend, rulings.accept, rulings.disqualify, rulings.rerun],
    "For staff: results": [results.grades, results.export],
}
for _panel, _commands in _PANELS.items():
    for _command in _commands:
        competition.command(_command.__name__.rstrip("_"), rich_help_panel=_panel)(_command)
