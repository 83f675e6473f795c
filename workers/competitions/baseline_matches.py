"""Baselines as players: on the practice ladder, and in the matches that go into the grades."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from sqlalchemy import Connection

from ladder.competitions.baselines import table
from ladder.store.accounts import players
from ladder.store.accounts.players import Player
from ladder.store.competitions import baselines, teams
from ladder.store.competitions.baselines import Baseline
from ladder.store.competitions.competitions import StoredCompetition
from ladder.store.matches import queue
from ladder.store.matches.queue import Order
from ladder.store.matches.status import MatchKind
from ladder.store.ratings import ladders
from ladder.store.tournaments import entrants


@contextmanager
def as_house_bots(
    connection: Connection, competition: StoredCompetition, roster: dict[int, Player]
) -> Iterator[list[Player]]:
    """The baselines that are there, each as its own version. They play only when a team needs a rival."""
    there = _present(connection, baselines.of(connection, competition), roster)
    stand_ins = [replace(player, version_id=version_id, house=True) for player, version_id in there.values()]
    yield stand_ins
    for each in stand_ins:
        roster[each.bot_id].free = each.free


class BaselineMatches:
    """Those that the final's entrants have yet to start. It is false when there are none."""

    def __init__(self, connection: Connection, competition: StoredCompetition) -> None:
        self._connection, self._competition = connection, competition
        self._baselines = [each for each in baselines.of(connection, competition) if each.can_play]
        self._played = baselines.count_matches(connection, competition)
        entered = entrants.versions_in(connection, competition.final_id)
        in_good_standing = [team.bot_id for team in teams.of(connection, competition.id) if not team.disqualified]
        self._owed = [
            (bot_id, version_id, baseline.bot_id)
            for bot_id in in_good_standing
            for baseline in self._baselines
            if (version_id := entered.get(bot_id))
            and self._played[version_id, baseline.bot_id] < competition.rules.baseline_matches
        ]

    def __bool__(self) -> bool:
        return bool(self._owed)

    def queue(self, roster: dict[int, Player]) -> bool:
        """For those that are free. Returns whether any were."""
        connection, competition = self._connection, self._competition
        ladder, orders = ladders.find(connection, competition.rules.ladder), []
        there = _present(connection, self._baselines, roster)
        for bot_id, version_id, rival_id in self._owed:
            team, (rival, rival_version) = roster.get(bot_id), there.get(rival_id, (None, 0))
            if team and rival and team.free and rival.free:
                team.free, rival.free = team.free - 1, rival.free - 1
                seats = table(
                    ladder.setup, self._played[version_id, rival_id], (bot_id, version_id), (rival_id, rival_version)
                )
                orders.append(Order(ladder.setup_id, seats, ladder.id, MatchKind.BASELINE, competition.id))
        return bool(queue.add(connection, orders))


def _present(
    connection: Connection, listed: list[Baseline], roster: dict[int, Player]
) -> dict[int, tuple[Player, int]]:
    """By bot id, its player and the version that is the baseline."""
    players.include(connection, roster, [each.version_id for each in listed if each.version_id])
    return {
        each.bot_id: (player, each.version_id or player.version_id)
        for each in listed
        if each.can_play and (player := roster.get(each.bot_id))
    }
