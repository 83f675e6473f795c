"""Gives slots to the hosted bots that have matches, within the hosts' capacity."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from ladder import clock, limits
from ladder.bus import Bus, lobby_of, newest_by_route_key
from ladder.store.db.locks import ALL_HOSTS, Lock
from ladder.store.hosting import bot_logs, hosts, uploads
from ladder.store.matches import casual, matches, queue
from ladder.store.matches.status import MatchKind, Status
from showring.errors import printable
from workers.context import Context

#: A match for which all the hosts together have no room is void after this long. A competition's waits on.
NO_ROOM_SECONDS = 60


class Plan(NamedTuple):
    open: set[int]
    close: set[int]


def plan(running: Sequence[set[int]], queued: Sequence[set[int]], held: Mapping[int, bool], capacity: int) -> Plan:
    """A table is a match's hosted versions, oldest first. `held` says, by version, whether its slot is closing.

    A table gets all its slots or none, so two half-seated tables never wait for each other. The first that doesn't
    fit is overtaken by none, and enough other slots close for it: idle ones first, and then in `held`'s order.
    """
    taken, playing, spared = set(held), set[int]().union(*running), set[int]()
    for place, table in enumerate([*running, *queued]):
        if (shortage := len(taken | table) - capacity) > 0:
            others = [version for version in held if version not in table and version not in spared]
            others.sort(key=lambda version: (not held[version], version in playing))
            return Plan(taken - held.keys(), set(others[:shortage]))
        taken |= table
        if place >= len(running):
            spared |= table
    return Plan(taken - held.keys(), set())


def plan_with_casual(
    running: Sequence[set[int]],
    queued: Sequence[set[int]],
    copies: Sequence[int],
    held: Mapping[int, bool],
    capacity: int,
) -> Plan:
    """`copies` play in casual matches, oldest first. They have only the slots that no other match needs."""
    spare = max(0, capacity - len(set[int]().union(*running, *queued)))
    kept, evicted = [{copy} for copy in copies[:spare]], held.keys() & copies[spare:]
    # The evicted count as closing, so that no other slot is closed in their place.
    planned = plan([*running, *kept], queued, {**held, **dict.fromkeys(evicted, True)}, capacity)
    return Plan(planned.open, planned.close | evicted)


def place(context: Context) -> None:
    with context.database.read() as connection:
        if not uploads.exist(connection):
            return
    with context.database.write_part(Lock.SCHEDULING, ALL_HOSTS) as connection:
        hosts.forget_lapsed(connection)
        waiting = _share_out(connection, context.bus)
        uploads.judge_trials(connection)
    for version_id in waiting:
        context.start_hosting(version_id)


def expire_logs(context: Context) -> None:
    with context.database.write() as connection:
        bot_logs.expire(connection)


def void_queued(connection: Connection, version_id: int, reason: str) -> None:
    for match_id, status in queue.open_matches(connection, version_id=version_id).items():
        if status == Status.QUEUED:
            queue.void(connection, match_id, printable(reason, limits.REASON_LENGTH))


def _share_out(connection: Connection, bus: Bus) -> Sequence[int]:
    """Return the versions whose slots no host has taken yet."""
    capacity, running, queued = hosts.capacity(connection), [], []
    casual_matches, hosted = {}, matches.open_and_hosted(connection)
    dialling_in = [(m, seat) for m in hosted if m.status is Status.QUEUED for seat in m.seats if not seat.hosted]
    lobbies = {lobby_of(match.setup.slug, seat.ladder, house=seat.house) for match, seat in dialling_in}
    present = newest_by_route_key(bus.presence(lobbies)) if lobbies else {}
    # Before a deadline, a team needs its verdict more than anyone needs a match.
    for match in sorted(hosted, key=lambda match: not (match.competition_id and match.kind is MatchKind.TRIAL)):
        table = {seat.version_id for seat in match.seats if seat.hosted}
        if match.kind is MatchKind.CASUAL:
            casual_matches[table.pop()] = match.id
        elif match.status is Status.RUNNING:
            running.append(table)
        elif len(table) > capacity:
            if clock.now() - match.created_at > NO_ROOM_SECONDS and not match.competition_id:
                queue.void(connection, match.id, "the server had no host with room for this match's bots")
        elif all(seat.hosted or seat.route_key in present for seat in match.seats):
            queued.append(table)
    hosts.hold_offers(connection)
    wanted, closing = plan_with_casual(running, queued, list(casual_matches), hosts.taken_slots(connection), capacity)
    for copy in closing & casual_matches.keys():
        casual.call_off(connection, casual_matches[copy], "the server needed the bot's room for other matches")
    hosts.offer_slots(connection, wanted)
    if closing:
        hosts.close(connection, closing)
    return sorted(wanted)
