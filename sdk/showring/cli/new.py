"""The `new` command."""

import json
import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from showring.cli.options import GameArgument, Json
from showring.cli.output import print_json
from showring.errors import ShowringError
from showring.games import Game, catalogue

_PACKAGE = Path(__file__).parents[1]
_PLAY_PROTOCOL = ("play.proto", "games.proto")


class Language(StrEnum):
    PYTHON = "python"
    NODE = "node"


_TESTING = {Language.PYTHON: ["python -m unittest"], Language.NODE: ["npm install", "npm test"]}


def new(
    game: GameArgument,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it is new. No file in it is overwritten.")],
    language: Annotated[Language, typer.Option(case_sensitive=False)] = Language.PYTHON,
    as_json: Json = False,
) -> None:
    """Write a working bot, with a test."""
    loaded = catalogue.load(game)
    files = _starter(loaded, language)
    if taken := [name for name in files if (folder / name).exists()]:
        raise ShowringError(f"{folder / taken[0]} exists already; give another folder")
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    if as_json:
        print_json({"folder": str(folder), "files": sorted(files)})
        return
    print(f"Wrote a {game} bot to {folder}. Next:")
    for step in (
        f"cd {shlex.quote(str(folder))}",
        *_TESTING[language],
        f"showring play {game} .{' random' * (loaded.seats - 1)}",
        f"showring submit . --game {game} --name sprout",
    ):
        print(f"  {step}")


def _starter(game: Game, language: Language) -> dict[str, str]:
    files = {
        path.name: path.read_text(encoding="utf-8").replace("GAME_SLUG", game.slug)
        for path in (_PACKAGE / "starters" / language).iterdir()
        if path.is_file()
    }
    if language is Language.NODE:
        files["sample-turn.json"] = _sample_turn(game)
        for name in _PLAY_PROTOCOL:
            files[f"proto/showring/v1/{name}"] = (_PACKAGE / "v1" / name).read_text(encoding="utf-8")
    return files


def _sample_turn(game: Game) -> str:
    from showring.games.sample import sample_position

    state = sample_position(game)
    seat = state.to_move[0]
    turn = {"seat": seat, "view": state.view(seat), "legalActions": list(state.legal_actions(seat)), "timeLeftMs": 1000}
    return json.dumps(turn, indent=2) + "\n"
