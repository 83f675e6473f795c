"""A set of cards, as an int with a bit for each. Within a shape, a higher card is a higher bit."""

from collections.abc import Iterable

from showring.games.fantaseeds import SHAPE, SHAPES, SHOO_VALUE, VALUE

Cards = int

BIT = {card: 1 << SHAPES.index(shape) * SHOO_VALUE + VALUE[card] for card, shape in SHAPE.items()}
SUITS = STARS, *PLAIN = [((1 << SHOO_VALUE) - 1) << place * SHOO_VALUE for place in range(len(SHAPES))]
SUIT_OF = {bit: suit for bit in BIT.values() for suit in SUITS if bit & suit}
VALUE_OF = {BIT[card]: VALUE[card] for card in BIT}


def highest(cards: Cards) -> Cards:
    return 1 << cards.bit_length() - 1


def set_of(cards: Iterable[str]) -> Cards:
    return sum(map(BIT.__getitem__, cards))
