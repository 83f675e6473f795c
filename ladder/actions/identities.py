"""Signing in as somebody whom an OpenID provider vouches for."""

from itertools import count
from typing import NamedTuple

from sqlalchemy import Connection

from ladder import limits
from ladder.actions.accounts import use_invitation
from ladder.actions.competitions.people import let_in
from ladder.actions.locking import lock_out_actions
from ladder.errors import Denied
from ladder.store.accounts import accounts, identities, sessions, tokens
from ladder.store.competitions import members
from ladder.store.db.database import Database
from showring.errors import printable

#: Of the token that such sessions stand on. Nobody is told the token itself.
TOKEN_LABEL = "Signed in by OpenID"
EMAIL_LENGTH = 320


class Vouched(NamedTuple):
    issuer: str
    subject: str
    #: Empty unless the provider has verified it.
    email: str
    #: What to name a new account after.
    nickname: str


def sign_in(database: Database, person: Vouched, invitation: str, *, open_signup: bool) -> str:
    """Return a session's secret.

    A new account needs what any does, or else a place on a roster. Every roster that has the address lets it in.
    """
    email = printable(person.email, EMAIL_LENGTH)
    with database.write() as connection:
        lock_out_actions(connection)
        if (known := identities.find(connection, person.issuer, person.subject)) is None:
            if not (open_signup or invitation or members.invited_as(connection, email)):
                who = f"{email} is on no roster" if email else "your address is not verified"
                raise Denied(f"this server takes accounts by invitation, and {who}; ask your organiser for one")
            known = _sign_up(connection, person, invitation)
        account_id, name = known
        for place in members.invited_as(connection, email):
            if place.competition_id not in members.of_account(connection, account_id):
                let_in(connection, place, account_id, name)
        secret = sessions.begin(connection, _token_id(connection, account_id))
        if sessions.caller_of(connection, secret) is None:
            raise Denied(f"the account {name} is banned")
    return secret


def _sign_up(connection: Connection, person: Vouched, invitation: str) -> tuple[int, str]:
    stem = limits.name_from(person.nickname, "player")[: limits.NAME_LENGTH - 6]
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    name = next(each for each in names if not accounts.exists(connection, each))
    account_id = accounts.create(connection, name)
    identities.add(connection, person.issuer, person.subject, account_id)
    if invitation:
        use_invitation(connection, invitation, account_id, name)
    return account_id, name


def _token_id(connection: Connection, account_id: int) -> int:
    """Once it has been revoked, the next sign-in makes another."""
    if known := [each.id for each in tokens.of_account(connection, account_id) if each.label == TOKEN_LABEL]:
        return known[0]
    accounts.issue_token(connection, account_id, label=TOKEN_LABEL)
    return tokens.of_account(connection, account_id)[-1].id
