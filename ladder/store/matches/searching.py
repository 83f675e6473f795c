"""Finding one bot's matches on a ladder, by rival and by result."""

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.errors import Invalid
from ladder.store.accounts.bots import versions_named
from ladder.store.matches import matches
from ladder.store.matches.matches import StoredMatch
from ladder.store.ratings.ladders import Ladder
from ladder.store.tables import play
from showring.errors import printable


def find(
    connection: Connection, ladder: Ladder, bot: str, rival: str, result: str, limit: int, before_id: int
) -> list[StoredMatch]:
    """A page, newest first. A bot is named "owner/name" or "owner/name@3", and the rival and result may be empty."""
    if not bot:
        raise Invalid("a rival or a result needs a bot as well")
    own, other = play.seats.alias(), play.seats.alias()
    others = sa.exists().where(other.c.match_id == own.c.match_id, other.c.seat != own.c.seat)
    if rival:
        others = others.where(other.c.version_id.in_(versions_named(connection, rival, ladder.setup.slug)))
    behind, ahead = others.where(other.c.rank < own.c.rank), others.where(other.c.rank > own.c.rank)
    results = {
        "": sa.true(),
        "won": ahead & ~behind,
        "lost": behind,
        "drawn": own.c.rank.is_not(None) & ~ahead & ~behind,
        "forfeited": own.c.forfeit.is_not(None),
    }
    if result not in results:
        raise Invalid(f'a result is won, lost, drawn or forfeited, not "{printable(result)}"')
    versions = versions_named(connection, bot, ladder.setup.slug)
    seated = sa.select(own.c.match_id).where(own.c.version_id.in_(versions), others, results[result])
    ids = matches.newest_ids(play.matches.c.ladder_id, play.matches.c.id, ladder.id, before_id)
    ids = ids.where(seated.where(own.c.match_id == play.matches.c.id).exists())
    return matches.by_ids(connection, connection.scalars(ids.limit(limit)).all())
