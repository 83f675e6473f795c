"""Renaming an account, and erasing one. Each is for its owner or the admin."""

from sqlalchemy import Connection

from ladder import limits
from ladder.actions.access import Access, require
from ladder.errors import Invalid
from ladder.store.accounts import accounts, erasure
from ladder.store.accounts.accounts import Caller, Role
from ladder.store.competitions import competitions, members, teams
from ladder.store.db.database import Database
from ladder.store.db.locks import Lock


def rename(database: Database, caller: Caller | None, account: str, new_name: str) -> str:
    """Its tokens go on working. Returns the name as it is stored."""
    account = _require_own(caller, account)
    new_name = limits.clean_name(new_name, "an account")
    with database.write(Lock.SCHEDULING) as connection:
        account_id = accounts.find(connection, account)
        erasure.rename(connection, account_id, new_name)
        _rename_teams(connection, account_id, new_name)
    return new_name


def erase(database: Database, caller: Caller | None, account: str) -> None:
    account = _require_own(caller, account)
    with database.write(Lock.SCHEDULING, slow=True) as connection:
        account_id = accounts.find(connection, account)
        _rename_teams(connection, account_id, None)
        for member in members.of_account(connection, account_id).values():
            competitions.hold(connection, member.competition_id)
            members.delete(connection, member)
            if member.team_id:
                teams.erase_if_empty(connection, member.team_id)
        erasure.erase(connection, account_id)


def _require_own(caller: Caller | None, account: str) -> str:
    own = require(caller, Access.OWNER).account
    if (account := limits.clean_name(account, "an account")) != own:
        require(caller, Access.ADMIN)
    if account in (Role.ADMIN, Role.HOUSE):
        raise Invalid(f"{account} is the server's own account, and can't be changed")
    return account


def _rename_teams(connection: Connection, account_id: int, name: str | None) -> None:
    """Those that bear the account's name. With none, they are given a number."""
    for team in teams.named_after(connection, account_id):
        competition = competitions.hold(connection, team.competition_id)
        teams.rename(connection, competition, team, name or f"team-{team.id}", account_id if name else None)
