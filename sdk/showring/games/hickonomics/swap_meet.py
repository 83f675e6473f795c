"""What can be offered and asked for at the Swap Meet."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Self

from showring.games.hickonomics import view as views
from showring.games.hickonomics.components import BUMPER, CROPS
from showring.games.hickonomics.farm import JUG

MOST_CIRCLES = 3
#: On either side of one trade.
MOST_GOODS = 3


@dataclass(frozen=True, slots=True)
class Trade:
    seat: int
    partner: int
    gives: tuple[str, ...]
    asks: tuple[str, ...] = ()
    accepted: bool | None = None

    @classmethod
    def from_view(cls, view: views.Trade) -> Self:
        return cls(view["seat"], view["partner"], tuple(view["gives"]), tuple(view["asks"]), view["accepted"])

    def view(self) -> views.Trade:
        return {
            "seat": self.seat,
            "partner": self.partner,
            "gives": list(self.gives),
            "asks": list(self.asks),
            "accepted": self.accepted,
        }


def bundles(goods: Iterable[str]) -> list[str]:
    """Every way to make up one side of a trade, such as `chicory chicory jug`."""
    ordered = sorted(goods)
    sizes = range(1, MOST_GOODS + 1)
    return list(dict.fromkeys(" ".join(bundle) for size in sizes for bundle in combinations(ordered, size)))


@cache
def ask_actions(partners_jugs: int) -> tuple[str, ...]:
    """The partner's hand is hidden, so any card may be asked for."""
    goods = [*CROPS, *BUMPER] * MOST_GOODS + [JUG] * min(partners_jugs, MOST_GOODS)
    return tuple("ask " + bundle for bundle in bundles(goods))
