"""The Wheat and the Weeds: judge a tile by the ground that each crop will reach first, and by who can overgrow whom."""

from collections.abc import Sequence
from dataclasses import replace

from showring.bot import Turn
from showring.bots.champion.strategy import Strategy, within
from showring.games.wheat_and_weeds.board import BY_NAME, Hexes, beside, joined, touching
from showring.games.wheat_and_weeds.land import RIVALS, Land
from showring.games.wheat_and_weeds.pieces import TILES_PER_CROP, Crop
from showring.games.wheat_and_weeds.rules import land_in

#: How many hexes away a crop looks for ground.
HORIZON = 5
#: A bonus begins to count this many tiles before it is earned.
RUN_UP = 8


class WheatAndWeedsChampion(Strategy):
    #: The share of the ground ahead that a crop is expected to get.
    ground = 0.028
    #: In tiles: for each of its own that a rival could overgrow with one tile, and each of a rival's that it could.
    exposed = 4.0
    threat = 0.78
    #: In tiles, for each hex beside its field that is closed to a rival.
    fence = 0.13
    #: In tiles, for each of its own that touches two others, and three.
    stout = 0.3
    stouter = 0.096
    #: The share of a tile that is cut off, which may yet be joined.
    cut_off = 0.11
    #: What a rival's points weigh.
    spite = 0.2

    def choose(self, turn: Turn) -> str:
        hunch = turn.game.rule_of_thumb(turn.view, turn.legal_actions, turn.random)
        verb = hunch.partition(" ")[0]
        if verb not in ("seed", "grow"):
            return hunch
        land, seat = land_in(turn.view), turn.seat
        sites = [action for action in turn.legal_actions if action.startswith(verb)]
        turn.random.shuffle(sites)
        tried = within(self.budget(turn, 30), dict.fromkeys([hunch, *sites]))

        def worth(action: str) -> float:
            after = replace(land, tiles=list(land.tiles), supply=list(land.supply))
            after.place(seat, BY_NAME[action.split()[1]], is_seed=verb == "seed")
            return self._worth(after, seat)

        return max(tried, key=worth)

    def _worth(self, land: Land, seat: int) -> float:
        empty, fields = land.empty, [joined(land.seeds, tiles) for tiles in land.tiles]
        tiles = []
        for field, own, ahead in zip(fields, land.tiles, _ground_ahead(land, fields), strict=True):
            tiles.append(field.bit_count() + self.cut_off * (own ^ field).bit_count() + self.ground * ahead)
        frail = [own & ~land.seeds & ~touching(own)[4] for own in land.tiles]
        pressure, ours = touching(land.tiles[seat]), land.crops[seat].resistance
        our_sites = beside(fields[seat]) & empty
        exposed = 0
        for rival in RIVALS[seat]:
            theirs, their_pressure = land.crops[rival].resistance, touching(land.tiles[rival])
            their_sites = beside(fields[rival]) & empty
            exposed |= frail[seat] & their_pressure[ours - 1] & beside(their_sites & ~pressure[theirs])
            prey = frail[rival] & pressure[theirs - 1] & beside(our_sites & ~their_pressure[ours])
            tiles[seat] += self.threat * prey.bit_count() ** 0.7
            tiles[seat] += self.fence * (our_sites & pressure[theirs]).bit_count() / len(RIVALS[seat])
        tiles[seat] += self.stout * (fields[seat] & pressure[2]).bit_count()
        tiles[seat] += self.stouter * (fields[seat] & pressure[3]).bit_count()
        tiles[seat] -= self.exposed * exposed.bit_count()
        points = [_harvest(crop, count) for crop, count in zip(land.crops, tiles, strict=True)]
        return points[seat] - self.spite * (sum(points) - points[seat])


def _ground_ahead(land: Land, fields: Sequence[Hexes]) -> list[float]:
    """By seat, the empty hexes that its field is nearest to. Those that two reach together count half."""
    empty, fronts, ground = land.empty, list(fields), [0.0] * len(fields)
    for _ in range(HORIZON):
        first, second, third, fourth = fronts = [beside(front) & empty if front else 0 for front in fronts]
        shared = first & second | third & fourth | (first | second) & (third | fourth)
        for seat, front in enumerate(fronts):
            ground[seat] += front.bit_count() - (front & shared).bit_count() / 2
        empty &= ~(first | second | third | fourth)
        if not empty:
            break
    return ground


def _harvest(crop: Crop, tiles: float) -> float:
    """The points for this many tiles, with each bonus coming in by degrees."""
    tiles, worth = min(tiles, TILES_PER_CROP), float(crop.score)
    for threshold in crop.bonuses:
        if tiles > threshold - RUN_UP:
            worth += min(1, 1 - (threshold - tiles) / RUN_UP)
    return tiles * worth
