"""A drawing made of panels, which stand side by side on a wide screen and one under another on a narrow one.

One SVG image holds both arrangements: an attribute that differs is followed by `data-narrow`, with its other value.
No text is drawn too small to read in either.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from textwrap import wrap

from showring.games.svg import FAINT, INK, LINE, PAPER, WHITE, Canvas, document, element

#: A panel's width, its smallest text, and the distance between lines of that.
PANEL, SMALL, LEADING = 300, 13, 17
#: The characters of small text that fit across a panel, in a broad typeface.
LINE_LENGTH = 38

_GAP, _COLUMNS, _TALLEST_BOARD = 12, 3, 560
_WIDE, _NARROW = _COLUMNS * (PANEL + _GAP) + _GAP, PANEL + 2 * _GAP
_WIDE_HEADING, _NARROW_HEADING = 44, 62
#: A board takes the narrow arrangement's margins too. Text of this size there is 10 px on a phone of 390.
_NARROW_BOARD, _NARROW_SMALL = _NARROW - 8, 8.4

_WITH_A_NARROW_VALUE = re.compile(r'="[^"]*" data-narrow=')
_OF_THE_TURN = re.compile(r'<circle class="to-move"[^>]*>')
_HEADING = re.compile(r'<g class="heading">.*?</g>')


@dataclass(frozen=True, slots=True)
class _Part:
    canvas: Canvas
    columns: int
    wide_scale: float
    narrow_scale: float


class Layout:
    """Parts are placed in the order in which they are asked for. Keep their heights the same throughout a match."""

    def __init__(self, title: str, heading: str) -> None:
        self._title, self._heading = title, heading
        self._parts: list[_Part] = []

    def board(self, width: float, height: float, columns: int = 2) -> Canvas:
        """A canvas of any size, which is scaled to fit."""
        wide, narrow = min(_span(columns) / width, _TALLEST_BOARD / height), _NARROW_BOARD / width
        canvas = Canvas(width, height, smallest=max(SMALL / wide, _NARROW_SMALL / narrow))
        self._parts.append(_Part(canvas, columns, wide, narrow))
        return canvas

    def panel(self, height: float, fill: str | None = WHITE) -> Canvas:
        """A card that is `PANEL` wide."""
        canvas = Canvas(PANEL, height, smallest=SMALL)
        if fill:
            canvas.rect(0, 0, PANEL, height, fill, rx=8, stroke=LINE)
        self._parts.append(_Part(canvas, 1, 1, 1))
        return canvas

    def note(self, *paragraphs: str, rows: int = 0, fill: str = FAINT) -> None:
        """Words, with room for at least so many rows of them."""
        lines = wrapped(paragraphs)
        write(self.panel(LEADING * max(rows, len(lines)), None), 4, LEADING / 2, lines, fill)

    def log(self, entries: Sequence[str], rows: int = 7) -> None:
        """The latest entries that fit, with the last in stronger ink."""
        canvas, latest = self.panel(LEADING * rows, None), wrapped(entries[-1:])[:rows]
        earlier: list[str] = []
        for entry in reversed(entries[:-1]):
            if len(lines := wrapped([entry]) + earlier) + len(latest) > rows:
                break
            earlier = lines
        write(canvas, 4, LEADING / 2, earlier, FAINT)
        write(canvas, 4, LEADING * (len(earlier) + 0.5), latest)

    def __str__(self) -> str:
        bottoms, narrow_top, groups = [float(_WIDE_HEADING)] * _COLUMNS, float(_NARROW_HEADING), []
        for part in self._parts:
            canvas, span = part.canvas, part.columns
            top, column = min((max(bottoms[first : first + span]), first) for first in range(_COLUMNS - span + 1))
            left = _GAP + column * (PANEL + _GAP) + (_span(span) - canvas.width * part.wide_scale) / 2
            wide = _placed(left, top, part.wide_scale)
            narrow = _placed((_NARROW - canvas.width * part.narrow_scale) / 2, narrow_top, part.narrow_scale)
            groups.append(f'<g transform="{wide}" data-narrow="{narrow}">{canvas.shapes}</g>')
            bottoms[column : column + span] = [top + canvas.height * part.wide_scale + _GAP] * span
            narrow_top += canvas.height * part.narrow_scale + _GAP
        paper = element("rect", "", width="100%", height="100%", fill=PAPER, rx=10)
        return document(
            self._title,
            "".join([paper, _heading(self._heading), *groups]),
            viewBox=f"0 0 {_WIDE} {max(bottoms):.0f}",
            data_narrow=f"0 0 {_NARROW} {narrow_top:.0f}",
        )


def wrapped(paragraphs: Iterable[str]) -> list[str]:
    return [line for each in paragraphs for line in wrap(each, LINE_LENGTH, break_on_hyphens=False)]


def write(canvas: Canvas, x: float, y: float, lines: Iterable[str], fill: str = INK) -> None:
    for number, line in enumerate(lines):
        canvas.text(x, y + LEADING * number, line, SMALL, fill)


def narrowed(drawing: str) -> str:
    """The narrow arrangement. A drawing that has only one is left as it is. viewer.js does the same."""
    return _WITH_A_NARROW_VALUE.sub("=", drawing)


def stopped(drawing: str, heading: str) -> str:
    """For a match that ended where the rules would have gone on: a new heading, and nobody to move."""
    return _HEADING.sub(lambda _: _heading(heading), _OF_THE_TURN.sub("", drawing), count=1)


def _heading(words: str) -> str:
    canvas, lines = Canvas(_WIDE, _NARROW_HEADING), wrap(words, 34)
    canvas.text(_GAP + 4, _WIDE_HEADING / 2, words, 17, font_weight="bold", display="inline", data_narrow="none")
    for number, line in enumerate(lines):
        y = _NARROW_HEADING / 2 + LEADING * (number - (len(lines) - 1) / 2)
        canvas.text(_GAP, y, line, 14, font_weight="bold", display="none", data_narrow="inline")
    return f'<g class="heading">{canvas.shapes}</g>'


def _span(columns: int) -> float:
    return columns * (PANEL + _GAP) - _GAP


def _placed(left: float, top: float, scale: float) -> str:
    return f"translate({left:.1f} {top:.1f}) scale({scale:.4g})"
