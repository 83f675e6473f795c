"""Drawings of games and matches, remembered so that many watchers cost little more than one."""

import time
from functools import cache, lru_cache

from ladder.errors import NotNow
from ladder.store.db.database import Database
from ladder.store.matches import matches
from ladder.store.matches.spectator import Frame, Spectator
from showring import games
from showring.games.sample import sample_position
from showring.viewer.timeline import Timeline

#: A live match is read at most once in this long.
LIVE_SECONDS = 1
MATCHES_KEPT = 32
DRAWINGS_KEPT = 256


def live_tick() -> int:
    return int(time.time() / LIVE_SECONDS)


@cache
def of_game(slug: str) -> str:
    game = games.load(slug)
    return game.svg(sample_position(game).view(None))


class Pictures:
    """For one thread at a time, since a spectator changes as it follows its match."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.timeline = lru_cache(MATCHES_KEPT)(self._timeline)
        self.finished = lru_cache(DRAWINGS_KEPT)(self._finished)
        self.live_view = lru_cache(MATCHES_KEPT)(self._live_view)
        self.live = lru_cache(MATCHES_KEPT)(self._live)
        self._spectator = lru_cache(MATCHES_KEPT)(Spectator)

    def _timeline(self, match_id: int) -> Timeline:
        with self._database.read() as connection:
            return Timeline(matches.replay_of(connection, matches.get(connection, match_id)))

    def _finished(self, match_id: int, move: int, seat: int | None) -> str:
        return self.timeline(match_id).drawing(move, seat)

    def _live_view(self, match_id: int, _tick: int) -> Frame:
        with self._database.read() as connection:
            if frame := self._spectator(match_id).latest(connection):
                return frame
        raise NotNow(f"match {match_id} isn't being played")

    def _live(self, match_id: int, game: games.Game, tick: int) -> str:
        return game.svg(self.live_view(match_id, tick)[1])
