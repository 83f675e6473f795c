"""The counters in the bag, and the goods that they trade in."""

from collections import Counter
from collections.abc import Iterable

from showring.games.fierce_farmers.beds import CROPS

#: Goods, and an amount of them. A counter that names a harvested crop is a request; any other is an offering.
Lot = tuple[str, int]
#: Amounts by goods. Goods with none are left out.
Stock = dict[str, int]

GOLD = "gold"
END_OF_GAME: Lot = ("end-of-game", 1)
RESERVOIRS = {"reservoir-3": 3, "reservoir-4": 4, "reservoir-5": 5, "reservoir-6": 6}
FIRST_RESERVOIR = 10

#: The amount on each counter.
COUNTERS: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(CROPS, (5, 6, 6, 7, 8, 8, 9, 10)),
    **{f"{crop}-seed": (3, 3, 4, 4, 4, 4, 5, 5, 5, 5) for crop in CROPS},
    "nitrogen": (2, 3, 3, 4, 4, 5),
    "fertilizer": (2, 2, 3, 4),
    **{f"{crop}-plague": (1, 1) for crop in CROPS},
    **{f"{crop}-pesticide": (1, 1) for crop in CROPS},
    **dict.fromkeys(RESERVOIRS, (1,)),
}
BAG: tuple[Lot, ...] = tuple((goods, amount) for goods, amounts in COUNTERS.items() for amount in amounts)
#: A buyer takes these counters themselves, so they are out of the bag for as long as it holds them.
KEPT = frozenset(goods for goods in COUNTERS if goods.endswith(("plague", "pesticide")) or goods in RESERVOIRS)


def bag_without(held: Iterable[str]) -> list[Lot]:
    return list((Counter(BAG) - Counter((goods, 1) for goods in held)).elements())


def unit_price(goods: str) -> int:
    return RESERVOIRS.get(goods, 1)


def add(stock: Stock, goods: str, amount: int) -> None:
    stock[goods] = stock.get(goods, 0) + amount
    if not stock[goods]:
        del stock[goods]


def describe(stock: Stock) -> str:
    return ", ".join(f"{amount} {goods}" for goods, amount in sorted(stock.items())) or "nothing"
