"""Signing a browser in and out. A session's secret stands for the token that began it."""

from ladder.actions.access import Access, require
from ladder.errors import NotNow, Unauthenticated
from ladder.store.accounts import sessions
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Database


def sign_in(database: Database, caller: Caller | None) -> str:
    caller = require(caller, Access.OWNER)
    with database.write() as connection:
        return sessions.begin(connection, caller.token_id)


def make_link(database: Database, caller: Caller | None, dashboard_url: str | None) -> str:
    """It ends with the secret for `sign_in_by_link`."""
    caller = require(caller, Access.OWNER)
    if dashboard_url is None:
        raise NotNow("this server's dashboard is read-only, or its operator has not given the referee --dashboard-url")
    with database.write() as connection:
        return f"{dashboard_url}/sign-in/link/{sessions.begin(connection, caller.token_id, is_link=True)}"


def sign_in_by_link(database: Database, secret: str) -> str:
    with database.write() as connection:
        if caller := sessions.use_link(connection, secret):
            return sessions.begin(connection, caller.token_id)
    raise Unauthenticated("that link has been used, or is too old; `showring open` makes another")


def caller_of(database: Database, secret: str) -> Caller | None:
    """None once the session has ended, its token has been revoked, or its account banned."""
    with database.read() as connection:
        return sessions.caller_of(connection, secret)


def sign_out(database: Database, secret: str) -> None:
    with database.write() as connection:
        sessions.end(connection, secret)
