"""A bot's showring.toml, which says what starts it."""

import shlex
import tomllib
from typing import NamedTuple

from showring.errors import printable, suggest
from showring.files import BadFile, decode

MANIFEST = "showring.toml"
MANIFEST_BYTES = 10_000
#: What is run in a folder that has no manifest.
MAIN_FILE = "bot.py"


class Manifest(NamedTuple):
    """At most one of the two is set."""

    #: A Python bot, as `path.py[:Class]`.
    bot: str | None = None
    #: A program that opens the Play stream itself.
    command: list[str] | None = None


def parse_manifest(data: bytes) -> Manifest:
    if len(data) > MANIFEST_BYTES:
        raise BadFile(f"{MANIFEST} is over the limit of {MANIFEST_BYTES:,} bytes")
    try:
        values = tomllib.loads(decode(data, MANIFEST))
    except (ValueError, RecursionError) as error:
        raise BadFile(f"{MANIFEST} is not valid TOML: {error}") from error
    for key in values.keys() - Manifest._fields:
        raise BadFile(f'{MANIFEST}: unknown key "{printable(key)}"; {suggest(key, Manifest._fields)}')
    if len(values) > 1:
        raise BadFile(f"{MANIFEST} takes bot or command, not both")
    return Manifest(
        bot=_words([values["bot"]])[0] if "bot" in values else None,
        command=_words(values["command"]) if "command" in values else None,
    )


def _words(given: object) -> list[str]:
    try:
        words = shlex.split(given.replace("\N{NO-BREAK SPACE}", " ")) if isinstance(given, str) else given
    except ValueError as error:
        raise BadFile(f"{MANIFEST}: the command can't be split into words: {error}") from error
    if isinstance(words, list) and words and all(isinstance(word, str) and "\0" not in word for word in words):
        return words
    raise BadFile(f'{MANIFEST} needs text, as in command = "node main.js" or bot = "main.py:Sprout"')
