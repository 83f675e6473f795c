"""Starts the challenges that owners have asked for, in such a way that no ladder goes short."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, Row

from ladder import clock
from ladder.isolation import isolated
from ladder.store.accounts.players import Player
from ladder.store.db.locks import Lock, try_lock
from ladder.store.hosting import challenges, hosts
from ladder.store.matches import queue, setups

#: On the whole server. An account has one at a time.
AT_ONCE = 4
#: A challenge is called off if a bot that dials in isn't there, once it is this old.
ABSENCE_SECONDS = 30
#: Free bots are kept for a challenge for this long while its others are busy, and then left to the ladder for as long.
HOLD_SECONDS = 60


class Challenges:
    """Those of a game that could start in one sweep, after the tournaments have taken their bots."""

    def __init__(self, connection: Connection, game: str, roster: Mapping[int, Player]) -> None:
        self._connection, self._roster = connection, roster
        # The limits are for the whole server, so games take turns.
        is_our_turn = try_lock(connection, Lock.SCHEDULING, "all challenges")
        waiting, self._under_way = challenges.next_up(connection) if is_our_turn else ([], 0)
        known = setups.by_id(connection) if waiting else {}
        self._waiting = [challenge for challenge in waiting if known[challenge.setup_id].slug == game]

    def start(self, *, before_ladders: bool) -> bool:
        """Return whether any started.

        Before the ladders choose, a challenge gets no bot whose last match was one. After, it gets any left over.
        """
        waiting, self._waiting, before = self._waiting, [], self._under_way
        for challenge in waiting:
            with isolated("challenge", challenge.id, self._connection):
                if self._under_way < AT_ONCE and not self._settle(challenge, before_ladders):
                    self._waiting = [*self._waiting, challenge]
        return self._under_way > before

    def _settle(self, challenge: Row[Any], before_ladders: bool) -> bool:
        """Return whether it has been started or called off."""
        connection, age = self._connection, clock.now() - challenge.created_at
        versions = challenges.versions_of(connection, [version for _, version in challenge.players])
        absent = [f"{v.full_name} is not connected" for v in versions if not (v.bundle or v.bot_id in self._roster)]
        if reasons := [*filter(None, map(challenges.why_unfit, versions)), *absent * (age > ABSENCE_SECONDS)]:
            challenges.call_off(connection, challenge, reasons[0])
            return True
        players = [self._roster[bot] for bot in {v.bot_id for v in versions} if bot in self._roster]
        guests = [player.bot_id for player in players if not player.house]
        if absent or (before_ladders and any(challenges.was_latest_match_of(connection, bot) for bot in guests)):
            return False
        closing = hosts.taken_slots(connection)
        is_ready = all(player.free for player in players) and not any(
            closing.get(v.id) or queue.open_matches(connection, version_id=v.id) for v in versions if v.bundle
        )
        if is_ready or (before_ladders and age % (2 * HOLD_SECONDS) < HOLD_SECONDS):
            for player in players:
                player.free = max(0, player.free - 1)
        if is_ready:
            challenges.start(connection, challenge)
            self._under_way += 1
        return is_ready
