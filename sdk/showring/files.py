"""Text files as people save them, and text that spreadsheets will open."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from showring.errors import ShowringError

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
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


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text can be taken for a formula: such text gains a leading apostrophe."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    for row in (header, *rows):
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell for cell in row
        )
    return out.getvalue()
