"""One round's harvest, once every seat has picked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, product

from showring.games.farmers_fields.fields import CROPS, EMPTY, SIZE, STONE, Land, Region
from showring.games.farmers_fields.goals import Haul

CROWD_THAT_TRAMPLES = 5
LOST_IN_A_RUSH = 2

Pick = tuple[int, Region]


class Harvest:
    def __init__(self, land: Land, seats: int) -> None:
        self._before = land
        self._land = list(land)
        self._crops: list[list[str]] = [[] for _ in range(seats)]
        self._stones: list[set[int]] = [set() for _ in range(seats)]

    def resolve(self, picks: Iterable[Pick], rusher: int | None, discards: Sequence[str]) -> tuple[Land, list[Haul]]:
        """The land afterwards, and what each seat got."""
        picks = self._clear_stones(picks)
        if rusher is not None:
            self._rush(pick for pick in picks if pick[0] == rusher)
            for crop in discards:
                self._crops[rusher].remove(crop)
        for size in sorted(set(SIZE.values())):
            self._reap_uncontested(pick for pick in picks if pick[1].size == size)
        self._trample(picks)
        hauls = [Haul.of(crops, len(stones)) for crops, stones in zip(self._crops, self._stones, strict=True)]
        return "".join(self._land), hauls

    def ways_to_discard(self, picks: Iterable[Pick]) -> list[tuple[str, ...]]:
        """What one seat could give up for rushing these picks: two crops from each, but never its last."""
        choices = [
            set(combinations(sorted(crops), min(LOST_IN_A_RUSH, len(crops) - 1)))
            for crops in self._rush(self._clear_stones(picks))
            if crops
        ]
        return sorted({tuple(sorted(crop for crops in chosen for crop in crops)) for chosen in product(*choices)})

    def _clear_stones(self, picks: Iterable[Pick]) -> list[Pick]:
        """Take away each stone under a region, and return the picks that met none."""
        clear = []
        for seat, region in picks:
            stones = [square for square in region.squares if self._before[square] == STONE]
            self._stones[seat].update(stones)
            for square in stones:
                self._land[square] = EMPTY
            if not stones:
                clear.append((seat, region))
        return clear

    def _rush(self, picks: Iterable[Pick]) -> list[list[str]]:
        return [self._reap_uncontested([pick]) for pick in sorted(picks, key=lambda pick: pick[1].size)]

    def _reap_uncontested(self, picks: Iterable[Pick]) -> list[str]:
        reaped = []
        for square, seats in self._attempts(picks).items():
            if len(seats) == 1:
                reaped.append(CROPS[self._land[square]])
                self._crops[seats.pop()].append(reaped[-1])
                self._land[square] = EMPTY
        return reaped

    def _trample(self, picks: Iterable[Pick]) -> None:
        for square, seats in self._attempts(picks).items():
            if len(seats) >= CROWD_THAT_TRAMPLES:
                self._land[square] = EMPTY

    def _attempts(self, picks: Iterable[Pick]) -> dict[int, set[int]]:
        """The seats that reach for each crop still standing."""
        attempts = defaultdict(set)
        for seat, region in picks:
            for square in region.squares:
                if self._land[square] in CROPS:
                    attempts[square].add(seat)
        return attempts
