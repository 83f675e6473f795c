"""The beds and each seat's stock: what a seat can do with them, and what comes of it."""

from dataclasses import dataclass, replace

from showring.games.cards import copies
from showring.games.fierce_farmers.beds import CROPS, GRID, MOST_WATER, YIELD, Bed, Soil
from showring.games.fierce_farmers.goods import GOLD, KEPT, RESERVOIRS, Lot, Stock, add, bag_without, unit_price


@dataclass(slots=True)
class Valley:
    beds: list[Bed]
    stock: list[Stock]

    def held(self, seat: int, goods: str) -> int:
        return self.stock[seat].get(goods, 0)

    def plots(self, owner: int | None) -> list[int]:
        """A seat's beds that have no reservoir, or with None the free beds."""
        return [square for square, bed in enumerate(self.beds) if bed.owner == owner and not bed.reservoir]

    def reservoirs(self, seat: int) -> list[int]:
        return [square for square, bed in enumerate(self.beds) if bed.reservoir and bed.owner == seat]

    def bag(self) -> list[Lot]:
        """Every counter but those that seats have kept."""
        kept = [goods for stock in self.stock for goods in copies({g: n for g, n in stock.items() if g in KEPT})]
        return bag_without(kept + [f"reservoir-{bed.reservoir}" for bed in self.beds if bed.reservoir])

    def sowings(self, seat: int, owner: int | None) -> list[str]:
        """What a seat has the seeds and nutrients to sow, on the unsown beds of this owner."""
        nitrogen, fertilizer = self.held(seat, "nitrogen"), self.held(seat, "fertilizer")
        unsown = [square for square in self.plots(owner) if not self.beds[square].crop]
        return [
            f"sow {crop} {GRID.names[square]}"
            for crop in CROPS
            if self.held(seat, f"{crop}-seed")
            for square in unsown
            if (short := self.beds[square].shortfall(crop))[0] <= nitrogen and short[1] <= fertilizer
        ]

    def sow(self, seat: int, crop: str, square: int) -> None:
        nitrogen, fertilizer = self.beds[square].shortfall(crop)
        for goods, used in ((f"{crop}-seed", 1), ("nitrogen", nitrogen), ("fertilizer", fertilizer)):
            add(self.stock[seat], goods, -used)
        self.beds[square] = self.beds[square].sown(seat, crop)

    def give_up_unsown_beds(self) -> None:
        self.beds = [bed if bed.crop or bed.reservoir else Bed(bed.soil) for bed in self.beds]

    def protections(self, seat: int) -> list[str]:
        return [f"protect {GRID.names[s]}" for s in self._exposed(seat, "pesticide") if self.beds[s].owner == seat]

    def protect(self, seat: int, square: int) -> None:
        add(self.stock[seat], f"{self.beds[square].crop}-pesticide", -1)
        self.beds[square] = replace(self.beds[square], protected=True)

    def plagues(self, seat: int) -> list[str]:
        return [f"plague {GRID.names[s]}" for s in self._exposed(seat, "plague") if self.beds[s].owner != seat]

    def plague(self, seat: int, square: int) -> None:
        add(self.stock[seat], f"{self.beds[square].crop}-plague", -1)
        self.beds[square] = replace(self.beds[square], crop=None)

    def _exposed(self, seat: int, counter: str) -> list[int]:
        """The unprotected beds whose crop matches one of this seat's plagues or pesticides."""
        crops = [crop for crop in CROPS if self.held(seat, f"{crop}-{counter}")]
        return [square for square, bed in enumerate(self.beds) if bed.crop in crops and not bed.protected]

    def rain(self, amount: int) -> None:
        self.beds = [bed.after_rain(amount) for bed in self.beds]

    def irrigations(self, seat: int) -> list[str]:
        return [
            f"irrigate {GRID.names[square]} {amount} from {GRID.names[source]}"
            for source in self.reservoirs(seat)
            for square in GRID.around[source]
            if not self.beds[square].reservoir
            for amount in range(1, 1 + min(self.beds[source].soil.water, MOST_WATER - self.beds[square].soil.water))
        ]

    def irrigate(self, square: int, amount: int, source: int) -> None:
        for place, change in ((square, amount), (source, -amount)):
            self.beds[place] = self.beds[place].with_water(self.beds[place].soil.water + change)

    def harvest(self) -> list[int]:
        """Bring in the crops, and return how many beds bore for each seat."""
        bore = [0] * len(self.stock)
        for bed in self.beds:
            if bed.thrives and bed.crop and bed.owner is not None:
                add(self.stock[bed.owner], bed.crop, YIELD)
                bore[bed.owner] += 1
        self.beds = [bed.after_harvest() for bed in self.beds]
        return bore

    def trades(self, seat: int, deals: Stock) -> list[str]:
        """The direct business open to a seat: any part of each request and offering."""
        trades = []
        for goods, amount in sorted(deals.items()):
            if goods in CROPS:
                trades += [f"sell {n} {goods}" for n in range(1, 1 + min(amount, self.held(seat, goods)))]
            elif self.has_room_for(seat, goods):
                affordable = self.held(seat, GOLD) // unit_price(goods)
                trades += [f"buy {n} {goods}" for n in range(1, 1 + min(amount, affordable))]
        return trades

    def has_room_for(self, seat: int, goods: str) -> bool:
        return goods not in RESERVOIRS or bool(self.plots(seat))

    def trade(self, seat: int, lot: Lot, price: int) -> None:
        """Deliver a request or take an offering. A reservoir is paid for here, and built later."""
        goods, amount = lot
        direction = -1 if goods in CROPS else 1
        add(self.stock[seat], GOLD, -direction * price)
        if goods not in RESERVOIRS:
            add(self.stock[seat], goods, direction * amount)

    def build_reservoir(self, seat: int, square: int, capacity: int) -> None:
        self.beds[square] = Bed(Soil(0, 0, 0), seat, reservoir=capacity)
