"""The command that saves a ladder's matches."""

from __future__ import annotations

import math
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from showring import exports
from showring.cli.online import LadderArgument, Season
from showring.cli.options import Authority, Json, Server, Token
from showring.cli.output import report
from showring.errors import ShowringError

if TYPE_CHECKING:
    from showring.client.calls import Calls


def export(
    ladder: LadderArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Such as plant.jsonl.gz. If it exists, it is added to.")],
    bots: Annotated[
        list[str] | None, typer.Option("--bot", metavar="OWNER/NAME[@N]", help="Only its matches. May be repeated.")
    ] = None,
    min_rating: Annotated[float | None, typer.Option(help="Only matches with a player rated this or more.")] = None,
    season: Season = 0,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Save a ladder's finished matches as gzipped JSON Lines. Run it again to resume, or to add newer ones."""
    from showring.client.calls import Calls
    from showring.v1.ladders_pb2 import ExportMatchesRequest

    if min_rating is not None and not math.isfinite(min_rating):
        raise ShowringError("--min-rating takes a number, such as 1600")
    request = ExportMatchesRequest(ladder=ladder, season=season, bots=bots or (), min_rating=min_rating)
    size, last = exports.whole_part(file) if file.exists() else (0, None)
    with Calls.to(server, token, tls_ca) as calls:
        if last:
            _require_same_ladder(calls, file, last, ladder, season)
            request.season, request.after = last.season, last.order
        page, added = calls.ladders.ExportMatches(request), 0  # before the file is touched, in case it is refused
        with file.open("ab") as saved:
            saved.truncate(size)
            while True:
                saved.write(page.lines_gzip)
                added += page.matches
                if not page.more:
                    break
                request.season, request.after = page.season, page.last
                page = calls.ladders.ExportMatches(request)
    summary = {"file": str(file), "season": page.season, "matches": added, "resumed": last is not None}
    report(as_json, summary, f"Added {added:,} of season {page.season}'s matches to {file}.")


def _require_same_ladder(calls: Calls, file: Path, last: exports.ExportedMatch, ladder: str, season: int) -> None:
    from showring.v1.ladders_pb2 import ListMatchesRequest

    if last.ladder != ladder.strip().lower() or season not in (0, last.season):
        raise ShowringError(f"{file} holds season {last.season} of {last.ladder}; name another file")
    asked = ListMatchesRequest(ladder=ladder, season=last.season, page_size=1, before_id=(last.id or 0) + 1)
    seed_hashes = [match.seed_hash for match in calls.ladders.ListMatches(asked).matches]
    if seed_hashes != [sha256(str(last.seed).encode()).hexdigest()]:
        raise ShowringError(f"{file} came from another server; name another file")
