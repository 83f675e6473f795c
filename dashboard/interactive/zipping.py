"""A zip that is sent as it is made, so that a whole term is never in memory."""

import io
import time
import zipfile
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NoReturn

from ladder.read_models.term import Piece


class _Outbox(io.BytesIO):
    """With no way to seek, zipfile never goes back to what it has written."""

    def seek(self, offset: int, whence: int = 0, /) -> NoReturn:
        raise OSError

    def tell(self) -> NoReturn:
        raise OSError

    def take(self) -> bytes:
        written = self.getvalue()
        super().seek(0)
        self.truncate()
        return written


def zipped(pieces: Iterable[Piece]) -> Iterator[bytes]:
    outbox = _Outbox()
    with zipfile.ZipFile(outbox, "w") as archive:
        for path, parts in groupby(pieces, key=lambda piece: piece.path):
            entry = zipfile.ZipInfo(path, time.gmtime()[:6])
            entry.compress_type = zipfile.ZIP_STORED if path.endswith((".zip", ".gz")) else zipfile.ZIP_DEFLATED
            with archive.open(entry, "w", force_zip64=True) as file:
                for part in parts:
                    file.write(part.data)
                    yield outbox.take()
    yield outbox.take()
