"""Games in PGN. Only their tags are read, so the moves may be those of any game."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from ladder.rating.results.game_rows import ranks_of
from ladder.rating.results.tally import BadEntry, Tally, required
from showring.files import BadFile

_TAGS = ("White", "Black", "Result")
#: Where files were joined, a game's first tag may follow the last one's moves with no empty line.
_JOIN = re.compile(r'(?<=[01*2])[ \t]*\n?\ufeff?(?=\[\w+ "[^\n]*"\][ \t]*\n)')


def read(text: str, path: Path, tally: Tally) -> None:
    for number, tags in enumerate(_games(text, path), 1):
        try:
            verdict = ranks_of(required(tags.get("Result", ""), "tag Result"))
            if isinstance(verdict, str):
                tally.left_out[verdict] += 1
                continue
            white, black = (required(tags.get(side, ""), f"tag {side}") for side in _TAGS[:2])
            if "?" in (white, black):
                tally.left_out["with an unknown player"] += 1
            else:
                tally.add_game(white, black, verdict)
        except BadEntry as error:
            raise BadFile(f"{path}, game {number}: {error}") from error


def _games(text: str, path: Path) -> Iterator[dict[str, str]]:
    try:
        from chess import pgn
    except ImportError as error:
        raise BadFile(f"{path} is PGN, and reading that needs python-chess: pip install chess") from error

    class Tags(pgn.BaseVisitor[list[dict[str, str]]]):
        """Games with no moves run together as one to the reader, so a tag that comes again begins another."""

        def __init__(self) -> None:
            self._found: list[dict[str, str]] = []

        def visit_header(self, tagname: str, tagvalue: str) -> None:
            if not self._found or (tagname in _TAGS and tagname in self._found[-1]):
                self._found.append({})
            self._found[-1][tagname] = tagvalue

        def end_headers(self) -> pgn.SkipType:
            return pgn.SKIP

        def result(self) -> list[dict[str, str]]:
            return self._found

    lines = io.StringIO(_JOIN.sub("\n\n", text))
    while (games := pgn.read_game(lines, Visitor=Tags)) is not None:
        yield from games
