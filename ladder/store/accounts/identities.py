"""Which account each person at an OpenID provider has."""

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder.store.tables.people import accounts, identities


def find(connection: Connection, issuer: str, subject: str) -> tuple[int, str] | None:
    """The account's id and name."""
    query = sa.select(accounts.c.id, accounts.c.name).join(identities)
    row = connection.execute(query.where(identities.c.issuer == issuer, identities.c.subject == subject)).first()
    return (row.id, row.name) if row else None


def add(connection: Connection, issuer: str, subject: str, account_id: int) -> None:
    connection.execute(sa.insert(identities).values(issuer=issuer, subject=subject, account_id=account_id))
