"""The three goals, and their tie-breaks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from showring.games.farmers_fields import view as views

#: A goal can be shared by this many seats. Tie-breaks apply only while more are level.
MOST_WINNERS = 2


@dataclass(frozen=True, slots=True)
class Haul:
    leek: int = 0
    carrot: int = 0
    radish: int = 0
    stones: int = 0

    @classmethod
    def of(cls, crops: Sequence[str], stones: int = 0) -> Self:
        return cls(crops.count("leek"), crops.count("carrot"), crops.count("radish"), stones)

    def view(self) -> views.Haul:
        return {"leek": self.leek, "carrot": self.carrot, "radish": self.radish, "stones": self.stones}

    @property
    def counts(self) -> tuple[int, int, int, int]:
        return self.leek, self.carrot, self.radish, self.stones

    @property
    def most_first(self) -> list[int]:
        return sorted((self.leek, self.carrot, self.radish), reverse=True)

    @property
    def quality(self) -> int:
        most, second, third = self.most_first
        return 3 * most - second - 2 * third

    @property
    def quantity(self) -> int:
        return self.leek + self.carrot + self.radish

    @property
    def average(self) -> float:
        return (self.quality + self.quantity) / 2


@dataclass(frozen=True, slots=True)
class Goal:
    score: Callable[[Haul], float]
    tie_break: Callable[[Haul], int]

    def merit(self, hauls: Sequence[Haul]) -> tuple[float, ...]:
        """The score, then its tie-break, then the score as it stood after each earlier round."""
        whole = total(hauls)
        return self.score(whole), self.tie_break(whole), *self.earlier_scores(hauls)

    def earlier_scores(self, hauls: Sequence[Haul]) -> list[float]:
        """Latest first."""
        return [self.score(total(hauls[:rounds])) for rounds in range(len(hauls) - 1, 0, -1)]

    def winners(self, hauls_by_seat: Sequence[Sequence[Haul]]) -> list[int]:
        leaders = level_at(max, {seat: self.score(total(hauls)) for seat, hauls in enumerate(hauls_by_seat)})
        merits = {seat: self.merit(hauls_by_seat[seat]) for seat in leaders}
        for tie_break in range(1, len(merits[leaders[0]])):
            if len(leaders) > MOST_WINNERS:
                leaders = level_at(max, {seat: merits[seat][tie_break] for seat in leaders})
        return leaders


QUALITY = Goal(lambda haul: haul.quality, tie_break=lambda haul: -sum(haul.most_first[1:]))
QUANTITY = Goal(lambda haul: haul.quantity, tie_break=lambda haul: haul.most_first[1])
AVERAGE = Goal(lambda haul: haul.average, tie_break=lambda haul: haul.stones)
GOALS = {"quality": QUALITY, "quantity": QUANTITY, "average": AVERAGE}


def total(hauls: Iterable[Haul]) -> Haul:
    return Haul(*map(sum, zip(*[haul.counts for haul in hauls], strict=True)))


def level_at(extreme: Callable[..., Any], by_seat: Mapping[int, object]) -> list[int]:
    """The seats that share the `max`, or the `min`."""
    mark = extreme(by_seat.values(), default=None)
    return [seat for seat, value in by_seat.items() if value == mark]
