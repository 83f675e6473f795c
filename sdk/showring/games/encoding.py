"""A game as numbers, for learning: a fixed numbering of its actions, and a fixed-size array for a seat's view.

A game describes its view with the pieces here, nested as the view is. Each piece fills its own stretch of the array,
which stays zero where the view has null or nothing. Seats are counted on from the one that looks, so a seat always
finds itself first.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from array import array
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate, combinations_with_replacement, product
from typing import Any

__all__ = [
    "FLAG",
    "ByName",
    "BySeat",
    "Counts",
    "Encoding",
    "From",
    "Number",
    "OneOf",
    "Record",
    "Row",
    "Seat",
    "Seats",
    "handfuls",
    "phrases",
]

#: No number in an array is further from zero than this. Nearly all are from 0 to 1.
LARGEST = 10.0


class Piece(ABC):
    size: int

    @abstractmethod
    def write(self, value: Any, out: array[float], at: int, viewer: int) -> None:
        """Put a value that isn't null into the array, from this place on."""

    @abstractmethod
    def names(self) -> Iterator[str]:
        """What each of its numbers means, as the end of a path such as `.board.a1.kind.corn`."""


class Number(Piece):
    """A number or a flag, divided by a value that is usually its largest."""

    size = 1

    def __init__(self, usual: float = 1) -> None:
        self._usual = usual

    def write(self, value: float, out: array[float], at: int, viewer: int) -> None:
        out[at] = max(-LARGEST, min(LARGEST, value / self._usual))

    def names(self) -> Iterator[str]:
        yield ""


FLAG = Number()


class OneOf(Piece):
    """One of some values: a 1 in its place."""

    def __init__(self, values: Iterable[Hashable]) -> None:
        self._places = {value: place for place, value in enumerate(dict.fromkeys(values))}
        self.size = len(self._places)

    def write(self, value: Any, out: array[float], at: int, viewer: int) -> None:
        out[at + self._places[value]] = 1

    def names(self) -> Iterator[str]:
        return (f".{value}" for value in self._places)


class Counts(OneOf):
    """How many there are of each value, from a list of them or a table of counts."""

    def __init__(self, values: Iterable[Hashable], usual: float = 1) -> None:
        super().__init__(values)
        self._count = Number(usual)

    def write(self, value: Any, out: array[float], at: int, viewer: int) -> None:
        for each, count in Counter(value).items() if value else ():
            self._count.write(count, out, at + self._places[each], viewer)


class Seat(Piece):
    """A seat's number: a 1 in its place."""

    def __init__(self, seats: int) -> None:
        self.size = seats

    def write(self, value: Any, out: array[float], at: int, viewer: int) -> None:
        out[at + (value - viewer) % self.size] = 1

    def names(self) -> Iterator[str]:
        return (f".+{step}" for step in range(self.size))


class Seats(Seat):
    """A list of seats' numbers, in which the order doesn't matter."""

    def write(self, value: Any, out: array[float], at: int, viewer: int) -> None:
        for seat in value:
            super().write(seat, out, at, viewer)


class ByName(Piece):
    """A table with some of these keys, such as a board by square."""

    def __init__(self, keys: Iterable[Hashable], each: Piece) -> None:
        self._starts, self._each = {key: place * each.size for place, key in enumerate(keys)}, each
        self.size = len(self._starts) * each.size

    def write(self, value: Any, out: array[float], at: int, viewer: int) -> None:
        for key, item in self._items(value, viewer):
            if item is not None:
                self._each.write(item, out, at + self._starts[key], viewer)

    def names(self) -> Iterator[str]:
        return (f".{key}{rest}" for key in self._starts for rest in self._each.names())

    def _items(self, value: Any, viewer: int) -> Iterable[tuple[Hashable, Any]]:
        return value.items()  # type: ignore[no-any-return]


class Row(ByName):
    """A list of up to this many, in order."""

    def __init__(self, longest: int, each: Piece) -> None:
        super().__init__(range(longest), each)

    def _items(self, value: Any, viewer: int) -> Iterable[tuple[Hashable, Any]]:
        return enumerate(value)


class BySeat(ByName):
    """A list that goes by seat."""

    def __init__(self, seats: int, each: Piece) -> None:
        self._steps = tuple(f"+{step}" for step in range(seats))
        super().__init__(self._steps, each)

    def _items(self, value: Any, viewer: int) -> Iterable[tuple[Hashable, Any]]:
        return ((self._steps[(seat - viewer) % len(self._steps)], item) for seat, item in enumerate(value))


class From(Piece):
    """What a function makes of a value. In a `Record` it is given the whole record, and may have any name."""

    def __init__(self, function: Callable[[Any], Any], piece: Piece) -> None:
        self._function, self._piece, self.size = function, piece, piece.size

    def write(self, value: Any, out: array[float], at: int, viewer: int) -> None:
        if (made := self._function(value)) is not None:
            self._piece.write(made, out, at, viewer)

    def names(self) -> Iterator[str]:
        return self._piece.names()


class Record(Piece):
    """An object's keys, each with its piece. Keys that aren't named are left out."""

    def __init__(self, **pieces: Piece) -> None:
        *starts, self.size = accumulate((piece.size for piece in pieces.values()), initial=0)
        self._parts = [
            (key, piece, start, isinstance(piece, From))
            for (key, piece), start in zip(pieces.items(), starts, strict=True)
        ]

    def write(self, value: Mapping[str, Any], out: array[float], at: int, viewer: int) -> None:
        for key, piece, start, takes_whole in self._parts:
            if (item := value if takes_whole else value[key]) is not None:
                piece.write(item, out, at + start, viewer)

    def names(self) -> Iterator[str]:
        return (f".{key}{rest}" for key, piece, _, _ in self._parts for rest in piece.names())


class Encoding:
    """One game's numbers, at one number of seats."""

    def __init__(self, seats: int, actions: Iterable[str], view: Piece) -> None:
        #: Every action that can ever be legal. An action's number is its place here.
        self.actions = tuple(dict.fromkeys(actions))
        #: The number of each action.
        self.numbers = {action: number for number, action in enumerate(self.actions)}
        #: The length of a view's array.
        self.size = seats + view.size
        self._seats, self._view = seats, view

    def features(self, view: Any, seat: int) -> array[float]:
        """A seat's view as 32-bit floats. It begins with the seat's own number, since actions name seats by number."""
        out = array("f", bytes(4 * self.size))
        out[seat] = 1
        self._view.write(view, out, self._seats, seat)
        return out

    @cached_property
    def names(self) -> tuple[str, ...]:
        """What each feature means. `+0` is the seat that looks, and `+1` the next."""
        return (*(f"seat.{seat}" for seat in range(self._seats)), *(name[1:] for name in self._view.names()))


def phrases(*words: str | Iterable[object]) -> list[str]:
    """Every action made of one choice for each word: `phrases("bid", range(3))` gives `bid 0`, `bid 1` and `bid 2`."""
    choices = ([word] if isinstance(word, str) else word for word in words)
    return [" ".join(map(str, chosen)) for chosen in product(*choices)]


def handfuls(kinds: Iterable[str], most: int) -> list[str]:
    """Every way to name from one to this many things, in alphabetical order and with repeats."""
    ordered = sorted(kinds)
    return [" ".join(some) for size in range(1, most + 1) for some in combinations_with_replacement(ordered, size)]
