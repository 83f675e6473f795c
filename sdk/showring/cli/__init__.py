"""The `showring` command. Command modules import heavy things only when they run, so that `--help` is quick."""

import atexit
import gc
import io
import os
import sys
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any

import typer

from showring.errors import ShowringError

ENTRY_POINT_GROUP = "showring.commands"
_HELP_FLAGS = ["-h", "--help"]
_LOCAL, _ONLINE = "On this machine", "On a server"
#: By name, each command's function and its panel in the help.
_COMMANDS = {
    "games": ("local:games", _LOCAL),
    "rules": ("local:rules", _LOCAL),
    "new": ("new:new", _LOCAL),
    "play": ("local:play", _LOCAL),
    "duel": ("duel:duel", _LOCAL),
    "league": ("league:league", _LOCAL),
    "replay": ("replays:replay", _LOCAL),
    "signup": ("accounts:signup", _ONLINE),
    "login": ("accounts:login", _ONLINE),
    "open": ("accounts:open_", _ONLINE),
    "token": ("accounts:token", _ONLINE),
    "connect": ("online:connect", _ONLINE),
    "submit": ("hosting:submit", _ONLINE),
    "challenge": ("challenge:challenge", _ONLINE),
    "promote": ("hosting:promote", _ONLINE),
    "versions": ("hosting:versions", _ONLINE),
    "rollback": ("hosting:rollback", _ONLINE),
    "prune": ("hosting:prune", _ONLINE),
    "retire": ("hosting:retire", _ONLINE),
    "logs": ("hosting:logs", _ONLINE),
    "standings": ("online:standings", _ONLINE),
    "matches": ("online:matches", _ONLINE),
    "watch": ("online:watch", _ONLINE),
    "export": ("export:export", _ONLINE),
}
_GROUPS = {"tournament": "tournaments", "competition": "competitions", "account": "leaving"}
#: These only print what a server says, and so leave no bot's file for the collector to close.
_LOOKUPS = ("standings", "matches", "versions", "logs")


def build_app(wanted: str = "") -> typer.Typer:
    """Typer is slow to prepare a command, so if one of the SDK's own is wanted, the others are left out."""
    app = typer.Typer(
        help="Bot ladders and tournaments for farm-themed tabletop games.",
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": _HELP_FLAGS},
    )
    if wanted in _COMMANDS:
        app.callback()(lambda: None)  # or Typer would take its one command for the whole program
        app.command(wanted)(_imported(_COMMANDS[wanted][0]))
        return app
    for name, (place, panel) in _COMMANDS.items():
        app.command(name, rich_help_panel=panel)(_imported(place))
    for name, module in _GROUPS.items():
        app.add_typer(_imported(f"{module}:{name}"), name=name, rich_help_panel=_ONLINE)
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        app.add_typer(entry.load())
    return app


def _imported(place: str) -> Any:
    return resolve_name(f"{__name__}.{place}")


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
    if arguments[0] in _LOOKUPS:  # most of their time goes on imports, and on collecting those at the end
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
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
