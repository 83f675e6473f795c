"""The only source of chance in a game."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import TypeVar

T = TypeVar("T")
Seed = int | str

_DRAW_BITS = 32
_DRAW_RANGE = 1 << _DRAW_BITS
_BLOCK_BITS = 256


class Rng:
    """SHA-256 in counter mode.

    Python's own generator may change between versions, and its past draws give away the next. This one does
    neither, so stored replays keep working and dealt cards say nothing of the deck.
    """

    __slots__ = ("_bits", "_bits_left", "_blocks", "_key")

    def __init__(self, seed: Seed, purpose: str = "game") -> None:
        self._key = sha256(f"{purpose}:{seed}".encode()).digest()
        self._blocks = 0
        self._bits = 0
        self._bits_left = 0

    def below(self, bound: int) -> int:
        """A whole number from 0 to `bound - 1`, each as likely as the next."""
        if not 0 < bound <= _DRAW_RANGE:
            raise ValueError(f"can't draw a number below {bound}")
        unbiased = _DRAW_RANGE - _DRAW_RANGE % bound
        while (draw := self._draw()) >= unbiased:
            pass
        return draw % bound

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        pile = list(items)
        for last in range(len(pile) - 1, 0, -1):
            other = self.below(last + 1)
            pile[last], pile[other] = pile[other], pile[last]
        return pile

    def __copy__(self) -> "Rng":
        twin = Rng.__new__(Rng)
        twin._key, twin._blocks, twin._bits, twin._bits_left = self._key, self._blocks, self._bits, self._bits_left
        return twin

    def _draw(self) -> int:
        if not self._bits_left:
            self._bits = int.from_bytes(sha256(self._key + self._blocks.to_bytes(8)).digest())
            self._bits_left = _BLOCK_BITS
            self._blocks += 1
        self._bits, draw = divmod(self._bits, _DRAW_RANGE)
        self._bits_left -= _DRAW_BITS
        return draw
