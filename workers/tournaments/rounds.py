"""Plays a running tournament's rounds: queues matches, waits for absent bots, and draws what comes next."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import cycle

from sqlalchemy import Connection

from ladder.setup import Setup
from ladder.store.accounts.players import Player
from ladder.store.db.database import pausing
from ladder.store.hosting import hosts
from ladder.store.matches import queue, setups
from ladder.store.matches.queue import Order
from ladder.store.matches.status import MatchKind, Status
from ladder.store.ratings import ladders
from ladder.store.tournaments import entrants, rounds, tournaments
from ladder.store.tournaments.rounds import StoredFixture, StoredPairing
from ladder.store.tournaments.tournaments import StoredTournament, TournamentStatus
from ladder.tournaments.formats import knockout, seating, stages
from ladder.tournaments.formats.model import Pairing

#: After a fault of ours, bots have this much longer to find their way back.
EXCUSED_SECONDS = 15.0
#: Walkovers can end many rounds at once. The rest wait for the next sweep, so that the lock is soon free.
PASSES_A_SWEEP = 10


class RoundRunner:
    """One tournament, at one moment."""

    def __init__(
        self, connection: Connection, tournament: StoredTournament, roster: Mapping[int, Player], now: float
    ) -> None:
        self._connection, self._tournament, self._plan, self._roster, self._now = (
            connection,
            tournament,
            tournament.plan,
            roster,
            now,
        )
        self._entrants = entrants.of(connection, tournament)
        self._field = entrants.field_of(tournament, self._entrants)
        #: Since when this round has been waiting for each entrant that is away.
        self._away = {
            bot: entrant.away_since
            for bot, entrant in self._entrants.items()
            if entrant.away_since is not None and not self._is_here(bot)
        }
        self._orders: list[Order] = []
        #: Bots with a match that can't start yet. Each is kept free for it.
        self._held: set[int] = set()
        self._setup_ids: dict[Setup, int] = {}

    def carry_on(self, referees: Collection[str]) -> bool:
        """Return whether matches were queued."""
        self._excuse_our_faults(referees)
        for _ in range(PASSES_A_SWEEP):
            pairings = rounds.read(self._connection, self._tournament, self._tournament.round)
            if self._extend(pairings):
                continue
            unfinished = [fixture for pairing in pairings for fixture in pairing.fixtures if not fixture.is_over]
            byes = [stored for stored in pairings if _is_unclaimed_bye(stored.pairing)]
            if not (unfinished or byes):
                self._next_round()
            settled = [*map(self._tend, unfinished), *map(self._tend_bye, byes)]
            if not all(settled) or self._tournament.status is not TournamentStatus.RUNNING:
                break
        self._store_absences()
        # The ladder and later tournaments can't have these, or the bots of a table might never be free together.
        for bot in self._held:
            self._roster[bot].free = max(0, self._roster[bot].free - 1)
        return bool(queue.add(self._connection, self._orders))

    def _excuse_our_faults(self, referees: Collection[str]) -> None:
        tournament = self._tournament
        if not referees or not set(tournament.referees) <= set(referees):
            tournaments.change(self._connection, tournament, excused_until=self._now + EXCUSED_SECONDS)
        if tournament.referees != sorted(referees):
            tournaments.change(self._connection, tournament, referees=sorted(referees))

    def _extend(self, pairings: Sequence[StoredPairing]) -> bool:
        """Give the knockout pairings that are still open their next match."""
        undecided = [
            stored
            for stored in pairings
            if all(fixture.is_over for fixture in stored.fixtures)
            and knockout.needs_a_match(self._plan.stages[stored.stage], stored.pairing)
        ]
        if undecided:
            taken = seating.seats_taken(rounds.history_of(rounds.read(self._connection, self._tournament))[-1])
            for stored in undecided:
                seating.add_fixture(stored.pairing, self._field, taken)
            rounds.add_fixtures(self._connection, [(stored.id, stored.pairing.fixtures[-1]) for stored in undecided])
        return bool(undecided)

    def _next_round(self) -> None:
        connection, tournament = self._connection, self._tournament
        self._away = {}
        if len(self._field.active) < 2:
            return self._finish("fewer than two entrants were left")
        if not rounds.exists(connection, tournament, tournament.round + 1):
            stored = rounds.read(connection, tournament)
            history = rounds.history_of(stored)
            with pausing(connection):
                stage, drawn = stages.draw(self._plan.stages, self._field, history)
            if not drawn:
                return self._finish()
            rounds.add(connection, tournament, stage, drawn)
            if decided := [each for each in stored if each.round == tournament.round and each.pairing.through]:
                field = stages.field_of(self._plan.stages, self._field, history, decided[0].stage)
                for each in decided:
                    rounds.set_placing(connection, each, knockout.finishing_order(field, each.pairing))
        return tournaments.change(connection, tournament, round=tournament.round + 1)

    def _finish(self, note: str = "") -> None:
        # A ban withdraws an entrant only while its tournament is live, so it is written down now.
        entrants.change(self._connection, self._tournament, list(self._field.withdrawn), withdrawn=True)
        tournaments.change(
            self._connection, self._tournament, status=TournamentStatus.FINISHED, note=note, ended_at=self._now
        )

    def _tend(self, stored: StoredFixture) -> bool:
        """Queue a match, wait for it, or give a walkover. True for a walkover."""
        entrants = stored.fixture.entrants
        if stored.attempt and stored.is_open:
            seated = [bot for bot in entrants if bot not in stored.absent]
            if stored.attempt.status is Status.QUEUED and not all(map(self._is_here, seated)):
                queue.drop(self._connection, [stored.attempt.id])
            return False
        came = [bot for bot in entrants if self._is_here(bot)]
        absent = [bot for bot in entrants if bot not in came]
        waits = [self._is_waited_for(bot) for bot in absent]  # a list, so that every one's wait begins now
        if any(waits) or (1 < len(came) < self._plan.sides and self._house_is_waited_for):
            self._held.update(came)
            return False
        table, withdrawn = self._table(stored, came), [bot for bot in absent if self._entrants[bot].withdrawn]
        if not table:
            rounds.set_absent(self._connection, stored, absent, withdrawn, walkover=True)
        elif all(self._roster[bot].free for bot, _ in table):
            rounds.set_absent(self._connection, stored, absent, withdrawn, walkover=False)
            # A competition's ladder rates no house bot that isn't a baseline.
            is_short = bool(self._tournament.competition_id) and len(came) < self._plan.sides
            self._queue(stored, table, is_complete=not (absent or is_short))
        else:
            self._held.update(bot for bot, _ in table)
        return not table

    def _tend_bye(self, bye: StoredPairing) -> bool:
        """True once it is known whether its entrant turned up."""
        (bot,) = bye.pairing.entrants
        if is_known := self._is_here(bot) or not self._is_waited_for(bot):
            rounds.set_attended(self._connection, bye, self._is_here(bot))
        return is_known

    def _is_here(self, bot: int) -> bool:
        """A hosted version is started when it has a match. Any other must be the one that is connected."""
        entrant, player = self._entrants[bot], self._roster.get(bot)
        return bool(player and not entrant.withdrawn and (entrant.hosted or player.version_id == entrant.version_id))

    def _is_waited_for(self, bot: int) -> bool:
        entrant = self._entrants[bot]
        if entrant.hosted and not self._can_host:  # a fault of ours, so its wait has not begun
            self._away[bot] = self._now
        return not (entrant.withdrawn or self._has_waited(self._away.setdefault(bot, self._now)))

    @property
    def _house_is_waited_for(self) -> bool:
        return not (self._house or self._has_waited(self._tournament.started_at or 0))

    def _has_waited(self, since: float) -> bool:
        return self._now >= self._tournament.wait_ends(since)

    def _table(self, stored: StoredFixture, came: Sequence[int]) -> list[tuple[int, int]]:
        """Each seat's bot and version, or nothing if no match can be played.

        House bots fill the empty sides. On a server without them, the table shrinks if the game allows it.
        """
        plan, drawn = self._plan, stored.fixture.seating
        frozen = {bot: version for bot in came if (version := self._entrants[bot].version_id)}
        if len(came) < 2:
            return []
        if len(came) < plan.sides and not self._house:
            can_shrink = plan.sides == plan.setup.seats and len(came) in plan.setup.game.seat_counts
            return list(frozen.items()) if can_shrink else []
        spare = [player for player in self._house if player.bot_id not in drawn] or self._house
        fillers = cycle((player.bot_id, player.version_id) for player in spare)
        sides = [(bot, frozen[bot]) if bot in frozen else next(fillers) for bot in drawn]
        return [sides[side] for side in plan.side_of_seat]

    def _queue(self, stored: StoredFixture, table: list[tuple[int, int]], *, is_complete: bool) -> None:
        plan, players = self._plan, [self._roster[bot] for bot in dict(table)]
        for player in players:
            player.free -= 1
        owners = [player.owner_id for player in players if not player.house]
        could_collude = plan.sides > 2 and len(set(owners)) < len(owners) and not plan.shared_owners
        ladder_id = self._ladder_id if plan.rated and is_complete and not could_collude else None
        setup = replace(plan.setup, seats=len(table))
        if setup not in self._setup_ids:
            self._setup_ids[setup] = setups.id_of(self._connection, setup)
        self._orders.append(
            Order(self._setup_ids[setup], table, ladder_id, MatchKind.TOURNAMENT, stored.id, stored.voids + 1)
        )

    def _store_absences(self) -> None:
        for bot, entrant in self._entrants.items():
            if entrant.away_since != self._away.get(bot):
                entrants.change(self._connection, self._tournament, [bot], away_since=self._away.get(bot))

    @cached_property
    def _house(self) -> list[Player]:
        """Those that may fill a seat. Those that take the most matches come first: they are the quick ones."""
        house = [player for player in self._roster.values() if player.house and player.game == self._plan.setup.slug]
        return sorted((player for player in house if not player.is_champion), key=lambda player: -player.free)

    @cached_property
    def _can_host(self) -> bool:
        return hosts.capacity(self._connection) > 0

    @cached_property
    def _ladder_id(self) -> int:
        return ladders.find(self._connection, self._plan.ladder).id


def _is_unclaimed_bye(pairing: Pairing) -> bool:
    """A knockout's bye is worth no points, so nobody has to turn up for it."""
    return pairing.is_bye and not pairing.through and pairing.attended is None
