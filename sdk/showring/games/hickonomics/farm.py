"""One seat's belongings: its land, its cards and its jugs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from showring.games.cards import without
from showring.games.hickonomics import view as views
from showring.games.hickonomics.components import FINES, MESSIN
from showring.games.hickonomics.land import GRID, Land

POINTS_FOR_A_JUG = 3
JUG = "jug"


@dataclass(frozen=True, slots=True)
class Batch:
    points: int
    jugs: int
    fine: int

    def view(self) -> views.Batch:
        return {"points": self.points, "jugs": self.jugs, "fine": self.fine}


@dataclass(slots=True)
class Farm:
    land: Land = field(default_factory=dict)
    hand: list[str] = field(default_factory=list)
    #: Cards seen at the Swap Meet. Each is still in the hand, or has since been planted face down.
    shown: list[str] = field(default_factory=list)
    busted: list[str] = field(default_factory=list)
    jugs: int = 0
    batch: Batch | None = None

    def view(self, seat: int | None, face_up: bool) -> views.Farm:
        land: dict[str, views.Plot] = {
            GRID.names[plot]: {
                "card": planting.card if face_up or planting.by == seat else None,
                "by": planting.by,
                "turn": planting.turn,
                "spent": planting.spent,
            }
            for plot, planting in self.land.items()
        }
        return {
            "land": land,
            "hand_size": len(self.hand),
            "shown": list(self.shown),
            "busted": list(self.busted),
            "jugs": self.jugs,
            "batch": self.batch.view() if self.batch else None,
        }

    def distil(self, points: int) -> list[str]:
        """Turn a harvest into jugs and pay the authorities. Return the Busted cards, which are now settled."""
        made = points // POINTS_FOR_A_JUG
        fine = min(sum(FINES[card] for card in self.busted), self.jugs + made)
        self.jugs += made - fine
        self.batch = Batch(points, made, fine)
        settled, self.busted = self.busted, []
        return settled

    @property
    def goods(self) -> list[str]:
        """All that may be traded."""
        return [card for card in self.hand if card not in MESSIN] + [JUG] * self.jugs

    def show(self, goods: Sequence[str]) -> None:
        self.shown = sorted((Counter(self.shown) | Counter(_cards(goods))).elements())

    def exchange(self, given: Sequence[str], received: Sequence[str]) -> None:
        self.jugs += received.count(JUG) - given.count(JUG)
        self.hand = sorted(without(self.hand, given) + _cards(received))
        self.shown = sorted(without(self.shown, given) + _cards(received))


def _cards(goods: Sequence[str]) -> list[str]:
    return [item for item in goods if item != JUG]
