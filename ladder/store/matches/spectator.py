"""Follows a match through the database, so a watcher sees only what is committed, whichever referee holds it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection

from ladder.store.matches import journal, matches
from ladder.store.matches.status import OPEN, Status
from showring.games.history import Seen
from showring.match import Match


class Frame(NamedTuple):
    #: How many had been made. Until the match ends, a move of several secret parts counts as one.
    moves: int
    #: The public's.
    view: Any
    #: What the public history has gained since the frame before.
    seen: list[Seen]


class Spectator:
    def __init__(self, match_id: int) -> None:
        self.over = False
        self._match_id = match_id
        self._match: Match | None = None
        self._moves_shown, self._seen_shown = -1, 0
        self._moves_screened = 0

    def catch_up(self, connection: Connection) -> list[Frame]:
        """The frames since the last call."""
        return [self._frame(match) for match in self._positions(connection) if len(match.moves) > self._moves_shown]

    def latest(self, connection: Connection) -> Frame | None:
        """The newest frame alone, or None for a match that hasn't started or is void."""
        match = next(reversed([*self._positions(connection)]), None)
        if not self.over and self._match and _is_screened(self._match):
            return Spectator(self._match_id).catch_up(connection)[-1]
        return self._frame(match) if match else None

    def _frame(self, match: Match) -> Frame:
        seen = match.history(None, self._seen_shown)
        self._moves_shown, self._seen_shown = len(match.moves), self._seen_shown + len(seen)
        uncounted = 0 if self.over else self._moves_screened
        return Frame(len(match.moves) - uncounted, match.state.view(None), seen)

    def _positions(self, connection: Connection) -> Iterator[Match]:
        """One match is yielded, changing."""
        stored = matches.get(connection, self._match_id)
        self.over = stored.status not in OPEN
        if stored.outcome:
            replay = matches.replay_of(connection, stored)
            match = Match(replay.load_game(), stored.seed, stored.setup.clock)
            entries = [entry for _, entry in replay.entries()]
        elif stored.status is Status.RUNNING:
            match = self._match = self._match or Match(stored.game, stored.seed, stored.setup.clock)
            entries = journal.entries_of(connection, stored.id)[len(match.entries) :]
        else:
            return
        for entry in (None, *entries):
            made = len(match.moves)
            if entry:
                match.note(entry)
            if _is_screened(match):
                self._moves_screened += len(match.moves) - made
            else:
                yield match


def _is_screened(match: Match) -> bool:
    return match.state.is_behind_a_screen() and not match.outcome
