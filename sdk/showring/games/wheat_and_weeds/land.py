"""One round's board: where tiles may go, what they overgrow, and what they score."""

from dataclasses import dataclass, field

from showring.games.wheat_and_weeds.board import CORNERS, EVERYWHERE, TRIANGLES, Hexes, beside, joined, touching
from showring.games.wheat_and_weeds.pieces import CROPS, SEATS, TILES_PER_CROP, WEED_PENALTY, WEED_TILES, Crop

RIVALS = tuple(tuple(other for other in range(SEATS) if other != seat) for seat in range(SEATS))
ALL_CORNERS = sum(CORNERS)

_PATCH_SITES = [(name, patch, beside(patch) & ~patch) for name, patch in TRIANGLES.items()]


@dataclass(slots=True)
class Land:
    """Lists go by seat. `tiles` are those in sight, seeds included, and `covered` those under the weed patch."""

    crops: list[Crop] = field(default_factory=lambda: list(CROPS.values()))
    tiles: list[Hexes] = field(default_factory=lambda: [0] * SEATS)
    covered: list[Hexes] = field(default_factory=lambda: [0] * SEATS)
    supply: list[int] = field(default_factory=lambda: [TILES_PER_CROP] * SEATS)
    seeds: Hexes = 0
    patch: Hexes = 0
    weed_tiles: Hexes = 0
    weed_owner: int | None = None

    @property
    def weeds(self) -> Hexes:
        return self.patch | self.weed_tiles

    @property
    def empty(self) -> Hexes:
        return EVERYWHERE & ~(sum(self.tiles) | self.patch | self.weed_tiles)

    def field_of(self, seat: int) -> Hexes:
        """The seat's tiles that are joined to one of its seeds."""
        return joined(self.seeds, self.tiles[seat])

    def seeds_left(self, seat: int) -> int:
        return self.crops[seat].seeds - (self.seeds & self.tiles[seat]).bit_count()

    def sites(self, seat: int, *, for_seed: bool) -> Hexes:
        """Where the seat may put a seed, or else an ordinary tile."""
        if not self.supply[seat]:
            return 0
        if for_seed and not self.tiles[seat]:
            return CORNERS[seat]
        sites = self.empty & ~ALL_CORNERS
        if not for_seed:
            sites &= beside(self.field_of(seat))
        return sites and sites & ~self.exposed(seat)

    def opening_sites(self, seat: int) -> Hexes:
        """Where the first tile of the seat's turn may go. It is a seed for as long as there is one to sow."""
        return self.sites(seat, for_seed=self.seeds_left(seat) > 0)

    def exposed(self, seat: int) -> Hexes:
        """Where a new tile of this seat's would be overgrown at once."""
        outgrown = 0
        for rival in RIVALS[seat]:
            outgrown |= touching(self.tiles[rival])[self.crops[seat].resistance]
        return outgrown & ~touching(self.tiles[seat])[3]

    def sheltered(self, seat: int) -> Hexes:
        """Where the seat's crop has a majority: four neighbours, or three against two other crops."""
        friends = touching(self.tiles[seat])
        first, second, third = (beside(self.tiles[rival]) for rival in RIVALS[seat])
        return friends[4] | friends[3] & (first & second | first & third | second & third)

    def place(self, seat: int, spot: Hexes, *, is_seed: bool) -> Hexes:
        """Put a tile down, and return the hexes that it overgrows."""
        self.tiles[seat] |= spot
        self.supply[seat] -= 1
        if is_seed:
            self.seeds |= spot
        return self._overgrow_crops(seat, beside(spot)) | self._overgrow_weeds()

    def remove(self, hexes: Hexes) -> None:
        self.tiles = [tiles & ~hexes for tiles in self.tiles]

    def rival_tiles(self, seat: int) -> Hexes:
        """The other seats' tiles that can come to harm: all in sight but their seeds."""
        return sum(self.tiles) & ~self.tiles[seat] & ~self.seeds

    def patch_sites(self, seat: int) -> list[str]:
        """Where the seat may put the weed patch, once it has lifted it from where it lies."""
        planted = sum(self.tiles) | sum(self.covered)
        barred = self.tiles[seat] | self.covered[seat] | self.seeds | ALL_CORNERS
        return [name for name, patch, rim in _PATCH_SITES if not patch & barred and rim & ~planted]

    def put_patch(self, seat: int, patch: Hexes) -> None:
        self.lift_weeds()
        self.covered = [tiles & patch for tiles in self.tiles]
        self.remove(patch)
        self.patch, self.weed_owner = patch, seat

    def lift_weeds(self) -> None:
        """Take the patch and its weed tiles away, which brings any covered tiles back to light."""
        self.tiles = [tiles | covered for tiles, covered in zip(self.tiles, self.covered, strict=True)]
        self.covered = [0] * SEATS
        self.patch, self.weed_tiles, self.weed_owner = 0, 0, None

    def weed_sites(self, seat: int) -> Hexes:
        """Where the seat may grow a weed tile: beside its weeds, so long as that doesn't leave them surrounded."""
        if seat != self.weed_owner or self.weed_tiles.bit_count() == WEED_TILES:
            return 0
        gaps = beside(self.weeds) & self.empty
        if gaps.bit_count() == 1 and not beside(gaps) & self.empty:
            return 0
        return gaps & ~ALL_CORNERS

    def points(self, seat: int, *, weedproof: bool) -> int:
        """What the seat would score if the round ended now."""
        tiles = self.tiles[seat] | self.covered[seat] if weedproof else self.tiles[seat]
        harvest = joined(self.seeds, tiles).bit_count() * self.crops[seat].worth(tiles.bit_count())
        if weedproof or not self.covered[seat]:
            return harvest
        return harvest - WEED_PENALTY * sum(map(bool, self.covered)) * self.covered[seat].bit_count()

    def _overgrow_crops(self, seat: int, neighbours: Hexes) -> Hexes:
        in_reach = neighbours & self.rival_tiles(seat)
        if not in_reach:
            return 0
        pressure, overgrown = touching(self.tiles[seat]), 0
        for rival in RIVALS[seat]:
            if outgrown := in_reach & self.tiles[rival] & pressure[self.crops[rival].resistance]:
                overgrown |= outgrown & ~self.sheltered(rival)
        while overgrown.bit_count() > self.supply[seat]:  # too few tiles are left to cover them all
            overgrown ^= 1 << overgrown.bit_length() - 1
        self.remove(overgrown)
        self.tiles[seat] |= overgrown
        self.supply[seat] -= overgrown.bit_count()
        return overgrown

    def _overgrow_weeds(self) -> Hexes:
        weeds = self.weeds
        if not weeds or beside(weeds) & self.empty:
            return 0
        self.covered = [0] * SEATS
        self.lift_weeds()
        return weeds
