"""`showring admin`: what the admin asks of a running server."""

from __future__ import annotations

import json
import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from launcher.cli.data_commands import existing_database
from launcher.cli.options import Config, Data, DatabaseUrl
from showring.cli.options import (
    Authority,
    BankSeconds,
    GameOption,
    Json,
    MoveSeconds,
    Options,
    Seats,
    Server,
    read_options,
)
from showring.cli.output import print_json
from showring.files import read_list, read_text, to_csv, write_private

if TYPE_CHECKING:
    from showring.client.calls import Calls

admin = typer.Typer(help="Invitations, accounts, ladders and seasons. Needs the admin's token.")

Account = Annotated[str, typer.Argument(metavar="ACCOUNT")]
Ladder = Annotated[str, typer.Argument(metavar="LADDER")]
AdminToken = Annotated[
    str | None,
    typer.Option(
        "--token", envvar="SHOWRING_TOKEN", show_default="admin.token in the data folder, else the saved login's"
    ),
]


@admin.command()
def invite(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[WHO]...", help="Only labels: people choose their own names.")
    ] = None,
    from_file: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="A class list, one person a row.")
    ] = None,
    server: Server = None,
    token: AdminToken = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Make invitations: one, or one for each person, as CSV."""
    from showring.v1.admin_pb2 import InviteRequest

    labels = [*(names or ()), *(read_list(from_file) if from_file else ())]
    with _as_admin(server, token, tls_ca) as calls:
        codes = calls.admin.Invite(InviteRequest(labels=labels or [""])).invitations
    rows = list(zip(labels or [""], codes, strict=True))
    if as_json:
        print_json([{"name": label, "invitation": code} for label, code in rows])
    else:
        print(to_csv(("name", "invitation"), rows).rstrip() if labels else codes[0])


@admin.command()
def ban(
    account: Account,
    lift: Annotated[bool, typer.Option("--lift", help="End the ban.")] = False,
    server: Server = None,
    token: AdminToken = None,
    tls_ca: Authority = None,
) -> None:
    """Stop an account's tokens, and take its bots off the standings."""
    from showring.v1.admin_pb2 import SetBannedRequest

    with _as_admin(server, token, tls_ca) as calls:
        calls.admin.SetBanned(SetBannedRequest(account=account, banned=not lift))
    print(f"{account} is {'no longer ' if lift else ''}banned.")


@admin.command()
def role(
    account: Account,
    role: Annotated[str, typer.Argument(metavar="player|organiser")],
    server: Server = None,
    token: AdminToken = None,
    tls_ca: Authority = None,
) -> None:
    """Let an account run tournaments, or stop it."""
    from showring.v1.admin_pb2 import SetRoleRequest

    with _as_admin(server, token, tls_ca) as calls:
        calls.admin.SetRole(SetRoleRequest(account=account, role=role.lower()))
    print(f"{account} now has the {role.lower()}'s role.")


@admin.command()
def rotate(
    account: Account, server: Server = None, token: AdminToken = None, tls_ca: Authority = None, as_json: Json = False
) -> None:
    """Revoke all of an account's tokens, and print a new one."""
    from showring.v1.admin_pb2 import RotateTokenRequest

    with _as_admin(server, token, tls_ca) as calls:
        made = calls.admin.RotateToken(RotateTokenRequest(account=account))
    if as_json:
        print_json({"account": made.account, "token": made.token})
    else:
        print(made.token)
    if made.account == "admin" and _token_on_file() == calls.endpoint.token:
        write_private(_token_file(), made.token + "\n")


@admin.command()
def recover(data: Data = None, database: DatabaseUrl = None, config: Config = None) -> None:
    """Replace a lost admin token. This goes straight to the database, so it needs no token."""
    from launcher.bootstrap import new_admin_token

    settings, store = existing_database(data, database, config)
    new_admin_token(store, settings)
    print(f"The admin's new token is in {settings.admin_token_file}.")


@admin.command()
def create_ladder(
    ladder: Ladder,
    game: GameOption,
    seats: Seats = None,
    options: Options = None,
    move_seconds: MoveSeconds = 1,
    bank_seconds: BankSeconds = 10,
    shared_owners: Annotated[bool, typer.Option("--shared-owners", help="Let one owner hold rival seats.")] = False,
    server: Server = None,
    token: AdminToken = None,
    tls_ca: Authority = None,
) -> None:
    """Open a ladder with its own seats, options and clock."""
    from showring.v1.admin_pb2 import CreateLadderRequest
    from showring.v1.games_pb2 import Clock, Setup

    clock = Clock(move_ms=round(move_seconds * 1000), bank_ms=round(bank_seconds * 1000))
    setup = Setup(game=game, seats=seats or 0, options_json=json.dumps(read_options(options)), clock=clock)
    with _as_admin(server, token, tls_ca) as calls:
        made = calls.admin.CreateLadder(CreateLadderRequest(name=ladder, setup=setup, shared_owners=shared_owners))
    print(f"Bots join it with: showring connect BOT --game {game} --name NAME --ladder {made.name}")


@admin.command()
def pause(ladder: Ladder, server: Server = None, token: AdminToken = None, tls_ca: Authority = None) -> None:
    """Start no more matches on a ladder."""
    _set_paused(ladder, True, _as_admin(server, token, tls_ca))


@admin.command()
def resume(ladder: Ladder, server: Server = None, token: AdminToken = None, tls_ca: Authority = None) -> None:
    """Let a paused ladder go on."""
    _set_paused(ladder, False, _as_admin(server, token, tls_ca))


@admin.command()
def new_season(ladder: Ladder, server: Server = None, token: AdminToken = None, tls_ca: Authority = None) -> None:
    """Close a ladder's season, keep its table, and start afresh."""
    from showring.v1.admin_pb2 import StartSeasonRequest

    with _as_admin(server, token, tls_ca) as calls:
        made = calls.admin.StartSeason(StartSeasonRequest(ladder=ladder))
    print(
        f"{made.name} is in season {made.season}. The last: showring standings {made.name} --season {made.season - 1}"
    )


@admin.command()
def void(
    match_id: Annotated[int, typer.Argument(metavar="ID", min=1, max=1 << 62)],
    reason: Annotated[str, typer.Option(help="Shown with the match.")] = "",
    server: Server = None,
    token: AdminToken = None,
    tls_ca: Authority = None,
) -> None:
    """Strike a finished match, and recompute its ladder's ratings."""
    from showring.v1.admin_pb2 import VoidMatchRequest

    with _as_admin(server, token, tls_ca) as calls:
        calls.admin.VoidMatch(VoidMatchRequest(match_id=match_id, reason=reason), timeout=3600)
    print(f"Match {match_id} is void. Neither the ratings nor any tournament's standings count it now.")


def _set_paused(ladder: str, paused: bool, connection: AbstractContextManager[Calls]) -> None:
    from showring.v1.admin_pb2 import SetLadderPausedRequest

    with connection as calls:
        calls.admin.SetLadderPaused(SetLadderPausedRequest(ladder=ladder, paused=paused))
    print(f"{ladder} is {'paused' if paused else 'running'}.")


def _as_admin(server: str | None, token: str | None, tls_ca: Path | None) -> AbstractContextManager[Calls]:
    from showring.client.calls import Calls
    from showring.client.endpoint import Endpoint

    # The data folder's token is for a server on this machine, and is never sent to another.
    is_local = Endpoint.find(server).addresses[0].removeprefix("https://").startswith(("127.0.0.1:", "localhost:"))
    return Calls.to(server, token or (_token_on_file() if is_local else None), tls_ca)


def _token_file() -> Path:
    from launcher.settings import Settings

    return Settings.gather({"config": os.environ.get("SHOWRING_CONFIG")}).admin_token_file


def _token_on_file() -> str | None:
    file = _token_file()
    return read_text(file, 1_000).strip() if os.access(file, os.R_OK) else None
