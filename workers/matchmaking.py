"""Gives waiting bots their matches: those of tournaments first, and then the ladder's and challenges in turn."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random

from sqlalchemy import Connection

from ladder import clock
from ladder.bus import MATCHES_QUEUED, REFEREES, Presence, is_ladder, lobby_of, newest_by_route_key
from ladder.isolation import isolated
from ladder.rating.pairing import Contender, choose_tables, pace_factor
from ladder.store.accounts import players
from ladder.store.accounts.players import Player
from ladder.store.db.locks import Lock
from ladder.store.hosting import hosts
from ladder.store.matches import demand, queue
from ladder.store.matches.queue import Order
from ladder.store.matches.status import MatchKind
from ladder.store.ratings import ladders, ratings
from ladder.store.ratings.ladders import Ladder
from ladder.store.ratings.ratings import Standing
from showring.rating.scale import NEWCOMER, successor_of
from workers import champion, competitions, tournaments
from workers.challenges import Challenges
from workers.context import Context

#: A queued match is dropped, and its bots freed, if one of them has left and this long has passed.
NO_SHOW_SECONDS = 3.0
#: A bot may make up for this much time between sweeps, and for no more.
CATCH_UP_SECONDS = 1.0
#: Starting a hosted bot is costly. While slots are scarce, one that has none waits this long, and then makes up for it.
SLOT_WAIT_SECONDS = 20.0


def matchmake(context: Context) -> None:
    """Hand out a task for each ladder that may have a match to make."""
    with context.database.read() as connection:
        wanting = demand.ladders_wanting(connection, clock.now())
    context.spread(matchmake_ladder, {*wanting, *filter(is_ladder, context.bus.lobbies()), *context.exhibitions})


def matchmake_ladder(context: Context, name: str) -> None:
    """An event or a challenge may draw on any of a game's bots, so while it has one, its ladders go together."""
    with context.database.read() as connection:
        if not (found := demand.game_of(connection, name, clock.now())):
            return
        game, has_events = found
        names = [each.name for each in ladders.current(connection) if each.setup.slug == game] if has_events else [name]
    by_referee = context.bus.presence([*names, lobby_of(game, name, house=True)])
    present = newest_by_route_key(by_referee)
    with context.database.write_part(Lock.SCHEDULING, *([game] if has_events else [game, name])) as connection:
        _drop_no_shows(connection, present, game, None if has_events else name)
        roster = players.read(connection, present, names)
        queued = False
        if has_events:
            competitions.start_finals(connection, game, roster, clock.now())
            queued |= tournaments.advance(connection, game, roster, by_referee.keys(), clock.now())
            queued |= competitions.advance(connection, game, roster)
            challenges = Challenges(connection, game, roster)
            queued |= challenges.start(before_ladders=True)
        queued |= bool(queue.add(connection, _ladder_orders(connection, context, names, roster)))
        if has_events:
            queued |= challenges.start(before_ladders=False)
    if queued:
        context.bus.publish(REFEREES, MATCHES_QUEUED)


def _drop_no_shows(connection: Connection, present: Mapping[str, Presence], game: str, ladder: str | None) -> None:
    """Among a ladder's own matches, or else among all of a game's."""
    waiting = demand.still_queued(connection, clock.now() - NO_SHOW_SECONDS, game, ladder)
    deserted = [m for m in waiting if any(not (seat.hosted or seat.route_key in present) for seat in m.seats)]
    queue.drop(connection, [match.id for match in deserted if match.kind is not MatchKind.CHALLENGE])
    for match in deserted:
        if match.kind is MatchKind.CHALLENGE:  # its owner is waiting to hear
            queue.void(connection, match.id, "a bot left before the match began", again=False)


def _ladder_orders(
    connection: Connection, context: Context, names: Collection[str], roster: dict[int, Player]
) -> list[Order]:
    guests, house = defaultdict[str, list[Player]](list), [player for player in roster.values() if player.house]
    for player in roster.values():
        if player.free and not player.house:
            guests[player.ladder].append(player)
    orders, ration = [], champion.Ration(connection)
    wanted = [name for name in names if guests[name] or name in context.exhibitions]
    for name in Random().sample(wanted, len(wanted)):  # so that none always has first call on the house bots
        with isolated("ladder", name, connection):
            if (ladder := ladders.find(connection, name)).paused:
                continue
            lobby = _Lobby(connection, ladder, context.pace, name in context.exhibitions and not ladder.competition_id)
            if ladder.competition_id:
                with competitions.practising(connection, ladder.competition_id, guests[name], roster) as there:
                    orders += lobby.seat(there, ration)
            else:
                orders += lobby.seat([*guests[name], *house], ration)
    return orders


class _Lobby:
    """One ladder's waiting bots, at one moment."""

    def __init__(self, connection: Connection, ladder: Ladder, pace: float, exhibition: bool) -> None:
        self._connection, self._ladder, self._pace, self._exhibition = connection, ladder, pace, exhibition
        self._now = clock.now()

    def seat(self, waiting: Sequence[Player], ration: champion.Ration) -> list[Order]:
        waiting = [player for player in waiting if not self._waits_for_a_slot(player)]
        if not any(self._is_paced(player) and (player.due_at <= self._now or not self._pace) for player in waiting):
            return []
        standings = {row.bot_id: row for row in ratings.standings_of(self._connection, self._ladder.id)}
        by_id = {player.bot_id: player for player in waiting if player.free}
        contenders = {bot: self._contender(player, standings.get(bot)) for bot, player in by_id.items()}
        for bot in [bot for bot, player in by_id.items() if player.is_champion]:
            rivals = by_id.keys() if self._exhibition else champion.rivals_among(standings.values()) & by_id.keys()
            room = min(contenders[bot].room, int(bool(rivals) and ration.is_open))
            contenders[bot] = replace(contenders[bot], due=min(contenders[bot].due, room), room=room, meets=rivals)
        sides = self._ladder.setup.game.sides
        tables = choose_tables(
            list(contenders.values()), sides, shared_owners=self._ladder.shared_owners, random=Random()
        )
        due_at = {}
        for bot, given in Counter(bot for table in tables for bot in set(table)).items():
            by_id[bot].free -= given
            ration.is_taken |= by_id[bot].is_champion
            if self._is_paced(by_id[bot]):
                due_at[bot] = (
                    self._next_due(by_id[bot]) + given * self._gap(contenders[bot].interval)
                    if self._pace
                    else self._now
                )
        players.set_due(self._connection, due_at)
        return [
            Order(self._ladder.setup_id, [(bot, by_id[bot].version_id) for bot in table], self._ladder.id)
            for table in tables
        ]

    def _contender(self, player: Player, standing: Standing | None) -> Contender:
        fit = NEWCOMER
        if standing:
            fit = standing.fit if standing.version_id == player.version_id else successor_of(standing.fit)
        due, room = self._allowance(player, fit.interval)
        counts = [*(standing.seat_counts if standing else ()), *[0] * self._ladder.setup.seats]
        waited = max(0.0, self._now - player.due_at) if player.due_at else 0.0
        seat_counts = tuple(counts[: self._ladder.setup.seats])
        return Contender(
            player.bot_id,
            player.owner_id,
            player.house,
            fit.rating,
            fit.interval,
            fit.matches,
            due,
            room,
            waited,
            seat_counts,
        )

    def _allowance(self, player: Player, interval: float) -> tuple[int, int]:
        """The matches that a bot is due, and those that it may be drawn into."""
        if not self._is_paced(player):
            return 0, player.free
        if not self._pace:
            return player.free, player.free
        due = int((self._now - self._next_due(player)) // self._gap(interval)) + 1
        # A bot may play one match early, or two that fall due at different moments would never meet.
        room = 1 if due == 0 else due
        return max(0, min(due, player.free)), max(0, min(room, player.free))

    def _waits_for_a_slot(self, player: Player) -> bool:
        is_soon = self._now < player.due_at + SLOT_WAIT_SECONDS
        return player.hosted and not (player.has_slot or player.house) and is_soon and self._slots_are_scarce

    @cached_property
    def _slots_are_scarce(self) -> bool:
        return hosts.are_slots_scarce(self._connection)

    def _is_paced(self, player: Player) -> bool:
        return self._exhibition or not player.house

    def _gap(self, interval: float) -> float:
        return 60 / (self._pace * (1 if self._exhibition else pace_factor(interval)))

    def _next_due(self, player: Player) -> float:
        has_waited = player.hosted and self._slots_are_scarce
        return max(player.due_at, self._now - CATCH_UP_SECONDS - SLOT_WAIT_SECONDS * has_waited)
