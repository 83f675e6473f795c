"""How large a bundle may be, and what its author is told when it is larger."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from showring.errors import printable
from showring.files import BadFile

_NAMED = 3


class BadBundle(BadFile):
    """These files can't be hosted."""


class BundleLimits(NamedTuple):
    """A server's settings, with their defaults."""

    zipped_mb: int = 20
    unpacked_mb: int = 100
    files: int = 5_000

    def check_upload(self, bytes_so_far: int) -> None:
        if bytes_so_far > self.zipped_mb << 20:
            raise BadBundle(f"a bundle may be {self.zipped_mb:,} MiB when zipped, and this is more")

    def check_zipped(self, total: int, sizes: Mapping[str, int]) -> None:
        if total > self.zipped_mb << 20:
            raise _too_large(f"{self.zipped_mb:,} MiB when zipped", total, sizes)

    def check_unpacked(self, sizes: Mapping[str, int]) -> None:
        self.check_count(sizes)
        if (total := sum(sizes.values())) > self.unpacked_mb << 20:
            raise _too_large(f"{self.unpacked_mb:,} MiB when unpacked", total, sizes)

    def check_count(self, names: Collection[str]) -> None:
        if len(names) > self.files:
            folders = Counter(name.partition("/")[0] for name in names if "/" in name).most_common(1)
            fullest = "".join(f", with {count:,} or more in {printable(folder)}/" for folder, count in folders)
            raise BadBundle(f"a bundle may hold {self.files:,} files, and this holds more{fullest}")


DEFAULT_LIMITS = BundleLimits()
#: For a bundle that a server has accepted, which must still open if the limits have been lowered since.
ACCEPTED = BundleLimits(1 << 20, 1 << 20, 1 << 30)


def _too_large(limit: str, total: int, sizes: Mapping[str, int]) -> BadBundle:
    largest = ", ".join(f"{printable(name)} ({in_mib(size)})" for name, size in Counter(sizes).most_common(_NAMED))
    return BadBundle(f"a bundle may be {limit}, and this is {in_mib(total)}; its largest files are {largest}")


def in_mib(count: int) -> str:
    """Rounded up, so that what is over a limit never reads as equal to it."""
    return f"{-(-count * 10 >> 20) / 10:,.1f} MiB"
