"""`showring tournament`. The server checks the files, so that these commands need only the SDK."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from showring.cli import tournament_exports as exports
from showring.cli.definitions import blaming, definition_json
from showring.cli.options import Authority, Csv, Json, Server, Token
from showring.cli.output import err, out, print_json, report, table
from showring.errors import ShowringError
from showring.files import read_toml, to_csv
from showring.rosters import read_bots

if TYPE_CHECKING:
    from showring.v1.tournaments_pb2_grpc import TournamentsStub

tournament = typer.Typer(help="Schedule tournaments, enter them and follow them.")

Id = Annotated[int, typer.Argument(metavar="ID", min=1, max=1 << 62, help="From `showring tournament list`.")]
BotArgument = Annotated[str, typer.Argument(metavar="BOT", help="owner/name, or only the name of your own bot.")]
WATCH_SECONDS = 1
NOT_CREATED: dict[str, Any] = {"id": None, "status": "dry-run", "standings": [], "matches": []}


@tournament.command()
def create(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A tournament file, in TOML.")],
    entrants: Annotated[Path | None, typer.Option(help="A list of bots, one a row, in place of the file's.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the file, and create nothing.")] = False,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Schedule a tournament. Needs the organiser's role."""
    from showring.cli.tournament_views import when
    from showring.v1.tournaments_pb2 import CreateTournamentRequest

    values = read_toml(file) | ({"entrants": read_bots(entrants)} if entrants else {})
    request = CreateTournamentRequest(definition_json=definition_json(values, file), dry_run=dry_run)
    with _service(server, token, tls_ca) as service, blaming(file):
        answer = service.CreateTournament(request)
    for remark in answer.remarks:
        err.print(f"{file}: {remark}")
    if as_json:
        created = NOT_CREATED if dry_run else exports.as_json(answer.tournament)
        print_json(created | {"starts": list(answer.starts), "match_count": answer.match_count})
        return
    print(
        "The file is sound. Nothing was created." if dry_run else f"Created tournament {answer.tournament.summary.id}."
    )
    print("Starts: " + "\n        ".join(when(start, str(values.get("timezone", ""))) for start in answer.starts))
    print(f"Matches: {answer.match_count:,}" if answer.match_count else "Matches: that depends on how many enter")


@tournament.command("list")
def list_all(
    limit: Annotated[int, typer.Option(min=1, max=500)] = 50,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """List tournaments, newest first."""
    from showring.cli.tournament_views import when, winners
    from showring.v1.tournaments_pb2 import ListTournamentsRequest, TournamentRequest

    with _service(server, token, tls_ca) as service:
        found = service.ListTournaments(ListTournamentsRequest(page_size=limit)).tournaments
        wanted = [each.id for each in found if as_json or each.status == "finished"]
        whole = {number: service.GetTournament(TournamentRequest(tournament_id=number)) for number in wanted}
    if as_json:
        print_json(list(map(exports.as_json, whole.values())))
        return
    states = {number: f"won by {winners(each)}" for number, each in whole.items()}
    rows = [
        (t.id, t.name, t.setup.game, ", ".join(t.formats), states.get(t.id, t.status), when(t.starts_at, t.timezone))
        for t in found
    ]
    out.print(table((">id", "name", "game", "format", "status", "starts"), rows) if rows else "No tournaments yet.")


@tournament.command()
def show(
    tournament_id: Id,
    watch: Annotated[bool, typer.Option("--watch", help="Keep it up to date until the tournament is over.")] = False,
    matches: Annotated[bool, typer.Option("--matches", help="List the matches, not the standings.")] = False,
    as_csv: Csv = False,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Show a tournament's progress, standings, and cross-table or bracket."""
    import grpc
    from rich.live import Live

    from showring.cli import tournament_views as views
    from showring.v1.tournaments_pb2 import TournamentRequest

    if watch + as_csv + as_json > 1:
        raise ShowringError("choose one of --watch, --csv and --json")
    request, draw = TournamentRequest(tournament_id=tournament_id), views.match_list if matches else views.overview
    with _service(server, token, tls_ca) as service:
        shown = service.GetTournament(request)
        if watch:
            with Live(draw(shown), console=out, transient=True, auto_refresh=False) as live:
                while views.may_change(shown):
                    time.sleep(WATCH_SECONDS)
                    before = shown
                    with suppress(grpc.RpcError):  # the event outlives a restart of its server, and so does this
                        shown = service.GetTournament(request)
                    live.update(draw(shown), refresh=True)
                    if not out.is_terminal and views.progress(shown) != views.progress(before):
                        print(views.progress(shown), flush=True)
    if as_json:
        print_json(exports.as_json(shown))
    elif as_csv:
        print(to_csv(*(exports.match_rows(shown) if matches else exports.standing_rows(shown))), end="")
    else:
        out.print(draw(shown))


@tournament.command()
def rerun(
    tournament_id: Id, server: Server = None, token: Token = None, tls_ca: Authority = None, as_json: Json = False
) -> None:
    """Play a tournament again as a new one, with the same entrants, versions and seeds."""
    from showring.v1.tournaments_pb2 import TournamentRequest

    with _service(server, token, tls_ca) as service:
        answer = service.RerunTournament(TournamentRequest(tournament_id=tournament_id))
    for remark in answer.remarks:
        err.print(remark)
    report(as_json, exports.as_json(answer.tournament), f"Created tournament {answer.tournament.summary.id}.")


@tournament.command()
def disqualify(
    tournament_id: Id,
    bot: BotArgument,
    reason: Annotated[str, typer.Option(help="Shown in the standings.")] = "",
    lift: Annotated[bool, typer.Option("--lift", help="Let it back in.")] = False,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Strike a bot out, even after the end. The places close up."""
    from showring.v1.tournaments_pb2 import DisqualifyEntrantRequest

    request = DisqualifyEntrantRequest(tournament_id=tournament_id, bot=bot, reason=reason, lift=lift)
    with _service(server, token, tls_ca) as service:
        changed = service.DisqualifyEntrant(request)
    report(
        as_json,
        exports.as_json(changed),
        f"{bot} is {'no longer ' * lift}disqualified from tournament {tournament_id}.",
    )


def _entry_command(method: str, done: str) -> Callable[..., None]:
    def command(
        tournament_id: Id,
        bot: BotArgument,
        server: Server = None,
        token: Token = None,
        tls_ca: Authority = None,
        as_json: Json = False,
    ) -> None:
        from showring.v1.tournaments_pb2 import EntryRequest

        with _service(server, token, tls_ca) as service:
            changed = getattr(service, method)(EntryRequest(tournament_id=tournament_id, bot=bot))
        report(as_json, exports.as_json(changed), f"{bot} {done} tournament {tournament_id}.")

    return command


def _control_command(method: str) -> Callable[..., None]:
    def command(
        tournament_id: Id, server: Server = None, token: Token = None, tls_ca: Authority = None, as_json: Json = False
    ) -> None:
        from showring.v1.tournaments_pb2 import TournamentRequest

        with _service(server, token, tls_ca) as service:
            changed = getattr(service, method)(TournamentRequest(tournament_id=tournament_id))
        report(as_json, exports.as_json(changed), f"Tournament {tournament_id} is {changed.summary.status}.")

    return command


tournament.command("enter", help="Enter a bot, or with @3 one version of it.")(
    _entry_command("EnterTournament", "is entered in")
)
tournament.command("withdraw", help="Withdraw a bot. It keeps its results so far.")(
    _entry_command("WithdrawFromTournament", "has left")
)
tournament.command("pause", help="Start no more matches. Those under way finish.")(_control_command("PauseTournament"))
tournament.command("resume", help="Go on after a pause.")(_control_command("ResumeTournament"))
tournament.command("cancel", help="End a tournament. Before its start, this also ends its repeats.")(
    _control_command("CancelTournament")
)


@contextmanager
def _service(server: str | None, token: str | None, tls_ca: Path | None) -> Iterator[TournamentsStub]:
    from showring.client.calls import Calls
    from showring.v1.tournaments_pb2_grpc import TournamentsStub

    with Calls.to(server, token, tls_ca) as calls:
        yield TournamentsStub(calls.channel)
