"""`showring account`: renaming one's account, and erasing it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from showring.cli.options import Authority, Json, Server, Token
from showring.cli.output import report

if TYPE_CHECKING:
    from showring.client.calls import Calls

account = typer.Typer(help="Rename your account, or erase it.")

NewName = Annotated[str, typer.Argument(metavar="NEW_NAME")]
Yes = Annotated[bool, typer.Option("--yes", help="Don't ask first.")]


@account.command()
def rename(
    new_name: NewName, server: Server = None, token: Token = None, tls_ca: Authority = None, as_json: Json = False
) -> None:
    """Give your account another name. Its tokens, bots and ratings stay."""
    from showring.client.calls import Calls

    with Calls.to(server, token, tls_ca) as calls:
        rename_account(calls, _own_name(calls), new_name, as_json)


@account.command()
def erase(
    yes: Yes = False, server: Server = None, token: Token = None, tls_ca: Authority = None, as_json: Json = False
) -> None:
    """Remove your name, roster rows, tokens, code and logs from the server, for good."""
    from showring.client.calls import Calls

    with Calls.to(server, token, tls_ca) as calls:
        erase_account(calls, _own_name(calls), yes, as_json)


def rename_account(calls: Calls, name: str, new_name: str, as_json: bool) -> None:
    from showring.v1.accounts_pb2 import RenameAccountRequest

    stored = calls.accounts.RenameAccount(RenameAccountRequest(account=name, new_name=new_name)).account
    report(as_json, {"account": stored}, f"{name} is now {stored}.")


def erase_account(calls: Calls, name: str, yes: bool, as_json: bool) -> None:
    from showring.v1.accounts_pb2 import AccountName

    if not yes:
        typer.confirm(f"Erase {name}, with its code and logs? This can't be undone", abort=True, err=True)
    calls.accounts.EraseAccount(AccountName(account=name))
    report(as_json, {"account": name, "erased": True}, f"{name} is erased.")


def _own_name(calls: Calls) -> str:
    from showring.v1.accounts_pb2 import WhoAmIRequest

    return calls.accounts.WhoAmI(WhoAmIRequest()).account
