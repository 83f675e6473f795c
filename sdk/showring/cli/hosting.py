"""Commands for uploading a bot, and for looking after it."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from showring.bundle.limits import in_mib
from showring.cli.options import Authority, GameOption, Json, NameOption, Server, Token
from showring.cli.output import err, out, print_json, report, table
from showring.errors import ShowringError, printable

if TYPE_CHECKING:
    from showring.v1.hosting_pb2 import BotVersion, BotVersions, LogEntry, OwnBot, SubmitRequest
    from showring.v1.hosting_pb2_grpc import HostingStub

CHUNK_BYTES = 256 << 10
POLL_SECONDS = 0.25
#: The trial goes on through a restart of the server, so the wait for it does too.
RESTART_SECONDS = 120
TRIAL_LINES = 40


def submit(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A file, a folder or a zip.")],
    game: GameOption,
    name: NameOption,
    label: Annotated[str, typer.Option(help="Names this version.", show_default="a hash of its files")] = "",
    ladder: Annotated[
        str, typer.Option(help="The ladder to join.", show_default="your competition's, or the one it is on")
    ] = "",
    requirements: Annotated[bool, typer.Option(help="Add the libraries in its requirements.txt.")] = True,
    draft: Annotated[bool, typer.Option("--draft", help="Keep it off the ladder until `promote`.")] = False,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Upload a bot for the server to run. It takes over once it has passed a trial match."""
    from showring.v1.hosting_pb2 import GetLogsRequest, SubmitRequest

    with _own_bot(game, name, server, token, tls_ca) as (hosting, bot):
        archive = _archive(hosting, path, requirements, draft)
        made = _upload(hosting, SubmitRequest.Header(bot=bot, label=label, ladder=ladder, draft=draft), archive)
        bot.name = made.bot  # it may be a team's
        version = _await_verdict(hosting, bot, made.versions[0])
        entries = hosting.GetLogs(GetLogsRequest(bot=bot, version=version.number)).entries
    lines = [line for entry in entries if entry.text != version.reason for line in _lines(entry)][-TRIAL_LINES:]
    if as_json:
        print_json({"bot": made.bot, **_version_json(version), "output": "\n".join(lines)})
    for line in lines:
        (err if as_json else out).print(line, soft_wrap=True)
    if version.reason:
        raise ShowringError(f"version {version.number} of {made.bot} failed its trial: {version.reason}")
    if not as_json:
        print(f"Version {version.number} of {made.bot} passed its trial, {_prospects(version, game, name)}")


def versions(
    game: GameOption,
    name: NameOption,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """List the versions of one of your bots."""
    with _own_bot(game, name, server, token, tls_ca) as (hosting, bot):
        _print_versions(hosting.ListVersions(bot), as_json)


def rollback(
    game: GameOption,
    name: NameOption,
    to: Annotated[int, typer.Option(min=0, max=1 << 30, help="A version's number.", show_default="the one before")] = 0,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Make another uploaded version the active one, or resume a paused or retired bot."""
    from showring.v1.hosting_pb2 import RollBackRequest

    with _own_bot(game, name, server, token, tls_ca) as (hosting, bot):
        _print_versions(hosting.RollBack(RollBackRequest(bot=bot, version=to)), as_json)


def promote(
    game: GameOption,
    name: NameOption,
    version: Annotated[int, typer.Option(min=0, max=1 << 30, help="A draft's number.", show_default="the newest")] = 0,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Put a draft on the ladder, in place of the active version."""
    from showring.v1.hosting_pb2 import RollBackRequest

    with _own_bot(game, name, server, token, tls_ca) as (hosting, bot):
        found = hosting.Promote(RollBackRequest(bot=bot, version=version))
    active = next(each for each in found.versions if each.status == "active")
    report(
        as_json,
        {"bot": found.bot, **_version_json(active), "output": ""},
        f"Version {active.number} of {found.bot} is active.",
    )


def prune(
    game: GameOption,
    name: NameOption,
    version: Annotated[
        list[int] | None, typer.Option(min=1, max=1 << 30, help="Delete this one; may be repeated.")
    ] = None,
    keep: Annotated[
        int | None, typer.Option(min=0, max=1 << 30, help="Delete all that aren't in use, but this many of the newest.")
    ] = None,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Delete old versions' files for good, to make room. Their results stay."""
    from showring.v1.hosting_pb2 import PruneRequest

    if not version and keep is None:
        raise ShowringError("say what to delete, with --version N or --keep N")
    with _own_bot(game, name, server, token, tls_ca) as (hosting, bot):
        _print_versions(hosting.Prune(PruneRequest(bot=bot, versions=version, keep=keep)), as_json)


def retire(
    game: GameOption,
    name: NameOption,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Give one of your bots no more matches. It keeps its versions and its rating."""
    with _own_bot(game, name, server, token, tls_ca) as (hosting, bot):
        _print_versions(hosting.Retire(bot), as_json)


def logs(
    game: GameOption,
    name: NameOption,
    match: Annotated[int, typer.Option(min=0, max=1 << 62, help="Only this match.", show_default=False)] = 0,
    version: Annotated[int, typer.Option(min=0, max=1 << 30, help="Only this version.", show_default=False)] = 0,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Show the latest faults of one of your bots by match, and its output if it is hosted."""
    from showring.v1.hosting_pb2 import GetLogsRequest

    with _own_bot(game, name, server, token, tls_ca) as (hosting, bot):
        found = hosting.GetLogs(GetLogsRequest(bot=bot, version=version, match_id=match))
    if as_json:
        entries = [
            {"version": e.version, "match": e.match_id or None, "fault": e.fault, "text": e.text, "time": e.time}
            for e in found.entries
        ]
        print_json({"paused": found.paused_reason or None, "entries": entries})
    else:
        _print_entries(found.entries)
        _print_pause(found.paused_reason)


@contextmanager
def _own_bot(
    game: str, name: str, server: str | None, token: str | None, tls_ca: Path | None
) -> Iterator[tuple[HostingStub, OwnBot]]:
    from showring.client.calls import Calls
    from showring.v1.hosting_pb2 import OwnBot
    from showring.v1.hosting_pb2_grpc import HostingStub

    with Calls.to(server, token, tls_ca) as calls:
        yield HostingStub(calls.channel), OwnBot(game=game, name=name)


def _archive(hosting: HostingStub, path: Path, with_requirements: bool, draft: bool) -> bytes:
    """The zip to upload, checked against this server's limits."""
    import grpc

    from showring.bundle import archives
    from showring.bundle.limits import DEFAULT_LIMITS, BundleLimits
    from showring.bundle.requirements import REQUIREMENTS, Platform, with_libraries
    from showring.v1.hosting_pb2 import DescribeHostsRequest, Hosts

    try:
        hosts = hosting.DescribeHosts(DescribeHostsRequest())
        limits = BundleLimits(hosts.limits.zipped_mb, hosts.limits.unpacked_mb, hosts.limits.files)
    except grpc.RpcError as error:
        if error.code() != grpc.StatusCode.UNIMPLEMENTED:
            raise
        if draft:
            raise ShowringError("this server is too old for drafts, and would put it on the ladder") from error
        hosts, limits = Hosts(), DEFAULT_LIMITS  # a server of release 0.1
    files = archives.collect(path, limits)
    if with_requirements and REQUIREMENTS in files and hosts.machine:
        platform = Platform(hosts.languages["python"], hosts.machine, hosts.glibc, hosts.libraries)
        files = with_libraries(files, platform, path if path.is_dir() else path.parent, err.print)
    return archives.zip_up(files, limits)


def _upload(hosting: HostingStub, header: SubmitRequest.Header, archive: bytes) -> BotVersions:
    from rich.progress import BarColumn, DownloadColumn, Progress

    from showring.v1.hosting_pb2 import SubmitRequest

    columns = "Uploading", BarColumn(), DownloadColumn()
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as progress:
        sent = progress.add_task("upload", total=len(archive))

        def requests() -> Iterator[SubmitRequest]:
            yield SubmitRequest(header=header)
            for start in range(0, len(archive), CHUNK_BYTES):
                chunk = archive[start : start + CHUNK_BYTES]
                yield SubmitRequest(chunk=chunk)
                progress.advance(sent, len(chunk))

        made: BotVersions = hosting.Submit(requests())
    return made


def _await_verdict(hosting: HostingStub, bot: OwnBot, version: BotVersion) -> BotVersion:
    import grpc

    answered_at = time.monotonic()
    with err.status(f"Version {version.number} is on trial, which goes on if you leave"):
        while version.status == "trial":
            time.sleep(POLL_SECONDS)
            try:
                version = next(found for found in hosting.ListVersions(bot).versions if found.number == version.number)
                answered_at = time.monotonic()
            except grpc.RpcError as error:
                if error.code() != grpc.StatusCode.UNAVAILABLE or time.monotonic() - answered_at > RESTART_SECONDS:
                    raise
    return version


def _prospects(version: BotVersion, game: str, name: str) -> str:
    if version.status == "draft":
        challenge = f"showring challenge {name}@{version.number} RIVAL --game {game}"
        return f"and is a draft. Next:\n  {challenge}\n  showring promote --game {game} --name {name}"
    if version.status == "late":
        return "but arrived after the deadline. It is kept, and plays only if the staff accept it."
    where = f" It plays on the ladder {version.ladder}" if version.ladder and version.status == "active" else ""
    return f"and is {version.status}.{where}{', and is the version that counts' * version.counts}{'.' * bool(where)}"


def _version_json(version: BotVersion) -> dict[str, Any]:
    facts = {
        fact: getattr(version, fact)
        for fact in ("status", "label", "hosted", "created_at", "size_bytes", "ladder", "counts")
    }
    if version.HasField("rating"):
        facts |= {"rating": version.rating, "interval": version.interval}
    return {
        "version": version.number,
        "rating": None,
        "interval": None,
        "matches": version.matches,
        **facts,
        "reason": version.reason or None,
    }


def _print_versions(found: BotVersions, as_json: bool) -> None:
    if as_json:
        listed = [_version_json(version) for version in found.versions]
        print_json({"bot": found.bot, "paused": found.paused_reason or None, "versions": listed})
        return
    rows = [
        (
            version.number,
            version.label,
            in_mib(version.size_bytes) if version.size_bytes else "",
            f"{version.rating:.0f} ± {version.interval:.0f}" if version.HasField("rating") else "",
            "hosted" if version.hosted else "dials in",
            time.strftime("%Y-%m-%d %H:%M", time.localtime(version.created_at)),
            version.status + ", counts" * version.counts + (f": {version.reason}" if version.reason else ""),
        )
        for version in found.versions
    ]
    out.print(table((">version", "label", ">size", ">rating", "runs", "made", "status"), rows, found.bot))
    _print_pause(found.paused_reason)


def _print_entries(entries: Sequence[LogEntry]) -> None:
    if not entries:
        print("No output and no faults.")
    for (version, match_id), together in groupby(entries, lambda entry: (entry.version, entry.match_id)):
        print(f"Version {version}, {f'match {match_id}' if match_id else 'outside any match'}")
        print("\n".join(line for entry in together for line in _lines(entry)))


def _print_pause(reason: str) -> None:
    if reason:
        print(f"Paused: {reason}")


def _lines(entry: LogEntry) -> list[str]:
    """A bot may print anything, and none of it may act on the terminal."""
    mark = "!" if entry.fault else "|"
    return [f"  {mark} {printable(line, len(line))}" for line in entry.text.expandtabs().splitlines()]
