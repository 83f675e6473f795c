"""Follows a match through the database, so a watcher sees only what is committed, whichever referee holds it."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection

from ladder.store.matches import journal, matches
from ladder.store.matches.matches import StoredMatch
from ladder.store.matches.status import OPEN, Status
from showring.games import State
from showring.match import Match

#: How many moves had been made, and the public view then.
Frame = tuple[int, Any]


class Spectator:
    def __init__(self, match_id: int) -> None:
        self.over = False
        self._match_id = match_id
        self._match: Match | None = None
        self._moves_shown = -1

    def catch_up(self, connection: Connection) -> list[Frame]:
        """The frames since the last call."""
        frames = []
        for made, state in self._positions(connection):
            if made > self._moves_shown:
                frames.append((made, state.view(None)))
                self._moves_shown = made
        return frames

    def latest(self, connection: Connection) -> Frame | None:
        """The newest frame alone, or None for a match that hasn't started or is void."""
        positions = list(self._positions(connection))
        return (positions[-1][0], positions[-1][1].view(None)) if positions else None

    def _positions(self, connection: Connection) -> Iterator[tuple[int, State]]:
        stored = matches.get(connection, self._match_id)
        self.over = stored.status not in OPEN
        if stored.outcome:
            yield from matches.replay_of(connection, stored).positions()
        elif stored.status is Status.RUNNING:
            yield from self._live_positions(connection, stored)

    def _live_positions(self, connection: Connection, stored: StoredMatch) -> Iterator[tuple[int, State]]:
        match = self._match = self._match or Match(stored.game, stored.seed, stored.setup.clock)
        yield len(match.moves), match.state
        for entry in journal.entries_of(connection, stored.id)[len(match.entries) :]:
            match.note(entry)
            yield len(match.moves), match.state
