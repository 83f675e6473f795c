"""The command that rates results from anywhere."""

import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from showring.cli.options import Json
from showring.cli.output import err, out, print_json, table
from showring.errors import printable


def rate(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV with the columns match, player and rank.")],
    no_prior: Annotated[bool, typer.Option("--no-prior", help="Give the plain maximum-likelihood fit.")] = False,
    as_json: Json = False,
) -> None:
    """Rate the players in a file of results."""
    from ladder.rating.fit import fit
    from ladder.rating.results_file import read_results

    fitted = fit(read_results(file), prior=not no_prior)
    for first, second in _lookalikes(fitted.ratings):
        err.print(f'"{printable(first)}" and "{printable(second)}" are rated apart. If they are one, spell them alike.')
    several = len(fitted.groups) > 1
    if several:
        err.print(f"These players form {len(fitted.groups)} groups that never met. Compare ratings only within one.")
    groups = [[(player, fitted.ratings[player]) for player in group] for group in fitted.groups]
    if as_json:
        print_json(
            [
                {
                    "player": player,
                    "rating": round(rated.rating, 2),
                    "interval": round(rated.interval, 2),
                    "matches": rated.matches,
                    "group": number,
                }
                for number, group in enumerate(groups, 1)
                for player, rated in group
            ]
        )
        return
    for number, group in enumerate(groups, 1):
        rows = [
            (place, printable(player), f"{rated.rating:.0f}", f"± {rated.interval:.0f}", rated.matches)
            for place, (player, rated) in enumerate(group, 1)
        ]
        headers = (">rank", "player", ">rating", ">95%", ">matches")
        out.print(table(headers, rows, f"Group {number}" if several else None))


def _lookalikes(players: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Names that differ only in case, in the width of their letters, or by a full stop at the end."""
    seen: dict[str, str] = {}
    for player in sorted(players):
        first = seen.setdefault(unicodedata.normalize("NFKC", player).casefold().rstrip("."), player)
        if first != player:
            yield first, player
