"""Accounts, invitations and tokens."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256
from typing import Any

import sqlalchemy as sa
from sqlalchemy import ColumnElement, Connection, Row

from ladder import clock, limits
from ladder.errors import AlreadyExists, Denied, Invalid, NotFound, Unauthenticated
from ladder.store.db.database import insert_into
from ladder.store.db.id_lists import among
from ladder.store.tables.people import accounts, invitations, tokens

TOKEN_PREFIX = "sr_"

_HOLDERS = (
    sa.select(tokens, accounts.c.name, accounts.c.role, accounts.c.banned).join(accounts).where(~tokens.c.revoked)
)
_BY_DIGESTS = _HOLDERS.where(tokens.c.digest.in_(sa.bindparam("digests")))


class Role(StrEnum):
    PLAYER = "player"
    ORGANISER = "organiser"
    #: These two have one account each, named after the role.
    ADMIN = "admin"
    HOUSE = "house"
    #: Of the one account in whose name people play in a browser.
    VISITOR = "visitor"
    #: Nobody can log in to these two. A competition's team owns its bot, and an erased account only its old results.
    TEAM = "team"
    ERASED = "erased"


@dataclass(frozen=True, slots=True)
class Caller:
    """Who a token belongs to. With a `bot_id`, it is a bot's token."""

    token_id: int
    account_id: int
    account: str
    role: Role
    bot_id: int | None
    version_id: int | None


def create(connection: Connection, name: str, role: Role = Role.PLAYER) -> int:
    name = limits.clean_name(name, "an account")
    insert = insert_into(connection, accounts).values(name=name, role=role, created_at=clock.now())
    account_id: int | None = connection.scalar(insert.on_conflict_do_nothing().returning(accounts.c.id))
    if account_id is None:
        raise AlreadyExists(f'the name "{name}" is taken; choose another, or use `showring login` if it is yours')
    return account_id


def exists(connection: Connection, name: str) -> bool:
    return connection.scalar(sa.select(accounts.c.id).where(accounts.c.name == name)) is not None


def find(connection: Connection, name: str) -> int:
    name = limits.clean_name(name, "an account")
    account_id: int | None = connection.scalar(sa.select(accounts.c.id).where(accounts.c.name == name))
    if account_id is None:
        raise NotFound(f'there is no account called "{name}"')
    return account_id


def set_banned(connection: Connection, name: str, banned: bool) -> None:
    _change(connection, name, banned=banned)


def set_role(connection: Connection, name: str, role: str) -> None:
    if role not in (Role.PLAYER, Role.ORGANISER):
        raise Invalid(f"the roles that can be given are {Role.PLAYER} and {Role.ORGANISER}")
    _change(connection, name, role=role)


def invite(connection: Connection, labels: Sequence[str]) -> list[str]:
    if not 0 < len(labels) <= limits.INVITATIONS_PER_CALL:
        raise Invalid(f"ask for 1 to {limits.INVITATIONS_PER_CALL:,} invitations at a time")
    codes = [new_invitation() for _ in labels]
    rows = [
        {"digest": digest_of(code), "label": limits.clean_text(label, "a label", 200), "created_at": clock.now()}
        for code, label in zip(codes, labels, strict=True)
    ]
    connection.execute(sa.insert(invitations), rows)
    return codes


def new_invitation() -> str:
    return f"inv_{secrets.token_hex(12)}"


def use_invitation(connection: Connection, code: str, account_id: int) -> None:
    unused = sa.update(invitations).where(invitations.c.digest == digest_of(code), invitations.c.used_by.is_(None))
    if not connection.execute(unused.values(used_by=account_id)).rowcount:
        raise Denied("that invitation is wrong or has been used; ask the operator for another")


def issue_token(
    connection: Connection, account_id: int, bot_id: int | None = None, version_id: int | None = None, label: str = ""
) -> str:
    token = f"{TOKEN_PREFIX}{secrets.token_hex(24)}"
    scope = {"account_id": account_id, "bot_id": bot_id, "version_id": version_id}
    connection.execute(sa.insert(tokens).values(digest=digest_of(token), created_at=clock.now(), label=label, **scope))
    return token


def rotate_token(connection: Connection, account_id: int, bot_id: int | None = None) -> str:
    """Revoke an account's tokens, or only one bot's, and make a new one. Those of hosted versions are the server's."""
    earlier = sa.update(tokens).where(tokens.c.account_id == account_id, tokens.c.version_id.is_(None))
    connection.execute((earlier if bot_id is None else earlier.where(tokens.c.bot_id == bot_id)).values(revoked=True))
    return issue_token(connection, account_id, bot_id)


def authenticate(connection: Connection, token: str) -> Caller:
    row = connection.execute(_BY_DIGESTS, {"digests": [digest_of(token)]}).first()
    if row is None:
        raise Unauthenticated("the token is wrong or has been revoked; check --token, or run `showring login`")
    if row.banned:
        raise Denied(f"the account {row.name} is banned")
    return _caller(row)


def holders_of(connection: Connection, given: Collection[str]) -> dict[str, Caller]:
    """By token, for those that work."""
    by_digest = {digest_of(token): token for token in given}
    rows = connection.execute(_BY_DIGESTS, {"digests": list(by_digest)})
    return {by_digest[row.digest]: _caller(row) for row in rows if not row.banned}


def holder_of(connection: Connection, token: ColumnElement[bool]) -> Caller | None:
    """Of the token that meets this condition, if it still works."""
    row = connection.execute(_HOLDERS.where(token, ~accounts.c.banned)).first()
    return _caller(row) if row else None


def lapsed_tokens(connection: Connection, token_ids: Collection[int]) -> set[int]:
    """Which of these tokens no longer work."""
    good = (
        sa.select(tokens.c.id)
        .join(accounts)
        .where(among(tokens.c.id, token_ids), ~tokens.c.revoked, ~accounts.c.banned)
    )
    return set(token_ids) - set(connection.scalars(good))


def digest_of(secret: str) -> bytes:
    """A fast hash is enough: these secrets are long and random, unlike passwords."""
    return sha256(secret.encode()).digest()


def _caller(row: Row[Any]) -> Caller:
    return Caller(row.id, row.account_id, row.name, Role(row.role), row.bot_id, row.version_id)


def _change(connection: Connection, name: str, **values: object) -> None:
    ordinary = accounts.c.role.in_([Role.PLAYER, Role.ORGANISER])
    change = sa.update(accounts).where(accounts.c.id == find(connection, name), ordinary).values(values)
    if not connection.execute(change).rowcount:
        raise Invalid(f"{name} is the server's own account, and can't be changed")
