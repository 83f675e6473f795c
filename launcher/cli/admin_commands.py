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
from showring.cli.leaving import NewName, Yes, erase_account, rename_account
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
from showring.cli.output import err, report
from showring.errors import printable
from showring.files import read_text, to_csv, write_private
from showring.rosters import Roster, label, read_roster

if TYPE_CHECKING:
    from showring.client.calls import Calls
    from showring.v1 import ladders_pb2

admin = typer.Typer(help="Invitations, accounts, ladders and seasons. Needs the admin's token.")

#: The most that a server keeps of who an invitation is for.
LONGEST_LABEL = 200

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
    """Make invitations: one, or one for each person, as CSV with the list's own columns."""
    from showring.v1.admin_pb2 import InviteRequest

    roster = read_roster(from_file) if from_file else Roster([], [])
    people = [*({"name": name} for name in names or ()), *roster.rows]
    labels = [label(person) for person in people] or [""]
    with _as_admin(server, token, tls_ca) as calls:
        codes = calls.admin.Invite(InviteRequest(labels=[text[:LONGEST_LABEL] for text in labels])).invitations
    for line in roster.passed_over:
        err.print(f"Not a person: {printable(line)}")
    rows = [person | {"invitation": code} for person, code in zip(people or [{}], codes, strict=True)]
    columns = list(dict.fromkeys([*(column for person in people for column in person), "invitation"]))
    text = to_csv(columns, ([row.get(column) for column in columns] for row in rows)).rstrip() if people else codes[0]
    report(as_json, [{"name": name} | row for name, row in zip(labels, rows, strict=True)], text)


@admin.command()
def ban(
    account: Account,
    lift: Annotated[bool, typer.Option("--lift", help="End the ban.")] = False,
    server: Server = None,
    token: AdminToken = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Stop an account's tokens, and take its bots off the standings."""
    from showring.v1.admin_pb2 import SetBannedRequest

    with _as_admin(server, token, tls_ca) as calls:
        calls.admin.SetBanned(SetBannedRequest(account=account, banned=not lift))
    report(as_json, {"account": account, "banned": not lift}, f"{account} is {'no longer ' if lift else ''}banned.")


@admin.command()
def role(
    account: Account,
    role: Annotated[str, typer.Argument(metavar="player|organiser")],
    server: Server = None,
    token: AdminToken = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Let an account run tournaments, or stop it."""
    from showring.v1.admin_pb2 import SetRoleRequest

    with _as_admin(server, token, tls_ca) as calls:
        calls.admin.SetRole(SetRoleRequest(account=account, role=role.lower()))
    report(as_json, {"account": account, "role": role.lower()}, f"{account} now has the {role.lower()}'s role.")


@admin.command()
def rename(
    account: Account,
    new_name: NewName,
    server: Server = None,
    token: AdminToken = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Give an account another name. Its tokens, bots and ratings stay."""
    with _as_admin(server, token, tls_ca) as calls:
        rename_account(calls, account, new_name, as_json)


@admin.command()
def erase(
    account: Account,
    yes: Yes = False,
    server: Server = None,
    token: AdminToken = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Remove an account's name, roster rows, tokens, code and logs, for good."""
    with _as_admin(server, token, tls_ca) as calls:
        erase_account(calls, account, yes, as_json)


@admin.command()
def rotate(
    account: Account, server: Server = None, token: AdminToken = None, tls_ca: Authority = None, as_json: Json = False
) -> None:
    """Revoke all of an account's tokens, and print a new one."""
    from showring.v1.admin_pb2 import RotateTokenRequest

    with _as_admin(server, token, tls_ca) as calls:
        made = calls.admin.RotateToken(RotateTokenRequest(account=account))
    report(as_json, {"account": made.account, "token": made.token}, made.token)
    if made.account == "admin" and _token_on_file() == calls.endpoint.token:
        write_private(_token_file(), made.token + "\n")


@admin.command()
def recover(data: Data = None, database: DatabaseUrl = None, config: Config = None, as_json: Json = False) -> None:
    """Replace a lost admin token. This goes straight to the database, so it needs no token."""
    from launcher.bootstrap import new_admin_token

    settings, store = existing_database(data, database, config)
    new_admin_token(store, settings)
    file = settings.admin_token_file
    report(as_json, {"token_file": str(file)}, f"The admin's new token is in {file}.")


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
    as_json: Json = False,
) -> None:
    """Open a ladder with its own seats, options and clock."""
    from showring.v1.admin_pb2 import CreateLadderRequest
    from showring.v1.games_pb2 import Clock, Setup

    clock = Clock(move_ms=round(move_seconds * 1000), bank_ms=round(bank_seconds * 1000))
    setup = Setup(game=game, seats=seats or 0, options_json=json.dumps(read_options(options)), clock=clock)
    with _as_admin(server, token, tls_ca) as calls:
        made = calls.admin.CreateLadder(CreateLadderRequest(name=ladder, setup=setup, shared_owners=shared_owners))
    joining = f"showring connect BOT --game {game} --name NAME --ladder {made.name}"
    report(as_json, _ladder_json(made), f"Bots join it with: {joining}")


@admin.command()
def pause(
    ladder: Ladder, server: Server = None, token: AdminToken = None, tls_ca: Authority = None, as_json: Json = False
) -> None:
    """Start no more matches on a ladder."""
    _set_paused(ladder, True, _as_admin(server, token, tls_ca), as_json)


@admin.command()
def resume(
    ladder: Ladder, server: Server = None, token: AdminToken = None, tls_ca: Authority = None, as_json: Json = False
) -> None:
    """Let a paused ladder go on."""
    _set_paused(ladder, False, _as_admin(server, token, tls_ca), as_json)


@admin.command()
def new_season(
    ladder: Ladder, server: Server = None, token: AdminToken = None, tls_ca: Authority = None, as_json: Json = False
) -> None:
    """Close a ladder's season, keep its table, and start afresh."""
    from showring.v1.admin_pb2 import StartSeasonRequest

    with _as_admin(server, token, tls_ca) as calls:
        made = calls.admin.StartSeason(StartSeasonRequest(ladder=ladder))
    last = f"showring standings {made.name} --season {made.season - 1}"
    report(as_json, _ladder_json(made), f"{made.name} is in season {made.season}. The last: {last}")


@admin.command()
def void(
    match_id: Annotated[int, typer.Argument(metavar="ID", min=1, max=1 << 62)],
    reason: Annotated[str, typer.Option(help="Shown with the match.")] = "",
    server: Server = None,
    token: AdminToken = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Strike a finished match, and recompute its ladder's ratings."""
    from showring.v1.admin_pb2 import VoidMatchRequest

    with _as_admin(server, token, tls_ca) as calls:
        calls.admin.VoidMatch(VoidMatchRequest(match_id=match_id, reason=reason), timeout=3600)
    said = f"Match {match_id} is void. Neither the ratings nor any tournament's standings count it now."
    report(as_json, {"id": match_id, "status": "void"}, said)


def _set_paused(ladder: str, paused: bool, connection: AbstractContextManager[Calls], as_json: bool) -> None:
    from showring.v1.admin_pb2 import SetLadderPausedRequest

    with connection as calls:
        made = calls.admin.SetLadderPaused(SetLadderPausedRequest(ladder=ladder, paused=paused))
    report(as_json, _ladder_json(made), f"{ladder} is {'paused' if paused else 'running'}.")


def _ladder_json(ladder: ladders_pb2.Ladder) -> dict[str, object]:
    return {"ladder": ladder.name, "game": ladder.setup.game, "season": ladder.season, "paused": ladder.paused}


def _as_admin(server: str | None, token: str | None, tls_ca: Path | None) -> AbstractContextManager[Calls]:
    from showring.client.calls import Calls
    from showring.client.endpoint import Endpoint, is_on_this_machine

    # The data folder's token is for a server on this machine, and is never sent to another.
    is_local = all(map(is_on_this_machine, Endpoint.find(server).addresses))
    return Calls.to(server, token or (_token_on_file() if is_local else None), tls_ca)


def _token_file() -> Path:
    from launcher.settings import Settings

    return Settings.gather({"config": os.environ.get("SHOWRING_CONFIG")}).admin_token_file


def _token_on_file() -> str | None:
    file = _token_file()
    return read_text(file, 1_000).strip() if os.access(file, os.R_OK) else None
