"""A bot's showring.toml, which says what builds it and what starts it."""

import shlex
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from showring.errors import printable, suggest
from showring.files import BadFile, decode

MANIFEST = "showring.toml"
MANIFEST_BYTES = 10_000
#: What is run in a folder that has no manifest.
MAIN_FILE = "bot.py"


class Manifest(NamedTuple):
    """At most one of the first three is set."""

    #: A Python bot, as `path.py[:Class]`.
    bot: str | None = None
    #: A program that opens the Play stream itself.
    command: list[str] | None = None
    #: A program that speaks the line protocol.
    run: list[str] | None = None
    #: A line for the shell.
    build: str | None = None

    @property
    def program(self) -> list[str] | None:
        return self.run or self.command


def manifest_in(bundle: Mapping[str, bytes] | Path) -> Manifest:
    """Of a bundle's files or a folder. An empty one if it has none."""
    if isinstance(bundle, Path):
        return parse_manifest((bundle / MANIFEST).read_bytes()) if (bundle / MANIFEST).is_file() else Manifest()
    return parse_manifest(bundle.get(MANIFEST, b""))


def parse_manifest(data: bytes) -> Manifest:
    if len(data) > MANIFEST_BYTES:
        raise BadFile(f"{MANIFEST} is over the limit of {MANIFEST_BYTES:,} bytes")
    try:
        values = tomllib.loads(decode(data, MANIFEST))
    except (ValueError, RecursionError) as error:
        raise BadFile(f"{MANIFEST} is not valid TOML: {error}") from error
    for key in values.keys() - Manifest._fields:
        raise BadFile(f'{MANIFEST}: unknown key "{printable(key)}"; {suggest(key, Manifest._fields)}')
    if len(ways := [key for key in ("bot", "command", "run") if key in values]) > 1:
        raise BadFile(f"{MANIFEST} takes {ways[0]} or {ways[1]}, not both")
    return Manifest(
        bot=_words([values["bot"]])[0] if "bot" in values else None,
        command=_words(values["command"]) if "command" in values else None,
        run=_words(values["run"]) if "run" in values else None,
        build=_shell_line(values["build"]) if "build" in values else None,
    )


def _shell_line(given: object) -> str:
    if not isinstance(given, str):
        return shlex.join(_words(given))
    return _words([given.replace("\N{NO-BREAK SPACE}", " ").strip()])[0]


def _words(given: object) -> list[str]:
    try:
        words = shlex.split(given.replace("\N{NO-BREAK SPACE}", " ")) if isinstance(given, str) else given
    except ValueError as error:
        raise BadFile(f"{MANIFEST}: the command can't be split into words: {error}") from error
    if isinstance(words, list) and words and all(isinstance(word, str) and "\0" not in word for word in words):
        return words
    raise BadFile(f'{MANIFEST} needs text, as in run = "node main.js" or bot = "main.py:Sprout"')
