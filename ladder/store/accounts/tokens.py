"""An account's own list of its tokens."""

from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.store.tables.people import bots, tokens

#: Those of hosted versions are the server's.
_OWN = ~tokens.c.revoked, tokens.c.version_id.is_(None)


class Listed(NamedTuple):
    id: int
    label: str
    created_at: float
    #: Set if it can only play as one bot.
    bot: str | None
    game: str | None


def of_account(connection: Connection, account_id: int) -> list[Listed]:
    """Those that work, oldest first."""
    query = sa.select(tokens.c.id, tokens.c.label, tokens.c.created_at, bots.c.name, bots.c.game)
    query = query.outerjoin(bots, bots.c.id == tokens.c.bot_id).where(tokens.c.account_id == account_id, *_OWN)
    return list(map(Listed._make, connection.execute(query.order_by(tokens.c.id))))


def revoke(connection: Connection, token_id: int) -> None:
    connection.execute(sa.update(tokens).where(tokens.c.id == token_id).values(revoked=True))
