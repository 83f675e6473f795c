"""A seat needs a bot and a version, so everyone who plays in a browser sits as one bot of the server's own."""

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder import clock
from ladder.store.accounts import bots
from ladder.store.accounts.accounts import Role
from ladder.store.tables.people import accounts, versions

#: No account can be signed up under a name that begins like this one.
ACCOUNT, BOT = "_browser", "person"


def player_for(connection: Connection, game: str) -> tuple[int, int]:
    """The bot's id and the version's, which are made when they are first needed. Needs other actions locked out."""
    new = sa.insert(accounts).values(name=ACCOUNT, role=Role.VISITOR, created_at=clock.now())
    known = connection.scalar(sa.select(accounts.c.id).where(accounts.c.name == ACCOUNT))
    account_id = known or connection.execute(new.returning(accounts.c.id)).scalar_one()
    bot_id = bots.find_or_create(connection, account_id, BOT, game).id
    own = sa.select(versions.c.id).where(versions.c.bot_id == bot_id, versions.c.bundle.is_(None))
    return bot_id, connection.scalar(own) or bots.add_version(connection, bot_id, "")
