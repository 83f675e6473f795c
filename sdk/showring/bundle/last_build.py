"""A note in a bot's folder of its last build there."""

from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

NOTE = ".showring-build.json"


class LastBuild(msgspec.Struct):
    #: Each file's SHA-256, by path. Empty if the build failed.
    files: dict[str, str] = {}
    #: The files that builds have made.
    made: set[str] = set()

    @classmethod
    def read(cls, folder: Path) -> Self:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode((folder / NOTE).read_bytes(), type=cls)
        return cls()

    def write(self, folder: Path) -> None:
        (folder / NOTE).write_bytes(msgspec.json.encode(self, order="sorted"))


def is_binary(path: Path) -> bool:
    """By git's test."""
    with path.open("rb") as file:
        return b"\0" in file.read(8_000)
