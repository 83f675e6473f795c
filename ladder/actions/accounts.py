"""Signing up, tokens, and what the admin does to accounts."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from ladder import limits
from ladder.actions.access import Access, require
from ladder.actions.competitions.people import let_in
from ladder.errors import Denied, Invalid
from ladder.store.accounts import accounts, bots
from ladder.store.accounts.accounts import Caller, Role
from ladder.store.competitions import members
from ladder.store.db.database import Database


class Token(NamedTuple):
    token: str
    account: str
    #: What one who has just joined a competition must be told.
    notice: str = ""


class Identity(NamedTuple):
    account: str
    role: Role
    #: Empty, unless the token is a bot's.
    bot: str


def sign_up(database: Database, name: str, invitation: str, *, open_signup: bool) -> Token:
    if not (open_signup or invitation):
        raise Denied("this server takes accounts by invitation; ask its operator for one, and give --invitation")
    name = limits.clean_name(name, "an account")
    with database.write() as connection:
        account_id = accounts.create(connection, name)
        notice = invitation and use_invitation(connection, invitation, account_id, name)
        return Token(accounts.issue_token(connection, account_id), name, notice)


def use_invitation(connection: Connection, invitation: str, account_id: int, name: str) -> str:
    """A competition's, or else the server's own. Returns what the newcomer must be told, if anything."""
    if member := members.invited_with(connection, invitation):
        return let_in(connection, member, account_id, name)
    accounts.use_invitation(connection, invitation, account_id)
    return ""


def identify(database: Database, caller: Caller | None) -> Identity:
    caller = require(caller, Access.ANY_TOKEN)
    with database.read() as connection:
        return Identity(
            caller.account, caller.role, bots.get(connection, caller.bot_id).full_name if caller.bot_id else ""
        )


def make_bot_token(database: Database, caller: Caller | None, name: str, game: str) -> Token:
    caller = require(caller, Access.OWNER)
    with database.write() as connection:
        bot = bots.find_or_create(connection, caller.account_id, name, game)
        return Token(accounts.rotate_token(connection, caller.account_id, bot.id), caller.account)


def invite(database: Database, caller: Caller | None, labels: Sequence[str]) -> list[str]:
    require(caller, Access.ADMIN)
    with database.write() as connection:
        return accounts.invite(connection, labels)


def set_banned(database: Database, caller: Caller | None, name: str, banned: bool) -> None:
    require(caller, Access.ADMIN)
    with database.write() as connection:
        accounts.set_banned(connection, name, banned)


def set_role(database: Database, caller: Caller | None, name: str, role: str) -> None:
    require(caller, Access.ADMIN)
    with database.write() as connection:
        accounts.set_role(connection, name, role)


def rotate_token(database: Database, caller: Caller | None, name: str) -> Token:
    require(caller, Access.ADMIN)
    if (name := limits.clean_name(name, "an account")) == Role.HOUSE:
        raise Invalid("the house bots take a new token each time that they start")
    with database.write() as connection:
        return Token(accounts.rotate_token(connection, accounts.find(connection, name)), name)
