"""Ladders' results, kept in a worker's memory, so that a fit reads only those that are new."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from sqlalchemy import Connection

from ladder.store.matches import results, setups
from ladder.store.ratings.ladders import Ladder

#: A two-seat result takes 20 bytes. The ladders that were fitted longest ago are forgotten first.
MOST_LADDERS = 50


class History:
    def __init__(self, ladder: Ladder) -> None:
        # SciPy is slow to load, and most processes never fit.
        from ladder.rating.cooperation import Scores
        from showring.rating.plackett_luce import Orders

        self.results: Scores | Orders = Scores() if ladder.setup.game.cooperative else Orders(by_seat=True)
        self.struck, self._read_through = ladder.struck, 0

    def catch_up(self, connection: Connection, ladder: Ladder) -> None:
        """`ladder` must be from the same snapshot."""
        from ladder.rating.cooperation import Scores, Teamwork

        decided, known = results.rated(connection, ladder.id, after=self._read_through), setups.by_id(connection)
        if isinstance(self.results, Scores):
            self.results.extend(
                Teamwork(m.versions, m.scores[0], tuple(seat for seat, cause in enumerate(m.forfeits) if cause))
                for m in decided
            )
        else:
            sides = cache(lambda setup_id: known[setup_id].game.sides)
            self.results.extend((m.versions, m.ranks, sides(m.setup_id)) for m in decided)
        self._read_through = ladder.rated


class Histories:
    def __init__(self) -> None:
        self._by_ladder: dict[int, History] = {}

    @contextmanager
    def lend(self, ladder: Ladder) -> Iterator[History]:
        """To one thread at a time. One that has lost a match, or was left half read, is begun again."""
        history = self._by_ladder.pop(ladder.id, None)
        if history is None or history.struck != ladder.struck:
            history = History(ladder)
        yield history
        self._by_ladder[ladder.id] = history
        for oldest in list(self._by_ladder)[:-MOST_LADDERS]:
            self._by_ladder.pop(oldest, None)
