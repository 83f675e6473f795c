"""The farms and their units: minerals, planting and movement."""

from dataclasses import dataclass, field
from functools import lru_cache

from showring.games.seeds_of_war.tables import (
    BARNS,
    BESIDE,
    FIELD_OF,
    KINDS,
    MAJOR_PRICE,
    MINERAL_OF,
    MINERALS,
    MINOR_PRICE,
    SPROUTS,
    TOKENS_PER_CROP,
    TOKENS_PER_MINERAL,
)


@dataclass(slots=True)
class Unit:
    """`came_from` is set while the unit is attacking. `boosted` marks a garlicgoyle that has used its power."""

    kind: str
    owner: int
    moves: int = 0
    came_from: str | None = None
    boosted: bool = False


@dataclass(slots=True)
class Farm:
    """One seat's holdings. During the bidding, `major` is the crop for which it holds the highest bid."""

    field_number: int
    major: str = ""
    bid: int = 0
    outbid_on: str = ""
    minerals: dict[str, int] = field(default_factory=lambda: dict.fromkeys(MINERALS, 0))
    points: int = 0
    raided: list[int] = field(default_factory=list)

    @property
    def barn(self) -> str:
        return BARNS[self.field_number]


@dataclass(slots=True)
class Land:
    """`board` holds the hexes that have units. Two seats share a hex only between a move and its battle."""

    farms: list[Farm]
    board: dict[str, list[Unit]] = field(default_factory=dict)

    def units(self, seat: int) -> list[tuple[str, Unit]]:
        return [(spot, unit) for spot in sorted(self.board) for unit in self.board[spot] if unit.owner == seat]

    def stack(self, seat: int, spot: str) -> list[Unit]:
        return [unit for unit in self.board.get(spot, ()) if unit.owner == seat]

    def lieutenants(self, seat: int) -> list[str]:
        return [spot for spot, unit in self.units(seat) if unit.kind == "lieutenant"]

    def has_rivals(self, seat: int, spot: str) -> bool:
        """Whoever was on a hex first heads its list."""
        return spot in self.board and self.board[spot][0].owner != seat

    def barn_is_clear(self, seat: int) -> bool:
        """No rival is on the seat's barn, or may have to fall back to it."""
        barn = self.farms[seat].barn
        rivals = ((spot, unit) for spot, units in self.board.items() for unit in units if unit.owner != seat)
        return not any(barn in (spot, unit.came_from) for spot, unit in rivals)

    def controlled(self, seat: int) -> list[str]:
        return [spot for spot, units in self.board.items() if units[0].owner == units[-1].owner == seat]

    def contested(self) -> list[str]:
        return sorted(spot for spot, units in self.board.items() if units[0].owner != units[-1].owner)

    def landlord(self, spot: str) -> int | None:
        """The seat whose field this hex is in."""
        number = FIELD_OF.get(spot)
        return next((seat for seat, farm in enumerate(self.farms) if farm.field_number == number), None)

    def is_abroad(self, seat: int, spot: str) -> bool:
        return self.landlord(spot) not in (seat, None)

    def starting_hexes(self, seat: int) -> list[str]:
        home = (spot for spot, number in FIELD_OF.items() if number == self.farms[seat].field_number)
        return [spot for spot in home if not any(self.is_abroad(seat, near) for near in BESIDE[spot])]

    def put(self, unit: Unit, spot: str) -> None:
        self.board.setdefault(spot, []).append(unit)

    def lift(self, unit: Unit, spot: str) -> None:
        self.board[spot] = [other for other in self.board[spot] if other is not unit]
        if not self.board[spot]:
            del self.board[spot]

    def tokens_left(self) -> dict[str | None, int]:
        """By crop, the troop tokens still in the box."""
        left: dict[str | None, int] = dict.fromkeys((*MINERAL_OF, None), TOKENS_PER_CROP)
        for units in self.board.values():
            for unit in units:
                left[KINDS[unit.kind].crop] -= 1
        return left

    def gain(self, seat: int, mineral: str, count: int) -> None:
        in_the_box = TOKENS_PER_MINERAL - sum(farm.minerals[mineral] for farm in self.farms)
        self.farms[seat].minerals[mineral] += min(count, in_the_box)

    def spend(self, seat: int, minerals: list[str], payer: int) -> None:
        """Deal the payer's minerals round the table from the seat's left. A seat paying its own way gets none back."""
        seats = len(self.farms)
        sharers = seats - 1 if payer == seat else seats
        for number, mineral in enumerate(minerals):
            self.farms[payer].minerals[mineral] -= 1
            self.farms[(seat + 1 + number % sharers) % seats].minerals[mineral] += 1

    def in_stock(self, seat: int) -> list[str]:
        return [mineral for mineral, count in self.farms[seat].minerals.items() if count]

    def sprout(self, seat: int) -> None:
        for _, unit in self.units(seat):
            if unit.kind in SPROUTS:
                unit.kind = unit.kind.removesuffix("-sprout")

    def payer(self, seat: int, spot: str) -> int:
        """Whose minerals pay for planting here."""
        landlord = self.landlord(spot)
        return seat if landlord is None else landlord

    def price(self, seat: int, crop: str) -> int:
        return MAJOR_PRICE if crop == self.farms[seat].major else MINOR_PRICE

    def plantings(self, seat: int) -> list[str]:
        actions, tokens = [], self.tokens_left()
        for spot in dict.fromkeys(self.lieutenants(seat)):
            pool = self.farms[self.payer(seat, spot)].minerals
            for crop in filter(tokens.get, MINERAL_OF):
                price = self.price(seat, crop)
                for wild in range(max(0, price - pool[MINERAL_OF[crop]]), min(price, pool["nitrogen"]) + 1):
                    actions.append(f"plant {crop} {spot} with {wild} nitrogen" if wild else f"plant {crop} {spot}")
        return actions

    def plant(self, seat: int, crop: str, spot: str, wild: int) -> None:
        minerals = [MINERAL_OF[crop]] * (self.price(seat, crop) - wild) + ["nitrogen"] * wild
        self.spend(seat, minerals, self.payer(seat, spot))
        self.put(Unit(f"{crop}-sprout", seat), spot)

    def steps(self, seat: int) -> list[str]:
        actions: list[str] = []
        for spot, units in sorted(self.board.items()):
            if units[0].owner != seat or not (ready := [unit.kind for unit in units if unit.moves]):
                continue
            actions += _steps_of_troops(spot, tuple(ready))
            if "lieutenant" in ready:
                actions += [f"move lieutenant {spot} {way}" for way in BESIDE[spot] if not self.has_rivals(seat, way)]
        return actions

    def movers(self, spot: str, kind: str | None) -> list[Unit]:
        """The unit of this kind that takes the next step from a hex, or with no kind, every troop that can."""
        ready = [unit for unit in self.board[spot] if unit.moves]
        if kind is None:
            return [unit for unit in ready if unit.kind != "lieutenant"]
        return [min((unit for unit in ready if unit.kind == kind), key=lambda unit: unit.moves)]

    def step(self, unit: Unit, start: str, end: str) -> None:
        self.lift(unit, start)
        if self.has_rivals(unit.owner, end):
            unit.moves, unit.came_from = 0, start
        else:
            unit.moves -= 1
        self.put(unit, end)

    def spent_garlicgoyles(self, seat: int) -> dict[str, Unit]:
        """By hex, a garlicgoyle whose power would let it move again."""
        return {
            spot: unit
            for spot, units in self.board.items()
            if units[0].owner == seat
            for unit in units
            if unit.kind == "garlicgoyle" and not (unit.moves or unit.boosted)
        }


@lru_cache(maxsize=4096)
def _steps_of_troops(spot: str, ready: tuple[str, ...]) -> tuple[str, ...]:
    troops = [kind for kind in ready if kind != "lieutenant"]
    orders = [f"move {kind}" for kind in dict.fromkeys(troops)] + ["march"] * (len(troops) > 1)
    return tuple(f"{order} {spot} {way}" for order in orders for way in BESIDE[spot])
