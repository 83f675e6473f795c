"""Tables with a row for each game between two, such as `white,black,result`."""

import re
from functools import lru_cache

from ladder.rating.results.tables import Table
from ladder.rating.results.tally import UNFINISHED, UNPLAYED, BadEntry, Tally, required
from showring.errors import printable
from showring.files import BadFile

_SIDES = (("white", "black"), ("player1", "player2"), ("playera", "playerb"), ("home", "away"), ("first", "second"))
_UNSEATED = ("winner", "loser")
LAYOUTS = (
    *((*sides, column) for sides in _SIDES for column in ("result", "winner", "score")),
    *((*sides, f"{sides[0]}score", f"{sides[1]}score") for sides in _SIDES),
    ("player1", "player2", "score1", "score2"),
    _UNSEATED,
)

_WON, _LOST, _DRAWN = (1, 2), (2, 1), (1, 1)
_FIRSTS_POINTS = {1.0: _WON, 0.0: _LOST, 0.5: _DRAWN}
_WORDS: dict[str, tuple[int, int] | str] = {
    **dict.fromkeys(("draw", "drawn", "tie", "=", "=-="), _DRAWN),
    **dict.fromkeys(("", "*", "?", "-"), UNFINISHED),
    **dict.fromkeys(("+--", "--+", "---", "+/-", "-/+", "-/-", "1f-0f", "0f-1f", "0f-0f", "bye"), UNPLAYED),
}
_NUMBER = r"(\d{1,9}(?:\.\d{1,2})?)"
_SCORES = re.compile(f"{_NUMBER}(?:-{_NUMBER})?")
_DASHES = re.compile("[:\u2010-\u2015\u2212]")


def read(table: Table, tally: Tally, by_seat: bool) -> None:
    sides = table.layout[:2]
    if by_seat and sides == _UNSEATED:
        raise BadFile(f"{table.path} doesn't say who moved first; for that it needs white, black and result")

    def take(first: str, second: str, *cells: str) -> None:
        if not cells:
            verdict: tuple[int, int] | str = _WON
        elif len(cells) == 2:
            verdict = ranks_of("-".join(cells), sides)
        elif cells[0] in (first, second) and cells[0] and (table.layout[2] == "winner" or not cells[0].isdigit()):
            verdict = _WON if cells[0] == first else _LOST
        else:
            verdict = ranks_of(cells[0], sides)
        if isinstance(verdict, str):
            tally.left_out[verdict] += 1
        else:
            tally.add_game(required(first, "first player"), required(second, "second player"), verdict)

    table.read(table.layout, take)


@lru_cache(maxsize=1024)
def ranks_of(result: str, sides: tuple[str, ...] = _SIDES[0]) -> tuple[int, int] | str:
    """The two players' ranks, or the reason why the game is left out."""
    text = _DASHES.sub("-", "".join(result.lower().split()).removeprefix("'"))
    text = text.replace("1/2", "0.5").replace("\N{VULGAR FRACTION ONE HALF}", "0.5").replace(",", ".")
    if text in sides:
        return _WON if text == sides[0] else _LOST
    if text in _WORDS:
        return _WORDS[text]
    if text == "0-0" and sides == _SIDES[0]:  # in chess, neither turned up
        return UNPLAYED
    if (found := _SCORES.fullmatch(text)) and found[2]:
        own, other = map(float, found.groups())
        return _DRAWN if own == other else _WON if own > other else _LOST
    if found and float(found[1]) in _FIRSTS_POINTS:
        return _FIRSTS_POINTS[float(found[1])]
    raise BadEntry(f'the result "{printable(result)}" is not 1-0, 0-1, 1/2-1/2, * or the name of the winner')
