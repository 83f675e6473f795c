"""Boards for the best-known games. The others are drawn as OpenSpiel prints them."""

import math
from collections.abc import Sequence
from string import ascii_lowercase

from showring.games.layout import Layout
from showring.games.openspiel.rules import OpenSpielView
from showring.games.svg import FAINT, GOLD, INK, LINE, PAPER, WHITE, seat_colour, whose_turn

WIDTH, MARGIN, TOP = 380, 26, 4
WOOD, DARK_WOOD, BAIZE = "#ecd6a4", "#b58863", "#3f8a55"
_NARROWEST_TEXT = 36  # characters; a few would be drawn huge
STONES = (("black", INK), ("white", WHITE))
#: The solid glyphs, so that one fill makes either side's. The selector keeps a phone from showing an emoji.
PIECES = {letter: f"{glyph}\N{VARIATION SELECTOR-15}" for letter, glyph in zip("kqrbnp", "♚♛♜♝♞♟", strict=True)}


class _Board:
    """Squares, beside a key to the two sides. Rows count from the top."""

    def __init__(
        self, title: str, view: OpenSpielView, columns: float, rows: float, sides: Sequence[tuple[str, str]]
    ) -> None:
        self.size = (WIDTH - 2 * MARGIN) / columns
        self._layout = Layout(title, whose_turn(view["to_move"]))
        self.canvas = self._layout.board(WIDTH, TOP + rows * self.size + MARGIN)
        key = self._layout.panel(76)
        for seat, (words, fill) in enumerate(sides):
            y = 22 + 32 * seat
            key.seat_badge(24, y, seat, to_move=seat in view["to_move"])
            key.circle(52, y, 9, fill, stroke=FAINT)
            key.text(70, y, words, 15)

    def __str__(self) -> str:
        return str(self._layout)

    def centre(self, column: float, row: float) -> tuple[float, float]:
        return MARGIN + (column + 0.5) * self.size, TOP + (row + 0.5) * self.size

    def square(self, column: int, row: int, fill: str, stroke: str = "none") -> None:
        self.canvas.rect(MARGIN + column * self.size, TOP + row * self.size, self.size, self.size, fill, stroke=stroke)

    def stone(self, column: float, row: float, fill: str, *, last: bool = False, share: float = 0.42) -> None:
        self.canvas.circle(*self.centre(column, row), self.size * share, fill, stroke=INK)
        if last:
            self.canvas.circle(*self.centre(column, row), self.size * 0.13, GOLD, stroke=INK)

    def legends(self, columns: Sequence[object], rows: Sequence[object]) -> None:
        for column, name in enumerate(columns):
            self.canvas.label(self.centre(column, 0)[0], self.canvas.height - MARGIN / 2, name, 12, FAINT)
        for row, name in enumerate(rows):
            self.canvas.label(MARGIN / 2, self.centre(0, row)[1], name, 12, FAINT)


def _last(view: OpenSpielView) -> int | None:
    return view["history"][-1] if view["history"] else None


def connect_four(title: str, view: OpenSpielView) -> str:
    rows, discs = view["board"], {"x": "#d2402a", "o": "#f5d33f", ".": PAPER}
    board = _Board(title, view, len(rows[0]), len(rows), [("red", discs["x"]), ("yellow", discs["o"])])
    board.canvas.rect(MARGIN, TOP, WIDTH - 2 * MARGIN, len(rows) * board.size, "#27539b", rx=8)
    for row, marks in enumerate(rows):
        for column, mark in enumerate(marks):
            is_top = mark != "." and (row == 0 or rows[row - 1][column] == ".")
            board.stone(column, row, discs[mark], last=is_top and column == _last(view))
    board.legends(range(len(rows[0])), ())
    return str(board)


def othello(title: str, view: OpenSpielView) -> str:
    rows = [line.split()[1:-1] for line in view["board"][1:-1]]
    discs = dict(zip("xo", STONES, strict=True))
    sides = [(f"{name}: {sum(row.count(mark) for row in rows)}", fill) for mark, (name, fill) in discs.items()]
    board = _Board(title, view, 8, 8, sides)
    for row, marks in enumerate(rows):
        for column, mark in enumerate(marks):
            board.square(column, row, BAIZE, INK)
            if mark in discs:
                board.stone(column, row, discs[mark][1], last=8 * row + column == _last(view))
    board.legends("abcdefgh", range(1, 9))
    return str(board)


def go(title: str, view: OpenSpielView) -> str:
    rows = [line.split()[1] for line in view["board"][:-1]]
    size = len(rows)
    board = _Board(title, view, size, size, STONES)
    board.canvas.rect(MARGIN, TOP, size * board.size, size * board.size, WOOD)
    for line in range(size):
        board.canvas.line(*board.centre(line, 0), *board.centre(line, size - 1), FAINT)
        board.canvas.line(*board.centre(0, line), *board.centre(size - 1, line), FAINT)
    for row, marks in enumerate(rows):
        for column, mark in enumerate(marks):
            if mark in "XO":
                is_last = (size - 1 - row) * size + column == _last(view)
                board.stone(column, row, INK if mark == "X" else WHITE, last=is_last, share=0.47)
    board.legends(view["board"][-1].strip().lower(), range(size, 0, -1))
    return str(board)


def hex_board(title: str, view: OpenSpielView) -> str:
    rows = [line.split() for line in view["board"]]
    size, rise = len(rows), math.sqrt(3) / 2
    sides = [("top to bottom", seat_colour(0)), ("left to right", seat_colour(1))]
    board = _Board(title, view, 1.5 * size, (size + 1) * rise + 0.3, sides)

    def place(column: float, row: float) -> tuple[float, float]:
        return column + row / 2 + 0.25, (row + 0.5) * rise

    near, far = -0.75, size - 0.25
    middle = board.centre(*place((size - 1) / 2, (size - 1) / 2))
    corners = [board.centre(*place(*corner)) for corner in ((near, near), (far, near), (far, far), (near, far))]
    for side in range(4):
        board.canvas.polygon([middle, corners[side], corners[(side + 1) % 4]], seat_colour(side % 2))
    reach = board.size / math.sqrt(3)
    for row, marks in enumerate(rows):
        for column, mark in enumerate(marks):
            x, y = board.centre(*place(column, row))
            turns = (math.pi * corner / 3 for corner in range(6))
            board.canvas.polygon(
                [(x + reach * math.sin(t), y + reach * math.cos(t)) for t in turns], WHITE, stroke=LINE
            )
            if mark != ".":
                board.stone(*place(column, row), seat_colour(mark == "o"), last=size * row + column == _last(view))
        x, y = board.centre(*place(near, row))
        board.canvas.label(x - 11, y, row + 1, 12, FAINT)
        x, y = board.centre(*place(row, far))
        board.canvas.label(x, y + 10, ascii_lowercase[row], 12, FAINT)
    return str(board)


def chess(title: str, view: OpenSpielView) -> str:
    pocket = view["position"].partition("[")[2].partition("]")[0]
    held = ("".join(filter(str.isupper, pocket)), "".join(filter(str.islower, pocket)))
    sides = [(f"{name} {pieces}", fill) for (name, fill), pieces in zip(STONES[::-1], held, strict=True)]
    board = _Board(title, view, 8, 8, sides)
    for row, pieces in enumerate(view["board"]):
        for column, piece in enumerate(pieces):
            board.square(column, row, DARK_WOOD if (row + column) % 2 else WOOD)
            if glyph := PIECES.get(piece.lower()):
                fill = WHITE if piece.isupper() else INK
                board.canvas.label(
                    *board.centre(column, row), glyph, board.size * 0.9, fill, stroke=INK, stroke_width=1
                )
    board.legends("abcdefgh", range(8, 0, -1))
    return str(board)


def as_text(title: str, rows: Sequence[str], to_move: Sequence[int]) -> str:
    layout = Layout(title, whose_turn(to_move))
    widest = max(map(len, rows))
    room = max(widest, _NARROWEST_TEXT)
    canvas = layout.board(8.5 * room, 18 * len(rows), columns=3)
    for number, row in enumerate(rows):
        look: dict[str, str | float] = {"font_size": 14, "font_family": "monospace", "fill": INK}
        canvas.add("text", row.replace(" ", "\N{NO-BREAK SPACE}"), x=4.25 * (room - widest), y=14 + 18 * number, **look)
    return str(layout)


def hive_rows(position: str) -> list[str]:
    """The top piece of each stack. OpenSpiel prints only the moves, each as a piece and its place beside another."""
    steps = {"*-": (2, 0), "-*": (-2, 0), "*/": (1, -1), "/*": (-1, 1), "*\\": (1, 1), "\\*": (-1, -1), "*": (0, 0)}
    places: dict[str, tuple[int, int]] = {}  # in the order of their last moves, so the top of a stack comes last
    for piece, _, where in (move.partition(" ") for move in position.split(";")[3:] if move != "pass"):
        other = where.strip("-/\\")
        (x, y), (across, down) = (places[other], steps[where.replace(other, "*")]) if other else ((0, 0), (0, 0))
        places.pop(piece, None)
        places[piece] = x + across, y + down
    left = min((x for x, _ in places.values()), default=0)
    rows: dict[int, str] = {}
    for (x, y), piece in sorted({place: piece for piece, place in places.items()}.items()):
        rows[y] = rows.get(y, "").ljust(2 * (x - left)) + piece
    return [rows[y] for y in sorted(rows)] or ["The hive is empty."]
