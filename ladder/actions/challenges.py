"""Trying one's own versions against chosen rivals, unrated."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, TypeVar

from sqlalchemy import Connection

from ladder import limits
from ladder.actions.access import Access, require, seen_by
from ladder.actions.locking import lock_out_actions
from ladder.actions.naming import own_bot
from ladder.errors import Invalid, NotNow
from ladder.read_models.matches import Match
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Database
from ladder.store.hosting import challenges
from ladder.store.ratings import ladders

T = TypeVar("T")


class Challenge(NamedTuple):
    id: int
    match: Match | None
    called_off_reason: str


def challenge(
    database: Database, caller: Caller | None, name: str, game: str, rivals: Sequence[str], count: int
) -> list[Challenge]:
    """With a count of 0, one match on each side for each rival."""
    caller = require(caller, Access.OWNER)
    if not 0 < len(rivals) <= limits.CHALLENGES_A_DAY:
        raise Invalid(f"a challenge needs from 1 to {limits.CHALLENGES_A_DAY} rivals")
    with seen_by(database, caller).write() as connection:
        lock_out_actions(connection)
        name, at, number = name.partition("@")
        bot = own_bot(connection, caller, name, game)
        names = f"{bot.full_name}{at}{number}", *rivals
        own, *others = (challenges.version_named(connection, each, game, bot.account_id) for each in names)
        if len({each.competition_id for each in (own, *others)} - {None}) > 1:
            raise Invalid("teams of different competitions can't meet")
        ladder = ladders.find(connection, own.ladder)
        if ladder.setup.problem:
            raise NotNow(f"{ladder.name} is unavailable, since {ladder.setup.problem}")
        sides = range(ladder.setup.seats) if ladder.setup.game.cooperative else ladder.setup.game.sides
        count = count or len(set(sides)) * len(others)
        challenges.check_allowance(connection, caller.account_id, count)
        tables = [_table(number, own, others, sides) for number in range(count)]
        return _read(connection, caller, challenges.add(connection, caller.account_id, ladder.setup_id, tables))


def read(database: Database, caller: Caller | None, ids: Collection[int]) -> list[Challenge]:
    caller = require(caller, Access.OWNER)
    with seen_by(database, caller).snapshot() as connection:
        return _read(connection, caller, ids)


def _table(number: int, own: T, rivals: Sequence[T], sides: Sequence[int]) -> list[T]:
    """Each match begins with the next rival, and the challenger moves on one side each time that it meets one again."""
    lap, first = divmod(number, len(rivals))
    order = sorted(set(sides))
    places = [(order.index(side) - lap - first) % len(order) for side in sides]
    return [rivals[(first + place - 1) % len(rivals)] if place else own for place in places]


def _read(connection: Connection, caller: Caller, ids: Collection[int]) -> list[Challenge]:
    found = challenges.read(connection, caller.account_id, ids)
    return [Challenge(each, Match.of(match) if match else None, reason) for each, match, reason in found]
