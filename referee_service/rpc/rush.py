"""When an upload that came in a crowd may really have arrived.

gRPC hands calls over one by one, and doesn't say how long each has waited. On a busy server the last of a hundred is
seen seconds after it was sent, and must not miss a deadline for that.
"""

from collections.abc import Callable
from math import inf

#: Calls that are seen this close together may have been waiting in one queue.
GAP_SECONDS = 0.5
#: Uploads under way. One account can't have as many, and so can't buy itself time.
CROWD = 8
MOST_EXCUSED_SECONDS = 15


class Rush:
    def __init__(self, fair_now: Callable[[], float]) -> None:
        self._fair_now = fair_now
        self._began = self._latest = self._latest_fair = -inf

    def note(self, seen_at: float) -> float:
        """Return how long a call may have waited unseen, if it proves to be one of a crowd."""
        # Time for which the server stood still is no gap in the queue.
        if min(seen_at - self._latest, self._fair_now() - self._latest_fair) > GAP_SECONDS:
            self._began = seen_at
        self._latest, self._latest_fair = max(self._latest, seen_at), self._fair_now()
        return min(max(0, seen_at - self._began), MOST_EXCUSED_SECONDS)
