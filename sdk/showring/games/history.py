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
        items = []
        for seat in sorted(self.actions):
            if text := self.actions[seat] if seat == witness else self.shown.get(seat):
                items.append(Seen(seat, text))
        if self.announced:
            items += [Seen(None, text) for text in self.announced]
        return items
