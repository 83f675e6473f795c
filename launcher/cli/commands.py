"""The server's commands, which join the SDK's through an entry point. Heavy imports wait until one runs."""

from inspect import signature
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from launcher.cli import admin_commands, data_commands
from launcher.cli.options import Config, Data, DatabaseUrl
from launcher.cli.rate_command import rate
from launcher.roles import ServerRole
from showring.cli.options import Json
from showring.cli.output import report

PANEL = "Running a server"

commands = typer.Typer()


@commands.command(rich_help_panel=PANEL)
def demo(
    seconds: Annotated[float | None, Option(min=0.1, help="Stop after this long.", show_default="Ctrl-C")] = None,
    as_json: Json = False,
) -> None:
    """Start a throwaway server, and watch the house bots climb its ladder."""
    from launcher.cli.demo import demo

    demo(seconds, as_json)


@commands.command(rich_help_panel=PANEL)
def serve(
    context: typer.Context,
    data: Data = None,
    database: DatabaseUrl = None,
    redis: Annotated[str | None, Option(metavar="URL", help="redis://HOST:6379/0", show_default="one process")] = None,
    role: Annotated[ServerRole | None, Option(help="Run one part; needs --redis.", show_default="all")] = None,
    config: Config = None,
    listen: Annotated[str | None, Option(metavar="H:P", help="For bots.", show_default="127.0.0.1:7420")] = None,
    web: Annotated[str | None, Option(metavar="H:P", help="For the dashboard.", show_default="127.0.0.1:8420")] = None,
    metrics: Annotated[str | None, Option(metavar="H:P", help="For /metrics and checks alone, in any role.")] = None,
    advertise: Annotated[
        str | None, Option(help="The --server that the dashboard shows.", show_default="--listen")
    ] = None,
    dashboard_url: Annotated[
        str | None, Option(metavar="URL", help="Where browsers reach it.", show_default="--web")
    ] = None,
    read_only: Annotated[bool, Option("--read-only", help="Nobody signs in or plays in a browser.")] = False,
    private: Annotated[bool, Option("--private", help="Show nothing to those who have no account.")] = False,
    referee: Annotated[str | None, Option(help="Where the server's own bots connect.", show_default="--listen")] = None,
    signup: Annotated[str | None, Option(metavar="open|invitation", show_default="open on loopback only")] = None,
    openid_issuer: Annotated[str | None, Option(metavar="URL", help="An OpenID Connect provider.")] = None,
    openid_client_id: Annotated[str | None, Option(help="This server's id there.")] = None,
    openid_client_secret: Annotated[str | None, Option(help="And its secret.")] = None,
    openid_name: Annotated[str | None, Option(help="What to call it.", show_default="its host")] = None,
    tls_cert: Annotated[Path | None, Option(help="The referee's certificate chain, in PEM.")] = None,
    tls_key: Annotated[Path | None, Option(help="Its key.")] = None,
    tls_ca: Annotated[Path | None, Option(help="A certificate to trust at --referee.")] = None,
    trusted_proxies: Annotated[
        str | None, Option(metavar="NETWORKS", help="Who may name a caller's address.", show_default="loopback")
    ] = None,
    no_house: Annotated[bool, Option("--no-house", help="Run no house bots.")] = False,
    exhibition: Annotated[str | None, Option(metavar="LADDERS", help="Where house bots play with no guest.")] = None,
    host_capacity: Annotated[int | None, Option(help="Uploaded bots to run at once.", show_default="16")] = None,
    host_memory_mb: Annotated[int | None, Option(help="MiB of memory for each.", show_default="512")] = None,
    build_seconds: Annotated[float | None, Option(help="Time for an upload's build.", show_default="120")] = None,
    build_memory_mb: Annotated[int | None, Option(help="MiB of memory for it.", show_default="1024")] = None,
    bundle_mb: Annotated[int | None, Option(help="MiB of one upload, zipped.", show_default="20")] = None,
    bundle_unpacked_mb: Annotated[int | None, Option(help="And unpacked, or built.", show_default="100")] = None,
    bundle_files: Annotated[int | None, Option(help="Files in one upload.", show_default="5000")] = None,
    account_mb: Annotated[int | None, Option(help="MiB of all an account's uploads.", show_default="1024")] = None,
    pace: Annotated[
        float | None, Option(help="Ladder matches a minute a bot; 0 is no limit.", show_default="30")
    ] = None,
    elo_k: Annotated[float | None, Option(help="K for the running Elo.", show_default="16")] = None,
    move_seconds: Annotated[float | None, Option(help="Sets each game's own ladder's clock.", show_default="1")] = None,
    bank_seconds: Annotated[float | None, Option(help="And its bank.", show_default="10")] = None,
    log_json: Annotated[bool, Option("--log-json", help="Log one JSON object a line.")] = False,
    log_level: Annotated[str | None, Option(metavar="debug|info|warning|error", show_default="info")] = None,
) -> None:
    """Run a server, or one role of one. Each flag is also a SHOWRING_* variable, and a key for --config."""
    from launcher.serve import serve
    from launcher.settings import Settings

    serve(Settings.gather(context.params))


def doctor(context: typer.Context, as_json: Json = False, **_settings: object) -> None:
    """Check a server's settings, back ends, limits and sandbox, and say what to change. It takes `serve`'s flags."""
    from launcher.doctor import problems_of

    problems = problems_of({name: value for name, value in context.params.items() if name != "as_json"})
    report(as_json, {"problems": problems}, "\n".join(problems) or "Nothing needs changing.")
    if problems:
        raise typer.Exit(1)


_parameters = [*signature(serve).parameters.values(), signature(doctor).parameters["as_json"]]
doctor.__signature__ = signature(doctor).replace(parameters=_parameters)  # type: ignore[attr-defined]
doctor.__annotations__ |= serve.__annotations__

for command in (doctor, data_commands.audit, data_commands.backup, data_commands.restore):
    commands.command(rich_help_panel=PANEL)(command)
commands.command(rich_help_panel="On this machine")(rate)
commands.add_typer(admin_commands.admin, name="admin", rich_help_panel=PANEL)
