"""Who is asking, and whether they may."""

from collections.abc import Collection
from enum import Enum, auto

from ladder.errors import Denied, Unauthenticated
from ladder.store import sight
from ladder.store.accounts import accounts
from ladder.store.accounts.accounts import Caller, Role
from ladder.store.db.database import Database


class Access(Enum):
    ANY_TOKEN = auto()
    OWNER = auto()  # an account's token, not a bot's
    ORGANISER = auto()  # an organiser's or the admin's
    ADMIN = auto()


_ROLES = {Access.ORGANISER: (Role.ORGANISER, Role.ADMIN), Access.ADMIN: (Role.ADMIN,)}
_AS_ADMIN = "give --token from admin.token in the server's data folder"
_ADVICE = {
    Access.ORGANISER: f"ask the admin to run `showring admin role NAME organiser`, or {_AS_ADMIN}",
    Access.ADMIN: f"{_AS_ADMIN}, which `showring admin recover` writes afresh",
}


def authenticate(database: Database, token: str) -> Caller:
    with database.read() as connection:
        return accounts.authenticate(connection, token)


def holders_of(database: Database, tokens: Collection[str]) -> dict[str, Caller]:
    """By token, for those that work. `authenticate` says what is wrong with another."""
    with database.read() as connection:
        return accounts.holders_of(connection, tokens)


def seen_by(database: Database, caller: Caller | None) -> Database:
    """The database, without what is hidden from this caller. A bot's token sees what the public does."""
    if caller is None:
        return database if sight.of(database).nothing else sight.limited(database, sight.PUBLIC)
    if caller.bot_id is not None:
        return sight.limited(database, sight.PUBLIC)
    return sight.limited(database, sight.Sight(caller.account_id, everything=caller.role is Role.ADMIN))


def require(caller: Caller | None, access: Access) -> Caller:
    if caller is None:
        advice = _ADVICE.get(access, "run `showring signup NAME` or `showring login`, or give --token")
        raise Unauthenticated(f"this needs a token; {advice}")
    if access is not Access.ANY_TOKEN and caller.bot_id is not None:
        raise Denied("a bot's token can only play; use its owner's")
    if caller.role not in _ROLES.get(access, Role):
        lack = f"this needs the {access.name.lower()}'s role, which {caller.account} doesn't have"
        raise Denied(f"{lack}; {_ADVICE[access]}")
    return caller
