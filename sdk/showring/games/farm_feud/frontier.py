"""All of Farm Feud that lies in the open: the land, the ditches, the farmers and what they own."""

from dataclasses import dataclass, field, replace

from showring.games.farm_feud.walks import CENTRE, EVERYWHERE, GRID, Squares, walk_ends

#: For each crop, the cubes that finish it and the coins that it then pays.
CROPS = {"lettuce": (2, 1), "corn": (3, 2), "tomato": (4, 3)}
PRICE = 5
COINS_IN_THE_BOX = 30
TOOLS_IN_THE_BOX = {"rifle": 10, "shovel": 10}
BUILDINGS = ("barn", "windmill")
ITEMS = (*BUILDINGS, "horse", *TOOLS_IN_THE_BOX)


@dataclass(frozen=True, slots=True)
class Land:
    """A claimed square."""

    owner: int
    crop: str | None = None
    cubes: int = 0
    barren: bool = False
    building: str | None = None

    @property
    def is_bare(self) -> bool:
        return not (self.crop or self.barren or self.building)

    @property
    def is_finished(self) -> bool:
        return self.crop is not None and self.cubes == CROPS[self.crop][0]


@dataclass(frozen=True, slots=True)
class Ditch:
    owner: int
    water: bool = False


@dataclass(slots=True)
class Farmer:
    at: int = CENTRE
    coins: int = 0
    items: dict[str, int] = field(default_factory=lambda: dict.fromkeys(ITEMS, 0))


@dataclass(slots=True)
class Frontier:
    land: dict[int, Land] = field(default_factory=dict)
    ditches: dict[int, Ditch] = field(default_factory=dict)
    farmers: list[Farmer] = field(default_factory=lambda: [Farmer(), Farmer()])

    def open_to(self, seat: int) -> Squares:
        """Where this seat's farmer may set foot: anywhere but in a ditch or on the rival's land."""
        closed = self.ditches.keys() | [square for square, land in self.land.items() if land.owner != seat]
        return EVERYWHERE - sum([1 << square for square in closed])

    def reach(self, seat: int, longest: int) -> tuple[tuple[int, ...], ...]:
        """For each card up to `longest`, where it can take this seat's farmer."""
        farmer = self.farmers[seat]
        return walk_ends(farmer.at, self.open_to(seat), bool(farmer.items["horse"]), longest)

    def is_watered(self, square: int) -> bool:
        return any(self.ditches[near].water for near in GRID.around[square] if near in self.ditches)

    def is_target(self, seat: int, square: int) -> bool:
        return square == self.farmers[1 - seat].at or (square in self.land and self.land[square].owner != seat)

    def why_not_sold(self, seat: int, item: str) -> str | None:
        farmer = self.farmers[seat]
        if farmer.coins < PRICE:
            return f"it costs {PRICE} coins, and you have {farmer.coins}"
        if item in TOOLS_IN_THE_BOX:
            sold_out = sum(holder.items[item] for holder in self.farmers) == TOOLS_IN_THE_BOX[item]
            return f"the box has no {item} left" if sold_out else None
        if farmer.items[item]:
            return f"you already own a {item}"
        if item == "horse":
            return None if farmer.items["barn"] else "a horse needs a barn"
        land = self.land.get(farmer.at)
        return None if land and land.barren and not land.building else "you must stand on barren land with no building"

    def why_not_dug(self, square: int) -> str | None:
        if square == CENTRE:
            return "the centre takes no ditch"
        if square in self.ditches:
            return "there is a ditch there already"
        if any(farmer.at == square for farmer in self.farmers) or (square in self.land and self.land[square].building):
            return "no ditch goes under a farmer, a barn or a windmill"
        return None

    def arrive(self, seat: int, square: int) -> None:
        """End a move here: claim the land, or work the crop on it."""
        self.farmers[seat].at = square
        land = self.land.get(square)
        if land is None:
            if square != CENTRE:
                self.land[square] = Land(seat)
        elif land.is_finished:
            self.land[square] = Land(seat, barren=not self.is_watered(square))
        elif land.crop:
            self.add_cubes(seat, land.crop)

    def add_cubes(self, seat: int, crop: str) -> None:
        farmer, (ripe, coins) = self.farmers[seat], CROPS[crop]
        cubes = min(ripe, self.land[farmer.at].cubes + (2 if self.is_watered(farmer.at) else 1))
        self.land[farmer.at] = Land(seat, crop, cubes)
        if cubes == ripe:
            farmer.coins += min(coins, COINS_IN_THE_BOX - sum(holder.coins for holder in self.farmers))

    def buy(self, seat: int, item: str) -> None:
        farmer = self.farmers[seat]
        farmer.coins -= PRICE
        farmer.items[item] += 1
        if item in BUILDINGS:
            self.land[farmer.at] = replace(self.land[farmer.at], building=item)

    def raid(self, seat: int, square: int) -> None:
        """A rifle takes the rival's land, unless a building stands there to take the blow."""
        land = self.land[square]
        if not land.building:
            self.land[square] = replace(land, owner=seat)
            return
        self.land[square] = replace(land, building=None)
        items = self.farmers[land.owner].items
        items[land.building] = 0
        if land.building == "barn":
            items["horse"] = 0
        else:
            self.ditches |= dict.fromkeys(self._dug_by(land.owner), Ditch(land.owner))

    def flood(self, seat: int) -> None:
        for ditch in self._dug_by(seat):
            self.ditches[ditch] = Ditch(seat, water=True)
            for square in self.land.keys() & GRID.around[ditch]:
                self.land[square] = replace(self.land[square], barren=False)

    def _dug_by(self, seat: int) -> list[int]:
        return [square for square, ditch in self.ditches.items() if ditch.owner == seat]
