"""Piles of cards. A card is anything that can be sorted and hashed, such as its name."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from showring.games.rng import Rng
from showring.games.svg import FAINT, INK, WHITE, Attribute, Canvas

Card = TypeVar("Card", int, str)

CARD_BACK = "#6d8b5a"


@dataclass(slots=True)
class Deck(Generic[Card]):
    """A face-down pile, whose last card is the top one, and its discards."""

    pile: list[Card]
    discards: list[Card] = field(default_factory=list)

    def draw(self, count: int, reshuffle: Rng | None = None) -> list[Card]:
        """Take up to `count` cards. Given `reshuffle`, the discards become a new pile when the old one runs out."""
        drawn: list[Card] = []
        for _ in range(count):
            if not self.pile and reshuffle:
                self.pile, self.discards = reshuffle.shuffled(self.discards), []
            if self.pile:
                drawn.append(self.pile.pop())
        return drawn


def copies(counts: Mapping[Card, int]) -> list[Card]:
    """The cards that a table of counts describes."""
    return list(Counter(counts).elements())


def without(cards: Iterable[Card], *taken: Iterable[Card]) -> list[Card]:
    """The cards that are left when each group is taken out, copy for copy."""
    left = Counter(cards)
    for group in taken:
        left.subtract(group)
    return list(left.elements())


def deal_unseen(unseen: Iterable[Card], sizes: Sequence[int], rng: Rng) -> tuple[list[list[Card]], list[Card]]:
    """Guess where unseen cards lie: a sorted hand of each size, and the rest as a shuffled pile."""
    deck = Deck(rng.shuffled(unseen))
    return [sorted(deck.draw(size)) for size in sizes], deck.pile


def card_face(picture: Canvas, x: float, y: float, width: float, height: float, **look: Attribute) -> None:
    """A blank card with its top left corner at a point, for a game to write on. `look` may set `fill` or `stroke`."""
    defaults: dict[str, Attribute] = {"rx": width / 9, "fill": WHITE, "stroke": FAINT}
    picture.add("rect", "", x=x, y=y, width=width, height=height, **defaults | look)


def card_back(picture: Canvas, x: float, y: float, width: float, height: float, words: object = "") -> None:
    """A face-down card. Words on it can give the size of a pile."""
    card_face(picture, x, y, width, height, fill=CARD_BACK, stroke=INK)
    card_face(picture, x + 3, y + 3, width - 6, height - 6, fill="none", stroke=WHITE, stroke_opacity=0.6)
    if words != "":
        picture.label(x + width / 2, y + height / 2, words, min(width, height) * 0.42, WHITE, font_weight="bold")
