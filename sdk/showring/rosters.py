"""Lists of people or bots, typed by hand or saved from a spreadsheet. A row that may be data is read as data."""

import csv
import re
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from showring.errors import printable
from showring.files import LARGEST_SETTINGS, BadFile, read_text

_HEADING = re.compile(
    r"(full|first|last|sur|user|student|team)?names?|e?mail(s|address)?|(student)?id|bots?|entrants?|team"
)
# These are roles too, so they make a header only in its first cell.
_FIRST_HEADING = re.compile(r"(student|player)s?")
# A row of a spreadsheet may start with "#" as a heading, "#1" or "#N/A".
_COMMENT = re.compile(r"\s*(sep=|```|#(?!\d|N/A|REF!|\s*[\t;,]))")
# Other columns may hold "n/a", an error such as #DIV/0!, or a mark such as 7/10.
_BOT_NAME = re.compile(r"(?!n/a$|#|[\d./ ]+$)[^/\s]+ ?/ ?[^/\s]+", re.IGNORECASE)
_MOST_TITLE_ROWS = 8


class Roster(NamedTuple):
    #: Each has every column, in the file's order. One with no heading of its own is "column N", or "name" if alone.
    rows: list[dict[str, str]]
    #: The comments, titles and header, to show to the user.
    passed_over: list[str]


def read_roster(path: Path) -> Roster:
    lines = read_text(path, LARGEST_SETTINGS).split("\n")
    comments = [line.strip() for line in lines if _COMMENT.match(line)]
    rows = _split(["" if _COMMENT.match(line) else line for line in lines], path)
    start = _first_row_of_data(rows, path)
    header = rows[start - 1] if start else []
    if not (data := [row for row in rows[start:] if any(row)]):
        raise BadFile(f"{path} lists nobody")
    found = [column for column in zip_longest(header, *data, fillvalue="") if any(column)]
    columns: dict[str, list[str]] = {}
    for number, (heading, *cells) in enumerate(found, 1):
        heading = heading or ("name" if len(found) == 1 else f"column {number}")
        while heading in columns:
            heading += f" {number}"
        columns[heading] = cells
    return Roster(
        [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)],
        comments + [", ".join(filter(None, row)) for row in rows[:start] if any(row)],
    )


def label(row: dict[str, str]) -> str:
    """A row on one line."""
    return ", ".join(filter(None, row.values()))


def read_bots(path: Path) -> list[str]:
    """A list of bots. A spreadsheet's other columns are passed over."""
    rows, found = read_roster(path).rows, []
    for row in rows:
        names = [cell for cell in label(row).split(", ") if _BOT_NAME.fullmatch(cell)]
        if not names or (len(names) > 1 and len(rows) > 1):
            raise BadFile(f'{path}: the row "{printable(label(row))}" must name one bot, as owner/name')
        found += names
    return found


def _split(lines: list[str], path: Path) -> list[list[str]]:
    delimiter = max("\t;,", key=lambda mark: sum(mark in line for line in lines))
    # Strict, or a quote that is left open would swallow the rows below it.
    reader = csv.reader(
        (f"{line.rstrip()}\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        return [[" ".join(cell.split()) for cell in row] for row in reader]
    except csv.Error as error:
        raise BadFile(f"{path}, line {reader.line_num}: {error}; check the quotes up to there") from error


def _first_row_of_data(rows: list[list[str]], path: Path) -> int:
    filled = [[cell for cell in row if cell] for row in rows]
    top = [place for place, row in enumerate(filled) if row][: _MOST_TITLE_ROWS + 1]
    headers = {place: (count, len(filled[place])) for place in top if (count := _headings(filled[place], filled))}
    if not headers:
        return 0
    place = max(headers, key=headers.__getitem__)
    if place and len(filled[place - 1]) >= len(filled[place]):
        raise BadFile(
            f'{path}: "{printable(", ".join(filled[place - 1]))}" may be data or a title, since a header follows it;'
            " move it below the header, or delete it"
        )
    return place + 1


def _headings(row: list[str], rows: list[list[str]]) -> int:
    """How many of a row's cells are headings. A word that is in another row too is data."""
    if any("@" in cell or _BOT_NAME.fullmatch(cell) for cell in row):
        return 0
    return sum(
        not any(cell in other for other in rows if other != row)
        for cell in set(row)
        if _HEADING.fullmatch(word := re.sub(r"[\W_]", "", cell.lower()))
        or (cell == row[0] and _FIRST_HEADING.fullmatch(word))
    )
