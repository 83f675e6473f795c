"""The browsers that are signed in, and the links that sign one in. Each stands on a token, and ends with it."""

import secrets

import sqlalchemy as sa
from sqlalchemy import Connection

from ladder import clock, limits
from ladder.store.accounts import accounts
from ladder.store.accounts.accounts import Caller, digest_of
from ladder.store.tables.people import browser_sessions, tokens

_SESSION = browser_sessions.c


def begin(connection: Connection, token_id: int, *, is_link: bool = False) -> str:
    """Return its secret. A token that has too many loses those that would have ended first."""
    own = _SESSION.token_id == token_id, _SESSION.is_link == is_link
    kept = sa.select(_SESSION.digest).where(*own).order_by(_SESSION.expires_at.desc())
    surplus = _SESSION.digest.not_in(kept.limit(limits.SESSIONS_PER_TOKEN - 1))
    connection.execute(sa.delete(browser_sessions).where(*own, surplus))
    secret = secrets.token_hex(24)
    expires_at = clock.now() + (limits.LINK_SECONDS if is_link else limits.SESSION_SECONDS)
    row = {"digest": digest_of(secret), "token_id": token_id, "is_link": is_link, "expires_at": expires_at}
    connection.execute(sa.insert(browser_sessions).values(row))
    return secret


def caller_of(connection: Connection, secret: str) -> Caller | None:
    token_id = sa.select(_SESSION.token_id).where(*_current(secret), ~_SESSION.is_link).scalar_subquery()
    return accounts.holder_of(connection, tokens.c.id == token_id)


def use_link(connection: Connection, secret: str) -> Caller | None:
    """A link works once."""
    used = sa.delete(browser_sessions).where(*_current(secret), _SESSION.is_link).returning(_SESSION.token_id)
    return accounts.holder_of(connection, tokens.c.id == connection.scalar(used))


def end(connection: Connection, secret: str) -> None:
    connection.execute(sa.delete(browser_sessions).where(_SESSION.digest == digest_of(secret)))


def _current(secret: str) -> tuple[sa.ColumnElement[bool], ...]:
    return _SESSION.digest == digest_of(secret), _SESSION.expires_at > clock.now()
