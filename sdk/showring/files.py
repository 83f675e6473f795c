"""Text files as people save them, and text that spreadsheets will open."""

import codecs
import csv
import io
import os
import re
import tempfile
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from showring.errors import ShowringError, printable

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
LARGEST_SETTINGS = 1 << 20
_HEADINGS = {"name", "fullname", "firstname", "lastname", "username", "student", "email", "bot", "entrant", "player"}
# Other columns may hold "n/a", an error such as #DIV/0!, or a mark such as 7/10.
_BOT_NAME = re.compile(r"(?!n/a$|#|[\d./ ]+$)[^/\s]+ ?/ ?[^/\s]+", re.IGNORECASE)
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class BadFile(ShowringError):
    """A file can't be read as what it should be."""


def read_text(path: Path, largest: int) -> str:
    """A file's text with plain line ends, whatever its encoding. Files over `largest` bytes are refused."""
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise BadFile(f"{path}: {error.strerror}") from error
    if len(data) > largest:
        raise BadFile(f"{path} is over the limit of {largest:,} bytes")
    return decode(data, str(path))


def decode(data: bytes, source: str) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and b"\0" in data[:2]:  # UTF-16 saved without its mark
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    for attempt in [encoding] if encoding else ["utf-8", "cp1252"]:
        try:
            text = data.decode(attempt)
        except UnicodeDecodeError:
            continue
        text = text.lstrip("\ufeff").rstrip("\x1a")
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise BadFile(f"{source} is not a text file; save it as UTF-8")


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file's values. Top-level keys come in lower case, with underscores for hyphens."""
    try:
        values = tomllib.loads(read_text(path, LARGEST_SETTINGS).replace("\N{NO-BREAK SPACE}", " "))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadFile(f"{path} is not valid TOML: {error}") from error
    tidy = {key.lower().replace("-", "_"): value for key, value in values.items()}
    if len(tidy) < len(values):
        raise BadFile(f"{path} has the same key twice, spelt in two ways")
    return tidy


def read_list(path: Path) -> list[str]:
    """People or bots, one a row: a plain list, or a spreadsheet's rows with their cells joined by commas.

    Empty rows and those that start with # are skipped. So is a header, with any title above it.
    """
    lines = [
        line for line in read_text(path, LARGEST_SETTINGS).split("\n") if not line.lstrip().startswith(("#", "sep="))
    ]
    delimiter = max("\t;,", key=lambda mark: sum(mark in line for line in lines))
    try:
        parsed = list(csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise BadFile(f"{path} can't be read as a list: {error}") from error
    rows = [cells for row in parsed if (cells := [" ".join(cell.split()) for cell in row if cell.strip()])]
    headers = [place for place, row in enumerate(rows[:5]) if any(_is_heading(cell) for cell in row)]
    if not (listed := rows[headers[-1] + 1 :] if headers else rows):
        raise BadFile(f"{path} lists nobody")
    return [", ".join(row) for row in listed]


def read_bots(path: Path) -> list[str]:
    """A list of bots. A spreadsheet's other columns are passed over."""
    rows, found = read_list(path), []
    for row in rows:
        names = [cell for cell in row.split(", ") if _BOT_NAME.fullmatch(cell)]
        if not names or (len(names) > 1 and len(rows) > 1):
            raise BadFile(f'{path}: the row "{printable(row)}" must name one bot, as owner/name')
        found += names
    return found


def _is_heading(cell: str) -> bool:
    return re.sub(r"[\W_]", "", cell.lower()).removesuffix("s") in _HEADINGS


def write_private(path: Path, text: str) -> None:
    """Write a file that only its owner can read, whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(descriptor)
    Path(draft).replace(path)


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text can be taken for a formula: such text gains a leading apostrophe."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    for row in (header, *rows):
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell for cell in row
        )
    return out.getvalue()
