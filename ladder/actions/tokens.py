"""An account may have several tokens, so that one machine's can be revoked without the others'."""

from ladder import limits
from ladder.actions.access import Access, require
from ladder.actions.locking import lock_out_actions
from ladder.errors import NotFound, NotNow, OverLimit
from ladder.store.accounts import accounts, tokens
from ladder.store.accounts.accounts import Caller
from ladder.store.db.database import Database


def list_own(database: Database, caller: Caller | None) -> list[tokens.Listed]:
    caller = require(caller, Access.OWNER)
    with database.read() as connection:
        return tokens.of_account(connection, caller.account_id)


def make(database: Database, caller: Caller | None, label: str) -> str:
    caller = require(caller, Access.OWNER)
    label = limits.clean_text(label, "a token's label", limits.LABEL_LENGTH)
    with database.write() as connection:
        if sum(not each.bot for each in tokens.of_account(connection, caller.account_id)) >= limits.TOKENS_PER_OWNER:
            raise OverLimit(f"an account may have {limits.TOKENS_PER_OWNER} tokens; revoke one first")
        return accounts.issue_token(connection, caller.account_id, label=label)


def revoke(database: Database, caller: Caller | None, token_id: int) -> None:
    """Its streams and its browsers' sessions end with it."""
    caller = require(caller, Access.OWNER)
    with database.write() as connection:
        lock_out_actions(connection)
        own = tokens.of_account(connection, caller.account_id)
        if token_id not in [each.id for each in own]:
            raise NotFound(f"you have no token {token_id}")
        if [each.id for each in own if not each.bot] == [token_id]:
            raise NotNow("that is your only token, and you would be locked out; make another first")
        tokens.revoke(connection, token_id)
