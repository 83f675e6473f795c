"""The command that rates results from anywhere."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from showring.cli.options import Json
from showring.cli.output import err, out, print_json, table
from showring.errors import ShowringError, printable
from showring.rating.scale import Advantage


def rate(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="PGN, or a table: match,player,rank or white,black,result.")
    ],
    no_prior: Annotated[bool, typer.Option("--no-prior", help="Give the plain maximum-likelihood fit.")] = False,
    anchor: Annotated[
        list[str] | None, typer.Option(metavar="NAME=RATING", help="Hold a player at a rating. May be repeated.")
    ] = None,
    seat_advantage: Annotated[
        bool, typer.Option("--seat-advantage", help="Fit what each seat is worth, such as the first move.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Rate the players in a file of results."""
    from ladder.rating.results import read_results
    from showring.rating.fit import fit

    anchors = _anchors(anchor or ())
    found = read_results(file, by_seat=seat_advantage)
    fitted = fit(found.results, prior=not no_prior, anchors=anchors, seat_advantage=seat_advantage)
    if found.left_out:
        err.print(f"Rated {len(found.results):,} of the file's matches. Left out: {found.omissions()}.")
    for first, second in _lookalikes(fitted.ratings):
        err.print(f'"{printable(first)}" and "{printable(second)}" are rated apart. If they are one, spell them alike.')
    several = len(fitted.groups) > 1
    if several:
        err.print(f"These players form {len(fitted.groups)} groups that never met. Compare ratings only within one.")
    groups = [[(player, fitted.ratings[player]) for player in group] for group in fitted.groups]
    if as_json:
        seats = {
            str(size): [{"points": round(seat.points, 2), "interval": round(seat.interval, 2)} for seat in advantages]
            for size, advantages in fitted.seat_advantages.items()
        }
        print_json(
            [
                {
                    "player": player,
                    "rating": round(rated.rating, 2),
                    "interval": round(rated.interval, 2),
                    "matches": rated.matches,
                    "group": number,
                }
                | ({"seat_advantages": seats} if seat_advantage else {})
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
    for advantages in fitted.seat_advantages.values():
        print(_in_words(advantages))


def _anchors(given: Iterable[str]) -> dict[str, float]:
    anchors: dict[str, float] = {}
    for text in given:
        name, _, number = unicodedata.normalize("NFC", text).rpartition("=")
        if not (name.strip() and re.fullmatch(r"-?\d+(\.\d+)?", number.strip())):
            raise ShowringError(f'--anchor takes NAME=RATING, such as Birch=2000, not "{printable(text)}"')
        if anchors.setdefault(name.strip(), float(number)) != float(number):
            raise ShowringError(f'"{printable(name)}" is anchored at two ratings')
    return anchors


def _in_words(advantages: Sequence[Advantage]) -> str:
    if len(advantages) == 2:
        first = advantages[0]
        return f"The first seat is worth {2 * first.points:+.0f} ± {2 * first.interval:.0f} against the second."
    each = ", ".join(f"{seat.points:+.0f} ± {seat.interval:.0f}" for seat in advantages)
    return f"At {len(advantages)} seats, from the first, they are worth {each}."


def _lookalikes(players: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Names that differ only in case, in the width of their letters, or by a full stop at the end."""
    seen: dict[str, str] = {}
    for player in sorted(players):
        first = seen.setdefault(unicodedata.normalize("NFKC", player).casefold().rstrip("."), player)
        if first != player:
            yield first, player
