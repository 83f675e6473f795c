"""Commands for playing on a server, and for reading its ladders."""

from __future__ import annotations

import json
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import RenderableType

from showring.cli.options import Authority, Csv, GameOption, Json, NameOption, Server, Token
from showring.cli.output import err, out, print_json, report, table
from showring.errors import ShowringError, printable
from showring.files import to_csv

if TYPE_CHECKING:
    from showring.v1.ladders_pb2 import Match, Standing

LadderArgument = Annotated[str, typer.Argument(metavar="LADDER", help="A game's slug, or another ladder's name.")]
Season = Annotated[
    int, typer.Option(min=0, max=1 << 30, help="A closed season's number.", show_default="the current one")
]
STANDING_KEYS = ("rank", "bot", "elo", "rating", "interval", "matches", "provisional", "version")
DEFAULT_MATCHES = 20


def connect(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="path.py[:Class], module:Class, a folder or a house bot.")],
    game: GameOption,
    name: NameOption,
    concurrency: Annotated[int, typer.Option(min=1, max=1 << 30, help="Matches to play at once.")] = 1,
    label: Annotated[str | None, typer.Option(help="Names this version.", show_default="a hash of its source")] = None,
    ladder: Annotated[str, typer.Option(help="The ladder to join.", show_default="the game's own")] = "",
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
) -> None:
    """Play rated matches from this machine until Ctrl-C, and then finish those under way."""
    import asyncio
    import logging

    from showring.bots.loading import load_bot, manifest_of, source_label
    from showring.client.endpoint import Endpoint
    from showring.client.stream import BotStream
    from showring.games.catalogue import game_class
    from showring.local.building import folder_label
    from showring.local.dialling_in import dial_in
    from showring.local.lineup import build_bot
    from showring.local.processes import Launcher
    from showring.v1.play_pb2 import Hello

    game_class(game)
    build_bot(bot)
    endpoint = Endpoint.find(server, token, tls_ca)
    hello = Hello(game=game, name=name, concurrency=concurrency, ladder=ladder)
    client_log = logging.getLogger("showring.client")
    client_log.addHandler(logging.StreamHandler())
    client_log.setLevel(logging.INFO)
    client_log.propagate = False
    # asyncio.run cancels at the first Ctrl-C, and interrupts at the second.
    if command := manifest_of(bot).run:
        hello.version = label or folder_label(Path(bot))
        with closing(Launcher(Path(bot), command)) as launcher:
            asyncio.run(dial_in(launcher, endpoint, hello))
        return
    bot_class = load_bot(bot)
    hello.version = label or source_label(bot_class)

    async def play() -> None:
        await BotStream(endpoint, hello, bot_class).run_then_leave()

    asyncio.run(play())


def standings(
    ladder: LadderArgument,
    watch: Annotated[bool, typer.Option("--watch", help="Keep the table up to date until Ctrl-C.")] = False,
    season: Season = 0,
    as_csv: Csv = False,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Show a ladder, best first."""
    from rich.live import Live

    from showring.client.calls import Calls
    from showring.v1.ladders_pb2 import GetStandingsRequest

    if watch + as_csv + as_json > 1:
        raise ShowringError("choose one of --watch, --csv and --json")
    with Calls.to(server, token, tls_ca) as calls:
        rows = calls.standings(ladder, season)
        about = calls.ladders.GetStandings(GetStandingsRequest(ladder=ladder, season=season, page_size=1)).ladder
        if about.unavailable:
            err.print(f"{about.name} is unavailable, since {about.unavailable}")
        if as_json:
            print_json([facts | _remarks_json(row) for facts, row in zip(standings_json(rows), rows, strict=True)])
        elif as_csv:
            print(to_csv(STANDING_KEYS, [list(row.values()) for row in standings_json(rows)]), end="")
        elif not watch:
            out.print(standings_table(ladder, rows))
        else:
            with Live(standings_table(ladder, rows), console=out) as live:
                while True:
                    if not out.is_terminal:
                        out.print(live.renderable)
                    time.sleep(1)
                    live.update(standings_table(ladder, calls.standings(ladder, season)))


def matches(
    ladder: LadderArgument,
    limit: Annotated[int | None, typer.Option(min=1, show_default=f"{DEFAULT_MATCHES}; with --csv, all")] = None,
    season: Season = 0,
    bot: Annotated[str, typer.Option(metavar="OWNER/NAME", help="Only this bot's.", show_default=False)] = "",
    version: Annotated[int | None, typer.Option(min=1, help="With --bot: only this version's.")] = None,
    rival: Annotated[
        str, typer.Option(metavar="OWNER/NAME", help="With --bot: only against this one.", show_default=False)
    ] = "",
    result: Annotated[str, typer.Option(help="With --bot: won, lost, drawn or forfeited.", show_default=False)] = "",
    as_csv: Annotated[bool, typer.Option("--csv", help="Print match,player,rank rows for `showring rate`.")] = False,
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """List a ladder's matches, newest first."""
    from showring.client.calls import Calls

    if (version or rival or result) and not bot:
        raise ShowringError("--version, --rival and --result need --bot OWNER/NAME")
    named = f"{bot}@{version}" if version else bot
    with Calls.to(server, token, tls_ca) as calls:
        found = calls.matches(ladder, limit or (None if as_csv else DEFAULT_MATCHES), season, named, rival, result)
    if as_json:
        print_json([match_json(match) for match in found])
    elif as_csv:
        rows = [(m.id, *seat) for m in found if m.rated for seat in zip(m.players, m.outcome.ranks, strict=False)]
        print(to_csv(("match", "player", "rank"), rows), end="")
    else:
        out.print(matches_table(found) if found else f"No {'such ' * bool(bot)}matches on {ladder} yet.")


def watch(
    match_id: Annotated[int, typer.Argument(metavar="ID", min=1, max=1 << 62)],
    server: Server = None,
    token: Token = None,
    tls_ca: Authority = None,
    as_json: Json = False,
) -> None:
    """Follow a match as the public sees it. With --json, wait for its end and print the result."""
    from showring.client.calls import Calls
    from showring.protocol.messages import game_of
    from showring.v1.ladders_pb2 import MatchRequest

    request = MatchRequest(match_id=match_id)
    with Calls.to(server, token, tls_ca) as calls:
        game = game_of(calls.ladders.GetMatch(request).setup)
        for frame in calls.ladders.WatchMatch(request):
            if not as_json:
                for item in frame.seen:
                    print(f"seat {item.seat}: " * item.HasField("seat") + printable(item.text, len(item.text)))
                print(f"After {frame.moves} moves\n{game.text(json.loads(frame.view_json))}\n", flush=True)
        match = calls.ladders.GetMatch(request)
    report(as_json, match_json(match), f"{_result(match)} ({match.outcome.reason or match.void_reason})")


def standings_json(rows: Sequence[Standing]) -> list[dict[str, Any]]:
    return [{key: getattr(row, key) for key in STANDING_KEYS} for row in rows]


def standings_table(ladder: str, rows: Sequence[Standing]) -> RenderableType:
    if not rows:
        return f"No rated matches on {ladder} yet."
    lines = [
        (
            row.rank or "-",
            row.bot,
            f"{row.rating:.0f}",
            f"{row.interval:.0f}",
            f"{row.elo:.0f}",
            row.matches,
            _remark(row),
        )
        for row in rows
    ]
    return table((">#", "bot", ">rating", ">+/-", ">Elo", ">matches", ""), lines, ladder)


def _remark(row: Standing) -> str:
    if row.baseline:
        return "baseline"
    if row.retired or row.provisional:
        return "retired" if row.retired else "provisional"
    steps = {"passed": row.passed[-1] if row.passed else "", "next": row.next_to_beat}
    return ", ".join(f"{word} {bot.removeprefix('house/')}" for word, bot in steps.items() if bot)


def _remarks_json(row: Standing) -> dict[str, Any]:
    return {
        "baseline": row.baseline,
        "retired": row.retired,
        "passed": list(row.passed),
        "next_to_beat": row.next_to_beat or None,
    }


def matches_table(found: Sequence[Match]) -> RenderableType:
    lines = [(match.id, match.status, _result(match), match.outcome.reason or match.void_reason) for match in found]
    return table((">id", "status", "players", "ending"), lines)


def match_json(match: Match) -> dict[str, Any]:
    finished = match.HasField("outcome")
    return {
        "id": match.id,
        "status": match.status,
        "players": list(match.players),
        "versions": list(match.versions),
        "ranks": list(match.outcome.ranks) if finished else None,
        "scores": list(match.outcome.scores) if finished else None,
        "reason": match.outcome.reason or match.void_reason or None,
    }


def _result(match: Match) -> str:
    if not match.HasField("outcome"):
        return ", ".join(match.players)
    seats = sorted(zip(match.outcome.ranks, match.players, range(len(match.players)), strict=True))
    return ", ".join(f"{rank}. {name} (seat {seat})" for rank, name, seat in seats)
