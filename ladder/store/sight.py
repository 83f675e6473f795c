"""The one rule for who may see what: a private competition, and all that belongs to it, is for its members and staff.

A `Database` can be limited to a `Sight`. Every query that finds ladders, bots, matches, tournaments or competitions
then passes over what is hidden, as if it weren't there. The RPCs and the dashboard are given a database that is limited
to the public's sight, so code that forgets to ask for its caller's shows too little, and never too much.
"""

from dataclasses import dataclass
from functools import lru_cache

import sqlalchemy as sa
from sqlalchemy import ColumnElement, Connection

from ladder.errors import Unauthenticated
from ladder.store.db.database import Database
from ladder.store.tables.competitions import competitions, members


@dataclass(frozen=True, slots=True)
class Sight:
    #: The account whose private competitions can be seen.
    account_id: int | None = None
    everything: bool = False
    nothing: bool = False


#: The server's own, and the admin's.
EVERYTHING = Sight(everything=True)
PUBLIC = Sight()
#: A stranger's, on a private server.
NOTHING = Sight(nothing=True)


def limited(database: Database, sight: Sight) -> Database:
    return database.with_options(sight=sight)


def for_strangers(database: Database, *, private_server: bool) -> Database:
    return limited(database, NOTHING if private_server else PUBLIC)


def of(database: Database) -> Sight:
    sight: Sight = database.options.get("sight", EVERYTHING)
    return sight


def visible(connection: Connection, competition_id: ColumnElement[int]) -> ColumnElement[bool]:
    """Whether a row can be seen, from the column that says which competition it belongs to, if any."""
    return _visible_to(connection.get_execution_options().get("sight", EVERYTHING), competition_id)


@lru_cache(256)  # building this costs more than most queries do
def _visible_to(sight: Sight, competition_id: ColumnElement[int]) -> ColumnElement[bool]:
    if sight.nothing:
        raise Unauthenticated("this server is private; sign in, or give your token")
    if sight.everything:
        return sa.true()
    each, member = competitions.alias(), members.alias()
    own = sa.select(member.c.competition_id).where(member.c.account_id == (sight.account_id or 0), ~member.c.revoked)
    return competition_id.is_(None) | competition_id.in_(
        sa.select(each.c.id).where(~each.c.private | each.c.id.in_(own))
    )
