"""Finds the header and the rows of a table, as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from ladder.rating.results.tally import BadEntry
from showring.errors import printable
from showring.files import BadFile

Layout = tuple[str, ...]

_DELIMITERS = ",;\t|"
_LINES_TO_FIND_HEADER = 50
_NEEDED = "match, player and rank (a row for each seat), or white, black and result (a row for each game)"


class Table:
    """A table whose header has all the columns of one of `layouts`. The first that fits is taken."""

    def __init__(self, text: str, path: Path, layouts: Sequence[Layout]) -> None:
        self.path = path
        self._lines = io.StringIO(text)
        self.line, self._delimiter, self.header, self.layout = self._find_header(layouts)
        if twice := [column for column in self.layout if self.header.count(column) > 1]:
            raise self.fault(f'the header has two columns "{twice[0]}"')

    def fault(self, what: object, line: int | None = None) -> BadFile:
        return BadFile(f"{self.path}, line {line or self.line}: {what}")

    def read(self, columns: Sequence[str], take: Callable[..., None]) -> None:
        """Call `take` with each row's cells in these columns, which are empty for a column that isn't there."""
        width, header_line = len(self.header), self.line
        places = [self.header.index(column) if column in self.header else -1 for column in columns]
        reader = csv.reader(self._lines, delimiter=self._delimiter, skipinitialspace=True)
        self.line += 1
        try:
            for row in reader:
                if "".join(row[width:]).strip():
                    raise BadEntry(f"there are more cells than the header has; quote any that hold {self._delimiter!r}")
                row += [""] * (width + 1 - len(row))
                # Files that were joined repeat the header.
                if "".join(row).strip() and not all(map(_is_named, row, self.header)):
                    take(*[row[place].strip() for place in places])
                self.line = header_line + reader.line_num + 1
        except (BadEntry, csv.Error) as error:
            raise self.fault(error) from error

    def _find_header(self, layouts: Sequence[Layout]) -> tuple[int, str, list[str], Layout]:
        nearest: tuple[tuple[int, int], int, list[str], list[str]] | None = None
        for line, text in enumerate(islice(self._lines, _LINES_TO_FIND_HEADER), 1):
            for delimiter in _DELIMITERS:
                cells = next(csv.reader([text[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True))
                header, found = list(map(_plain, cells)), [cell.strip() for cell in cells if cell.strip()]
                for layout in layouts:
                    missing = [column for column in layout if column not in header]
                    if not missing:
                        return line, delimiter, header, layout
                    likeness = len(layout) - len(missing), len(found)
                    if found and (nearest is None or likeness > nearest[0]):
                        nearest = likeness, line, found, missing
        if nearest is None:
            raise BadFile(f"{self.path} has no header; it needs the columns {_NEEDED}")
        (shared, _), line, found, missing = nearest
        lack = f'the header has no column "{missing[0]}"' if shared > 1 else "this is not a header of results"
        raise self.fault(f"{lack}. Found: {printable(', '.join(found), 200)}. Needed: {_NEEDED}", line)


def _plain(heading: str) -> str:
    return re.sub(r"[\s_\-\ufeff]", "", heading).lower()


def _is_named(cell: str, column: str) -> bool:
    return _plain(cell) == column
