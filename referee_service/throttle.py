"""Limits on how often a caller may ask for something."""

from collections.abc import Hashable
from time import monotonic

from ladder import limits
from ladder.errors import OverLimit

MOST_CALLERS = 50_000


class Bucket:
    """Holds up to `REQUEST_BURST` requests, and refills at `REQUESTS_PER_SECOND`."""

    def __init__(self) -> None:
        self._level = float(limits.REQUEST_BURST)
        self._filled_at = monotonic()

    def take(self, requests: int = 1) -> None:
        """Raise `OverLimit` if the bucket is empty. Taking none only checks."""
        now = monotonic()
        self._level = min(limits.REQUEST_BURST, self._level + (now - self._filled_at) * limits.REQUESTS_PER_SECOND)
        self._filled_at = now
        if self._level < 1:
            raise OverLimit(f"too many requests; the limit is {limits.REQUESTS_PER_SECOND} a second")
        self._level -= requests


class Buckets(dict[Hashable, Bucket]):
    def __missing__(self, caller: Hashable) -> Bucket:
        if len(self) >= MOST_CALLERS:
            del self[next(iter(self))]
        return self.setdefault(caller, Bucket())
