"""Reads other tools' results: PGN, and tables with a row for each seat or for each game."""

import re
from pathlib import Path

from ladder.rating.results import game_rows, pgn, seat_rows
from ladder.rating.results.tables import Table
from ladder.rating.results.tally import Tally
from showring.files import BadFile, read_text

LARGEST_TABLE = 64_000_000
LARGEST_PGN = 256_000_000

_PGN_START = re.compile(r'\s*(?:[%;].*\s*)*+\[\w+\s+"')


def read_results(path: Path, *, by_seat: bool = False) -> Tally:
    """A file's matches, and a count of those left out. With `by_seat`, the file must show who sat where."""
    named_pgn = path.suffix.lower() == ".pgn"
    text, tally = read_text(path, LARGEST_PGN if named_pgn else LARGEST_TABLE), Tally()
    if named_pgn or _PGN_START.match(text):
        pgn.read(text, path, tally)
    else:
        table = Table(text, path, [seat_rows.COLUMNS, *game_rows.LAYOUTS])
        (seat_rows if table.layout == seat_rows.COLUMNS else game_rows).read(table, tally, by_seat)
    if not tally.results:
        raise BadFile(f"{path} has no results" + (f" to rate: {tally.omissions()}" if tally.left_out else ""))
    return tally
