"""Reads `match,player,rank` rows, as spreadsheets save them."""

import csv
import io
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from ladder.rating.fit import Result
from showring.errors import printable
from showring.files import FORMULA_STARTS, BadFile, read_text

COLUMNS = ("match", "player", "rank")
LARGEST_FILE = 64_000_000
MOST_IN_A_MATCH = 500
MOST_PLAYERS = 50_000
#: Pairs of rivals, over all matches. The fit's time and memory follow this.
MOST_PAIRS = 20_000_000

_DELIMITERS = ",;\t|"
_LINES_TO_FIND_HEADER = 50
# 2, 2nd, 2., 2.00, 2E+00, and 2,5 for a shared place. Three decimals might be thousands, so they don't match.
_RANK = re.compile(r"(\d{1,9}(?:[.,]\d{0,2})?|\d(?:[.,]\d+)?e\+?\d{1,2})(?:st|nd|rd|th)?", re.IGNORECASE)
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f]")


class _BadRow(Exception):
    """What is wrong with a row, for the caller to add the line."""


@dataclass(slots=True)
class _Match:
    line: int
    players: list[str] = field(default_factory=list)
    ranks: list[float] = field(default_factory=list)


def read_results(path: Path) -> list[Result]:
    """The file's matches. Their rows needn't stand together, and other columns are ignored."""
    text = read_text(path, LARGEST_FILE)
    matches: dict[str, _Match] = {}
    players: dict[str, str] = {}  # one string for each, however many rows name it
    pairs = 0
    for line, name, player, rank in _rows(text, path):
        match = matches.get(name) or matches.setdefault(name, _Match(line))
        pairs += len(match.players)
        match.players.append(players.setdefault(player, player))
        match.ranks.append(rank)
        if limit := _limit_passed(len(match.players), len(players), pairs):
            raise BadFile(f"{path}, line {line}: over the limit of {limit}")
    if not matches:
        raise BadFile(f"{path} has no results under its header")
    for name, match in matches.items():
        if len(set(match.players)) == 1:
            raise BadFile(f'{path}, line {match.line}: match "{printable(name)}" has only one player')
    return [Result(tuple(match.players), _places(match.ranks)) for match in matches.values()]


def _limit_passed(in_match: int, players: int, pairs: int) -> str | None:
    if in_match > MOST_IN_A_MATCH:
        return f"{MOST_IN_A_MATCH:,} rows for one match"
    if players > MOST_PLAYERS:
        return f"{MOST_PLAYERS:,} players"
    return f"{MOST_PAIRS:,} pairs of rivals" if pairs > MOST_PAIRS else None


def _rows(text: str, path: Path) -> Iterator[tuple[int, str, str, float]]:
    """Each result's line, match, player and rank."""
    lines = io.StringIO(text)
    header_line, delimiter, header = _find_header(lines, path)
    places = [header.index(column) for column in COLUMNS]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = header_line + 1
    try:
        for row in reader:
            if "".join(row).strip():
                if "".join(row[len(header) :]).strip():
                    raise _BadRow(f"there are more cells than the header has; quote any that hold {delimiter!r}")
                row += [""] * (len(header) - len(row))
                match, player, rank = (_cell(row[place], column) for place, column in zip(places, COLUMNS, strict=True))
                if rank.lower() != "rank":  # files that were joined repeat the header
                    yield line, match, player, _rank(rank)
            line = header_line + reader.line_num + 1
    except (_BadRow, csv.Error) as error:
        raise BadFile(f"{path}, line {line}: {error}") from error


def _find_header(lines: Iterator[str], path: Path) -> tuple[int, str, list[str]]:
    """Read up to the header, and return its line, its delimiter and its names."""
    nearest = f"{path} has no header; it needs the columns {', '.join(COLUMNS)}"
    for line, text in enumerate(islice(lines, _LINES_TO_FIND_HEADER), 1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([text[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True))
            header = [cell.strip().lower() for cell in cells]
            missing = [column for column in COLUMNS if column not in header]
            if len(missing) == 1:
                nearest = f'{path}, line {line}: the header has no column "{missing[0]}"'
            elif not missing:
                if twice := [column for column in COLUMNS if header.count(column) > 1]:
                    raise BadFile(f'{path}, line {line}: the header has two columns "{twice[0]}"')
                return line, delimiter, header
    raise BadFile(nearest)


@lru_cache(maxsize=4096)
def _cell(text: str, column: str) -> str:
    text = normalize("NFC", text.strip())
    if not text:
        raise _BadRow(f"the {column} is missing")
    if "\n" in text:
        raise _BadRow(f"the {column} runs over several lines; is a quote left open?")
    if _CONTROL_CHARACTER.search(text):
        raise _BadRow(f'the {column} "{printable(text)}" holds a control character')
    # The apostrophe with which `to_csv` keeps text from being taken for a formula.
    return text[1:] if text[0] == "'" and text[1:].startswith(FORMULA_STARTS) else text


@lru_cache(maxsize=1024)
def _rank(text: str) -> float:
    if not (found := _RANK.fullmatch(text)):
        raise _BadRow(f'the rank "{printable(text)}" is not a place such as 1 or 2')
    return float(found[1].replace(",", "."))


def _places(ranks: list[float]) -> tuple[int, ...]:
    in_order = sorted(ranks)
    return tuple([bisect_left(in_order, rank) + 1 for rank in ranks])
