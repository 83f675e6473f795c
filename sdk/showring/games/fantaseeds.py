"""The Fantaseeds deck, which two games share. A card is its name: `star 7`, or `shoo`."""

import math
from collections.abc import Iterable, Sequence

from showring.games.cards import card_face
from showring.games.svg import Canvas

HAND_SIZE = 7
SHAPES = ("star", "circle", "square", "triangle")
ONO, COBBLE = 0, 1
SHOO, SHOO_VALUE, SHOOS = "shoo", 13, 2

#: Every card but the Shoos, and its shape.
SHAPE = {f"{shape} {value}": shape for shape in SHAPES for value in range(SHOO_VALUE)}
VALUE = {**{card: int(card.split()[1]) for card in SHAPE}, SHOO: SHOO_VALUE}
DECK = (*SHAPE, *[SHOO] * SHOOS)

_PLACE = {card: place for place, card in enumerate(VALUE)}
_COLOURS = {"star": "#b97f00", "circle": "#1f66a8", "square": "#b8432f", "triangle": "#3b7a35", SHOO: "#7a4a9e"}
_NICKNAMES = {ONO: "Ono", COBBLE: "Cobble", SHOO_VALUE: "Shoo"}
_OUTLINES: dict[str, Sequence[tuple[float, float]]] = {
    "star": [
        (math.sin(point * math.pi / 5) * reach, -math.cos(point * math.pi / 5) * reach)
        for point, reach in enumerate([1.2, 0.5] * 5)
    ],
    "square": [(-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)],
    "triangle": [(0, -1), (1.05, 0.85), (-1.05, 0.85)],
    SHOO: [(-1, -1), (-0.1, -1), (0, -0.1), (1, 0.25), (1.2, 0.85), (-1, 0.85)],
}


def in_order(cards: Iterable[str]) -> list[str]:
    """By shape, then by value, so that a hand says nothing of when each card was drawn."""
    return sorted(cards, key=_PLACE.__getitem__)


def total(cards: Iterable[str]) -> int:
    return sum(map(VALUE.__getitem__, cards))


def listed(cards: Iterable[str]) -> str:
    return ", ".join(cards) or "nothing"


def draw_shape(picture: Canvas, x: float, y: float, radius: float, shape: str) -> None:
    if shape == "circle":
        picture.circle(x, y, radius, _COLOURS[shape])
    else:
        outline = [(x + across * radius, y + down * radius) for across, down in _OUTLINES[shape]]
        picture.polygon(outline, _COLOURS[shape])


def draw_cards(
    picture: Canvas, x: float, y: float, cards: Sequence[str], width: float, room: float = 900, *, in_hand: bool = False
) -> None:
    """A row of cards, face up, from its top left corner. They overlap if they need more than `room`."""
    step = min(width + 4, (room - width) / max(len(cards) - 1, 1))
    for place, card in enumerate(cards):
        left, shape = x + place * step, SHAPE.get(card, SHOO)
        middle = left + (width if place == len(cards) - 1 else min(width, step)) / 2
        card_face(picture, left, y, width, width * 1.4, stroke=_COLOURS[shape], stroke_width=1.5)
        picture.label(middle, y + width * 0.32, VALUE[card], width * 0.44, _COLOURS[shape], font_weight="bold")
        draw_shape(picture, middle, y + width * 0.85, width * 0.22, shape)
        if in_hand:
            picture.spot(left, y, 2 * (middle - left), width * 1.4, card)
        if VALUE[card] in _NICKNAMES and min(width, step) >= 3.6 * picture.smallest:
            picture.label(middle, y + width * 1.23, _NICKNAMES[VALUE[card]], width * 0.21, _COLOURS[shape])
