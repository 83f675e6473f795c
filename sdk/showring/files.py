"""Text files as people save them, and text that spreadsheets will open."""

import csv
import io
import os
import tempfile
import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from showring.errors import ShowringError

LARGEST_SETTINGS = 1 << 20
# DOS's end-of-file mark and a terminal's colour codes would make a short text look like binary data.
_STRAY_CONTROLS = bytes.maketrans(b"\x1a\x1b", b"  ")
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
    import chardet

    # The older encodings would only win short texts by mistake.
    era, sample = chardet.EncodingEra.MODERN_WEB, data.translate(_STRAY_CONTROLS)
    encoding = chardet.detect(sample, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding:
        with suppress(UnicodeDecodeError):
            return data.decode(encoding).lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    raise BadFile(f"{source} is not a text file; save it as UTF-8")


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path, LARGEST_SETTINGS), path)


def parse_toml(text: str, source: object) -> dict[str, Any]:
    """Top-level keys come in lower case, with underscores for hyphens."""
    try:
        values = tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadFile(f"{source} is not valid TOML: {error}") from error
    tidy = {key.lower().replace("-", "_"): value for key, value in values.items()}
    if len(tidy) < len(values):
        raise BadFile(f"{source} has the same key twice, spelt in two ways")
    return tidy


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
