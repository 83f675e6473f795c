"""The command that rates a pool of bots on this machine."""

import secrets
from collections import Counter
from contextlib import closing
from importlib.util import find_spec
from typing import Annotated

import typer

from showring.cli.options import BankSeconds, GameArgument, Jobs, Json, MoveSeconds, Options, Seats, load_game
from showring.cli.output import INTERRUPTED, err, out, print_json, progress, table
from showring.errors import ShowringError
from showring.match import Clock

MATCHES_A_BOT = 50


def league(
    game: GameArgument,
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help="As for `play`. With parameters: bot.py,k=3.")],
    matches: Annotated[
        int | None, typer.Option(min=1, help="In all.", show_default=f"{MATCHES_A_BOT} times the bots")
    ] = None,
    jobs: Jobs = None,
    seats: Seats = None,
    options: Options = None,
    seed: Annotated[int | None, typer.Option(help="Repeats a league.", show_default="a new one")] = None,
    move_seconds: MoveSeconds = 1,
    bank_seconds: BankSeconds = 10,
    as_json: Json = False,
) -> None:
    """Play a pool of bots against each other, and rate them."""
    from showring.local.league import League, Played
    from showring.local.lineup import name_of
    from showring.rating.fit import fit

    if not find_spec("scipy"):
        raise ShowringError("rating a league needs SciPy; run `pip install scipy`")
    first_seed, wanted = secrets.randbelow(10**9) if seed is None else seed, matches or MATCHES_A_BOT * len(bots)
    contest = League(
        load_game(game, seats, options), tuple(bots), Clock.of_seconds(move_seconds, bank_seconds), first_seed
    )
    played: list[Played] = []
    try:
        with progress("Playing the first deal") as update, closing(contest.run(wanted, jobs)) as deals:
            for deal in deals:
                played += deal
                update(f"{len(played):,} of {wanted:,} matches")
    except KeyboardInterrupt:
        if not played:
            raise
    fitted, forfeits = fit(each.result for each in played), Counter(bot for each in played for bot in each.forfeiters)
    rows = [
        {"player": name_of(bot), "rating": round(rated.rating, 2), "interval": round(rated.interval, 2)}
        | {"matches": rated.matches, "group": number, "forfeits": forfeits[bot]}
        for number, group in enumerate(fitted.groups, 1)
        for bot, rated in ((bot, fitted.ratings[bot]) for bot in group)
    ]
    if len(fitted.groups) > 1 or len(rows) < len(bots):
        err.print("Too few matches were played to compare all these bots; raise --matches.")
    if as_json:
        print_json(rows)
    else:
        lines = [
            (r["player"], f"{r['rating']:.0f}", f"± {r['interval']:.0f}", r["matches"], r["forfeits"]) for r in rows
        ]
        headers = "bot", ">rating", ">95%", ">matches", ">forfeited"
        out.print(table(headers, lines, f"{len(played):,} matches from seed {first_seed}"))
    if len(played) < wanted:
        raise typer.Exit(INTERRUPTED)
