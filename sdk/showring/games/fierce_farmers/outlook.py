"""Guesses at what goods are worth and how a seat stands, for the bots."""

from showring.games.fierce_farmers.beds import CROPS
from showring.games.fierce_farmers.goods import GOLD, RESERVOIRS
from showring.games.fierce_farmers.valley import Valley

#: In gold, for a seat that has a use for them.
BED, SOWN, THRIVING, RESERVOIR = 1.5, 1.5, 1.0, 6.0
WORTH = {
    GOLD: 1.0,
    "nitrogen": 1.1,
    "fertilizer": 1.1,
    **dict.fromkeys(CROPS, 0.5),
    **{f"{crop}-seed": 2.0 for crop in CROPS},
    **{f"{crop}-plague": 0.6 for crop in CROPS},
    **{f"{crop}-pesticide": 0.3 for crop in CROPS},
    **{reservoir: RESERVOIR + capacity / 2 for reservoir, capacity in RESERVOIRS.items()},
}


def standing(valley: Valley, seat: int) -> float:
    """A seat's beds, crops and goods, in gold. A bed alone counts for little, as it takes a seed a year to keep."""
    plots = [valley.beds[square] for square in valley.plots(seat)]
    land = sum(BED + SOWN * bool(bed.crop) + THRIVING * bed.thrives for bed in plots)
    goods = sum(WORTH[goods] * amount for goods, amount in valley.stock[seat].items())
    return land + RESERVOIR * len(valley.reservoirs(seat)) + goods
