"""The `showring` command. Command modules import heavy things only when they run, so that `--help` is quick."""

import gc
import io
import os
import sys
from collections.abc import Callable
from importlib.metadata import entry_points
from typing import Any

import typer

from showring.cli import (
    accounts,
    challenge,
    competitions,
    duel,
    export,
    hosting,
    league,
    leaving,
    local,
    new,
    online,
    replays,
    tournaments,
)
from showring.errors import ShowringError

ENTRY_POINT_GROUP = "showring.commands"
_HELP_FLAGS = ["-h", "--help"]


def build_app(wanted: str = "") -> typer.Typer:
    """Typer is slow to prepare a command, so if one of the SDK's own is wanted, the others are left out."""
    app = typer.Typer(
        help="Bot ladders and tournaments for farm-themed tabletop games.",
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": _HELP_FLAGS},
    )
    panels: dict[str, list[Callable[..., None]]] = {
        "On this machine": [local.games, local.rules, new.new, local.play, duel.duel, league.league, replays.replay],
        "On a server": [
            accounts.signup,
            accounts.login,
            accounts.open_,
            accounts.token,
            online.connect,
            hosting.submit,
            challenge.challenge,
            hosting.promote,
            hosting.versions,
            hosting.rollback,
            hosting.prune,
            hosting.retire,
            hosting.logs,
            online.standings,
            online.matches,
            online.watch,
            export.export,
        ],
    }
    named = {command.__name__.rstrip("_"): (command, panel) for panel, listed in panels.items() for command in listed}
    if wanted in named:
        app.callback()(lambda: None)  # or Typer would take its one command for the whole program
        app.command(wanted)(named[wanted][0])
        return app
    for name, (command, panel) in named.items():
        app.command(name, rich_help_panel=panel)(command)
    app.add_typer(tournaments.tournament, name="tournament", rich_help_panel="On a server")
    app.add_typer(competitions.competition, name="competition", rich_help_panel="On a server")
    app.add_typer(leaving.account, name="account", rich_help_panel="On a server")
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        app.add_typer(entry.load())
    return app


def main() -> None:
    gc.freeze()  # what is imported lasts for good, so the collector needn't look through it, even at the end
    # gRPC's own log lines would bury our one-line errors.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    # With this on, gRPC now and then aborts a forked child, such as a bot's own or Celery's.
    os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"
    for stream in (sys.stdout, sys.stderr):  # on Windows, a pipe or a file would get a code page that loses letters
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    arguments = sys.argv[1:] or ["--help"]
    command = typer.main.get_command(build_app(arguments[0]))
    _show_flags_bare(command)
    try:
        sys.exit(command(arguments, prog_name="showring", standalone_mode=False))
    except typer.TyperException as error:
        _fail(error.format_message(), error.exit_code)
    except ShowringError as error:
        _fail(str(error), 1)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    except typer.Abort:
        sys.exit(1)


def _show_flags_bare(command: Any) -> None:
    """Typer's help would show each flag as taking a <bool>."""
    for parameter in command.get_params(typer.Context(command, help_option_names=_HELP_FLAGS)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for inner in getattr(command, "commands", {}).values():
        _show_flags_bare(inner)


def _fail(message: str, code: int) -> None:
    print("showring:", " ".join(message.split()), file=sys.stderr)
    sys.exit(code)
