"""What the games' SVG drawings are made with.

Drawings use presentation attributes alone, never `style`, so that they show under a strict content security policy.
Each has its own paper behind it, and so reads the same on a light page and a dark one.
"""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from string import ascii_lowercase

from showring.games.grids import Grid

PAPER, INK, FAINT, LINE, WHITE = "#faf5e6", "#2d2a24", "#6f6757", "#cdbf9c", "#ffffff"
SOIL, GRASS, WATER, GOLD = "#e6d5ae", "#cfe3b0", "#3d8fd1", "#e8b530"
#: White text reads on each. A seat's number goes beside its colour, which is never the only sign.
SEAT_COLOURS = (
    *("#b8432f", "#1f66a8", "#3b7a35", "#7a4a9e", "#a3640a", "#0f7c80"),
    *("#b03578", "#5a5f69", "#6b6f12", "#3f3f9e", "#7a4630"),
)

Attribute = str | float


class Canvas:
    """Shapes under construction. Keywords become attributes: `stroke_width=2` is `stroke-width="2"`.

    Text that is asked for at less than the `smallest` size is drawn at that size.
    """

    def __init__(self, width: float, height: float, smallest: float = 0) -> None:
        self.width, self.height, self.smallest = width, height, smallest
        self._parts: list[str] = []
        self._spots: list[str] = []

    @property
    def shapes(self) -> str:
        return "".join(self._parts + self._spots)

    def add(self, tag: str, text: str = "", **attributes: Attribute) -> None:
        self._parts.append(element(tag, text, **attributes))

    def rect(self, x: float, y: float, width: float, height: float, fill: str, **more: Attribute) -> None:
        self.add("rect", "", x=x, y=y, width=width, height=height, fill=fill, **more)

    def circle(self, x: float, y: float, radius: float, fill: str, **more: Attribute) -> None:
        self.add("circle", "", cx=x, cy=y, r=radius, fill=fill, **more)

    def polygon(self, points: Iterable[tuple[float, float]], fill: str, **more: Attribute) -> None:
        self.add("polygon", "", points=" ".join(f"{_written(x)},{_written(y)}" for x, y in points), fill=fill, **more)

    def line(self, x1: float, y1: float, x2: float, y2: float, stroke: str, **more: Attribute) -> None:
        self.add("line", "", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **more)

    def text(self, x: float, y: float, words: object, size: float = 14, fill: str = INK, **more: Attribute) -> None:
        """Words that start at x, with y at their middle."""
        size = max(size, self.smallest)
        self.add("text", str(words), x=x, y=y + size * 0.35, font_size=size, fill=fill, **more)

    def label(self, x: float, y: float, words: object, size: float = 14, fill: str = INK, **more: Attribute) -> None:
        """Words centred on a point."""
        self.text(x, y, words, size, fill, text_anchor="middle", **more)

    def spot(self, x: float, y: float, width: float, height: float, *phrases: str, rx: float = 6) -> None:
        """A place that a person may click, for the actions that have any of these phrases of one to three words."""
        shape = {"x": x, "y": y, "width": width, "height": height, "rx": rx}
        self._spots.append(element("rect", "", data_spot=",".join(phrases), fill="none", **shape))

    def round_spot(self, x: float, y: float, radius: float, *phrases: str) -> None:
        self.spot(x - radius, y - radius, 2 * radius, 2 * radius, *phrases, rx=radius)

    def seat_badge(
        self, x: float, y: float, seat: int, radius: float = 10, *, to_move: bool = False, fill: str = ""
    ) -> None:
        """A seat's number on its colour, ringed while that seat is to move."""
        radius = max(radius, self.smallest * 0.65)
        if to_move:
            self.add("circle", class_="to-move", cx=x, cy=y, r=radius + 3, fill="none", stroke=INK, stroke_width=2)
        self.circle(x, y, radius, fill or seat_colour(seat))
        self.label(x, y, seat, radius * 1.2, WHITE, font_weight="bold")

    def board(
        self, grid: Grid, left: float, top: float, size: float, fill: str = SOIL, *, called: str = ""
    ) -> list[tuple[float, float]]:
        """Draw an empty grid with its letters and numbers, and return the centre of each square.

        Each square is a spot. Of several boards, this one is `called` by the word that actions put before its squares.
        """
        bottom = top + grid.height * size
        self.rect(left, top, grid.width * size, grid.height * size, fill, stroke=LINE)
        for column in range(grid.width):
            self.line(left + column * size, top, left + column * size, bottom, LINE)
            self.label(left + (column + 0.5) * size, bottom + 12, ascii_lowercase[column], 11, FAINT)
        for row in range(grid.height):
            self.line(left, bottom - row * size, left + grid.width * size, bottom - row * size, LINE)
            self.label(left - 11, bottom - (row + 0.5) * size, row + 1, 11, FAINT)
        places = map(grid.place, grid.squares)
        centres = [(left + (column + 0.5) * size, bottom - (row + 0.5) * size) for column, row in places]
        for name, (x, y) in zip(grid.names, centres, strict=True):
            self.spot(x - size / 2 + 1, y - size / 2 + 1, size - 2, size - 2, f"{called} {name}".strip())
        return centres


class Picture(Canvas):
    """An SVG image that is one canvas. `layout.Layout` makes one of several, which reflow on a phone."""

    def __init__(self, title: str, width: float, height: float) -> None:
        super().__init__(width, height)
        self._title = title
        self.rect(0, 0, width, height, PAPER, rx=10)

    def heading(self, words: str) -> None:
        """The line at the top that says where the match stands."""
        self.text(16, 22, words, 16, font_weight="bold")

    def __str__(self) -> str:
        return document(self._title, self.shapes, viewBox=f"0 0 {_written(self.width)} {_written(self.height)}")


def element(tag: str, text: str = "", **attributes: Attribute) -> str:
    return f"<{tag}{_listed(attributes)}>{escape(text)}</{tag}>" if text else f"<{tag}{_listed(attributes)}/>"


def document(title: str, shapes: str, **attributes: Attribute) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg"{_listed(attributes)} role="img" font-family="system-ui, sans-serif">'
        f"<title>{escape(title)}</title>{shapes}</svg>"
    )


def seat_colour(seat: int, order: Sequence[int] = ()) -> str:
    """`order` is the game's `colour_order`."""
    return SEAT_COLOURS[(order[seat] if seat < len(order) else seat) % len(SEAT_COLOURS)]


def whose_turn(to_move: Sequence[int]) -> str:
    if not to_move:
        return "Game over"
    return f"Seat {to_move[0]} to move" if len(to_move) == 1 else f"Seats {', '.join(map(str, to_move))} to move"


def text_picture(title: str, text: str) -> str:
    """A text board as an image, for a game with no drawing of its own."""
    lines = text.splitlines() or [""]
    picture = Picture(title, 32 + 8.5 * max(map(len, lines)), 24 + 18 * len(lines))
    for number, line in enumerate(lines):
        picture.text(16, 21 + 18 * number, line.replace(" ", "\N{NO-BREAK SPACE}"), font_family="monospace")
    return str(picture)


def _listed(attributes: Mapping[str, Attribute]) -> str:
    return "".join(f' {name.rstrip("_").replace("_", "-")}="{_written(value)}"' for name, value in attributes.items())


def _written(value: Attribute) -> str:
    return escape(value) if isinstance(value, str) else f"{round(value, 2):g}"
