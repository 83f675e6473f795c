"""The `new` command."""

import re
import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from showring.bundle.manifest import MAIN_FILE, MANIFEST
from showring.cli.options import GameArgument, Json
from showring.cli.output import print_json
from showring.errors import ShowringError
from showring.games import catalogue
from showring.starters import FILE_TO_EDIT, files_for


class Language(StrEnum):
    PYTHON = "python"
    CPP = "cpp"
    RUST = "rust"
    GO = "go"
    JAVA = "java"
    NODE = "node"


_TESTING = {Language.PYTHON: ["python -m unittest"], Language.NODE: ["npm test"]}


def new(
    game: GameArgument,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it is new. It must hold no other bot.")],
    language: Annotated[Language, typer.Option(case_sensitive=False)] = Language.PYTHON,
    as_json: Json = False,
) -> None:
    """Write a working bot to start from."""
    loaded, bot_name = catalogue.load(game), _name_for(folder)
    files = files_for(loaded, language, bot_name)
    if taken := [name for name in files if (folder / name).exists()]:
        raise ShowringError(f"{folder / taken[0]} exists already; give another folder")
    if other := _bot_in(folder):
        raise ShowringError(f"{folder} holds another bot, in {other.name}; give another folder")
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    if as_json:
        print_json({"folder": str(folder), "files": sorted(files)})
        return
    print(f"Wrote a {game} bot to {folder}. The file to edit is {FILE_TO_EDIT[language]}. Next:")
    for step in (
        f"cd {shlex.quote(str(folder))}",
        *_TESTING.get(language, ()),
        f"showring play {game} .{' random' * (loaded.seats - 1)}",
        f"showring submit . --game {game} --name {bot_name}",
    ):
        print(f"  {step}")


def _name_for(folder: Path) -> str:
    """The folder's name, spelt as a server takes it."""
    return "-".join(re.findall(r"[a-z0-9][a-z0-9_.-]*", folder.resolve().name.lower()))[:32] or "sprout"


def _bot_in(folder: Path) -> Path | None:
    """The file by which the folder is a bot already, and which a starter would displace."""
    named = (folder / name for name in (MANIFEST, MAIN_FILE) if (folder / name).exists())
    python_bots = (path for path in sorted(folder.glob("*.py")) if path.is_file() and b"showring" in path.read_bytes())
    return next(named, None) or next(python_bots, None)
