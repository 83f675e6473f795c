"""What each seat witnesses of a match."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Seen(NamedTuple):
    """One item of a history: a seat's action, or with None for the seat, something that the game announced."""

    seat: int | None
    text: str


class Step(NamedTuple):
    """The actions that were applied together, as much of them as the table saw, and what was announced after."""

    actions: Mapping[int, str]
    shown: Mapping[int, str]
    announced: Sequence[str]

    def seen_by(self, witness: int | None) -> list[Seen]:
        """A seat knows its own action in full. None stands for the public."""
        texts = ((seat, own if seat == witness else self.shown.get(seat)) for seat, own in sorted(self.actions.items()))
        return [*(Seen(seat, text) for seat, text in texts if text), *(Seen(None, text) for text in self.announced)]
