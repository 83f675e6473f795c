"""Arguments and options that several commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from showring import games
from showring.errors import ShowringError
from showring.games.catalogue import load_with

GameArgument = Annotated[str, typer.Argument(metavar="GAME", help="A slug from `showring games`.")]
GameOption = Annotated[str, typer.Option("--game", help="A slug from `showring games`.")]
NameOption = Annotated[str, typer.Option("--name", help="The bot's name on the server.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
Seats = Annotated[
    int | None, typer.Option("--seats", min=1, max=1000, help="Seats at the table.", show_default="the game's default")
]
Options = Annotated[list[str] | None, typer.Option("--option", metavar="K=V", help="A game option; may be repeated.")]
MoveSeconds = Annotated[float, typer.Option("--move-seconds", min=0.01, max=3600, help="Time for each decision.")]
BankSeconds = Annotated[float, typer.Option("--bank-seconds", min=0, max=3600, help="Extra time for the whole match.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", min=1, help="Matches to play at once.", show_default="one for each core")
]
Server = Annotated[
    str | None,
    typer.Option(
        "--server",
        envvar="SHOWRING_SERVER",
        help="HOST:PORT, or https://HOST:PORT for TLS.",
        show_default="the saved login's",
    ),
]
Token = Annotated[str | None, typer.Option("--token", envvar="SHOWRING_TOKEN", show_default="the saved login's")]
Authority = Annotated[
    Path | None, typer.Option("--tls-ca", envvar="SHOWRING_TLS_CA", help="A certificate to trust; turns TLS on.")
]


def read_options(pairs: Sequence[str] | None) -> dict[str, str]:
    options = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals:
            raise ShowringError(f'--option takes NAME=VALUE, not "{pair}"')
        options[name.strip()] = value
    return options


def load_game(slug: str, seats: int | None, pairs: Sequence[str] | None) -> games.Game:
    return load_with(slug, seats, read_options(pairs))
