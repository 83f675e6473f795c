"""A request to stop, which a signal's handler can make."""

from contextlib import suppress
from math import inf
from queue import Empty, SimpleQueue
from time import monotonic

#: The handler of a signal that comes just as a wait begins runs only when that wait ends.
LOOK_SECONDS = 1.0


class Stopping:
    """For one waiter. Unlike a `threading.Event`, it has no lock on which a handler could deadlock with the wait."""

    def __init__(self) -> None:
        self._requests = SimpleQueue[bool]()
        self._is_set = False

    def set(self) -> None:
        self._requests.put(True)

    def wait(self, seconds: float = inf) -> bool:
        """Return whether it has been set."""
        deadline = monotonic() + seconds
        while not self._is_set and (left := deadline - monotonic()) > 0:
            with suppress(Empty):
                self._is_set = self._requests.get(timeout=min(left, LOOK_SECONDS))
        return self._is_set
