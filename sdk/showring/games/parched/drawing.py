"""Parched, drawn for a terminal and as an image."""

import math
from collections.abc import Container

from showring.games.cards import card_face
from showring.games.layout import Layout
from showring.games.parched.board import EDGES, FIELDS, GRID, LAYOUTS, SOURCE, channels, flow
from showring.games.parched.rules import CARDS, NO_CARDS, ParchedState, side_of
from showring.games.parched.view import ParchedView, Round
from showring.games.svg import FAINT, GOLD, GRASS, INK, LINE, SOIL, WATER, WHITE, Canvas, seat_colour, whose_turn

CROPS = ("hops", "coffee")
DRY = "#a68a5b"
#: How far a step to the next tile goes across the picture, and how far up it.
STEP = 70


def text(view: ParchedView) -> str:
    canvas = [[" "] * 29 for _ in range(19)]

    def write(square: str, name: str, layout: str = "") -> None:
        x, y = _position(square)
        x, y = 14 + 4 * x, 17 - 3 * y
        canvas[y][x - 1 : x + 2] = f"{name:^3}"
        # Two separate channels are told apart by drawing the second with dots.
        for number, channel in enumerate(channels(layout) if layout else []):
            for across, down in map(_direction, channel):
                canvas[y + down][x + 2 * across] = "." if number else "/" if across != down else "\\"

    for square, layout in view["board"].items():
        write(square, square + "*" * (square == view["round"]["permit"]), layout)
    for square, name in zip((SOURCE, *FIELDS), ("~~~", "HOP", "COF"), strict=True):
        write(square, name)
    lines = [_heading(view), "\n".join("".join(row).rstrip() for row in canvas).strip("\n")]
    for seat, tiles in enumerate(view["reserves"]):
        cards = "".join(f" {card}" for card in view["cards"][seat])
        lines.append(f"seat {seat} ({CROPS[side_of(seat)]}): {', '.join(tiles)}{cards and '; cards' + cards}")
    return "\n".join([*lines, *_news(view)])


def svg(view: ParchedView) -> str:
    layout = Layout("Parched", _heading(view))
    picture = layout.board(530, 462)
    wet = flow(ParchedState.from_view(view).board)
    for square, tile in view["board"].items():
        x, y = _centre(square)
        fill = GOLD if square == view["round"]["permit"] else SOIL
        _tile(picture, x, y, STEP, tile, fill, {edge for place, edge in wet if place == square})
        picture.label(x - STEP * 0.52, y, square, 12)
        picture.round_spot(x, y, STEP * 0.68, square)
    if (last := view["last_round"]) and last["permit"]:
        _octagon(picture, *_centre(last["permit"]), STEP - 3, "none", INK, "5 5")
    x, y = _centre(SOURCE)
    _octagon(picture, x, y, STEP, WATER)
    picture.label(x, y, "source", 18, WHITE, font_weight="bold")
    for side, field in enumerate(FIELDS):
        x, y = _centre(field)
        _octagon(picture, x, y, STEP, "#a9d3f2" if any(place == field for place, _ in wet) else GRASS)
        picture.label(x, y - 14, CROPS[side], 19, seat_colour(side), font_weight="bold")
        owners = range(side, len(view["fields"]), 2)
        for place, seat in enumerate(owners):
            picture.seat_badge(x + 26 * place - 13 * (len(owners) - 1), y + 16, seat, 11)
    for seat in range(len(view["fields"])):
        _holdings(layout.panel(64 if view["variant"] == NO_CARDS else 112), 26, 32, view, seat)
    layout.note(*_news(view), rows=6, fill=INK)
    return str(layout)


def _heading(view: ParchedView) -> str:
    if view["phase"] == "over":
        return whose_turn([])
    return f"{whose_turn(view['to_move'])}: {view['phase']}. Rounds left: {view['rounds_left']}"


def _news(view: ParchedView) -> list[str]:
    rounds = {"Last round": view["last_round"], "This round": view["round"]}
    return [f"{name}: {_told(played)}" for name, played in rounds.items() if played and played["permit"]]


def _told(played: Round) -> str:
    parts = [f"seat {played['chooser']} chose {played['permit']}"]
    parts += [f"seat {bid['seat']} bid {bid['card']}" for bid in played["bids"]]
    return ", ".join(parts + [f"seat {played['winner']} won it"] * bool(played["bids"]))


def _position(square: str) -> tuple[int, int]:
    """Steps to the right of the source, and steps above it."""
    column, row = GRID.place(GRID.by_name[square])
    return column - row, column + row


def _direction(edge: str) -> tuple[int, int]:
    """The way to an edge: right, and down."""
    column, row = EDGES[edge]
    return column - row, -column - row


def _centre(square: str) -> tuple[float, float]:
    right, up = _position(square)
    return 265 + STEP * right, 406 - STEP * up


def _octagon(
    picture: Canvas, x: float, y: float, step: float, fill: str, stroke: str = FAINT, dashes: str = "none"
) -> None:
    reach = step / math.sqrt(2) / math.cos(math.pi / 8)
    angles = [(corner + 0.5) * math.pi / 4 for corner in range(8)]
    corners = [(x + reach * math.cos(angle), y + reach * math.sin(angle)) for angle in angles]
    picture.polygon(corners, fill, stroke=stroke, stroke_width=1.5, stroke_dasharray=dashes)


def _tile(picture: Canvas, x: float, y: float, step: float, layout: str, fill: str, wet: Container[str]) -> None:
    _octagon(picture, x, y, step, fill)
    for channel in channels(layout):
        ends = [f"{x + across * step / 2:g} {y + down * step / 2:g}" for across, down in map(_direction, channel)]
        path = f"M{ends[0]}Q{x:g} {y:g} {ends[1]}" if len(ends) == 2 else "".join(f"M{x:g} {y:g}L{end}" for end in ends)
        colour = WATER if any(edge in wet for edge in channel) else DRY
        picture.add("path", d=path, fill="none", stroke=colour, stroke_width=step / 6)


def _holdings(picture: Canvas, x: float, y: float, view: ParchedView, seat: int) -> None:
    picture.seat_badge(x, y, seat, 13, to_move=seat in view["to_move"])
    picture.text(x + 22, y, CROPS[side_of(seat)], 16, font_weight="bold")
    for place, tile in enumerate(view["reserves"][seat]):
        _tile(picture, x + 130 + 58 * place, y, 38, LAYOUTS[tile][0], SOIL, ())
        if seat == view["seat"]:
            picture.round_spot(x + 130 + 58 * place, y, 27, *LAYOUTS[tile])
    if view["variant"] == NO_CARDS:
        return
    for place, card in enumerate(CARDS):
        left, held = x - 14 + 34 * place, card in view["cards"][seat]
        card_face(picture, left, y + 30, 30, 42, fill=WHITE if held else "none", stroke=INK if held else LINE)
        picture.label(left + 15, y + 51, card, 18, INK if held else LINE)
        if seat == view["seat"]:
            picture.spot(left, y + 30, 30, 42, f"bid {card}")
    if len(view["fields"]) == 4 and seat in view["priority"] and view["to_move"]:
        picture.text(x + 190, y + 51, "priority", 13, FAINT)
