"""A ladder's matches as a file: gzipped JSON Lines, each line a replay with who played and how strong they are.

Each page from the server is a whole gzip member, so a file that was cut short loses only its last page.
"""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from showring.replay import BadReplay, Replay

_GZIP = 16 + zlib.MAX_WBITS
_MAGIC = b"\x1f\x8b"
_LINE_START = b'{"format":'
_CHUNK = 1 << 16


class ExportedMatch(Replay, kw_only=True):
    """The lists go by seat."""

    ladder: str
    season: int
    #: Its place among the season's matches, in the order in which they were rated.
    order: int
    ended_at: float
    versions: list[int]
    #: Each version's fitted rating at the time of the export.
    ratings: list[float]


def read(path: Path) -> Iterator[ExportedMatch]:
    """The file's matches, one at a time. It may have been unpacked."""
    with path.open("rb") as raw:
        lines = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_MAGIC) else raw
        try:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _parsed(line, f"{path}, line {number}")
        except EOFError as error:
            raise BadReplay(f"{path} is cut short; run the same `showring export` again to finish it") from error
        except (zlib.error, gzip.BadGzipFile) as error:
            raise BadReplay(f"{path} is damaged: {error}") from error


def whole_part(path: Path) -> tuple[int, ExportedMatch | None]:
    """How many of a file's bytes are whole pages, and the last match in them."""
    size, last_line, tail, page = 0, b"", b"", zlib.decompressobj(_GZIP)
    foreign = BadReplay(f"{path} is not an export, or is damaged; name another file")
    with path.open("rb") as file:
        if not _MAGIC.startswith(file.peek(2)[:2]):
            raise foreign
        while chunk := page.unused_data or file.read(_CHUNK):
            page = zlib.decompressobj(_GZIP) if page.eof else page
            try:
                tail += page.decompress(chunk)
            except zlib.error as error:
                raise foreign from error
            tail = tail[tail.rfind(b"\n", 0, -1) + 1 :]
            if not _LINE_START.startswith(tail[: len(_LINE_START)]):
                raise foreign
            if page.eof:
                size, last_line, tail = file.tell() - len(page.unused_data), tail or last_line, b""
    return size, _parsed(last_line, str(path)) if last_line else None


def _parsed(line: bytes, source: str) -> ExportedMatch:
    try:
        return msgspec.json.decode(line.removeprefix(b"\xef\xbb\xbf"), type=ExportedMatch)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadReplay(f"{source} is not a match from `showring export`: {error}") from error
