"""The measures by which almanac predictions come true."""

from showring.games.seeds_of_war.battle import Battle
from showring.games.seeds_of_war.land import Land
from showring.games.seeds_of_war.tables import KINDS, MIDDLE, MINERALS, SPROUTS, TROOPS, WINNING_POINTS

Measures = dict[str, int]


def of_a_victory(land: Land, battle: Battle) -> Measures:
    return {
        "attacks won": battle.margin > 0,
        "defences won": battle.margin < 0,
        "margin": abs(battle.margin),
        "crops in battle": len({KINDS[unit.kind].crop for unit in battle.troops(land, battle.against(battle.loser))}),
        "killed": len(battle.fallen),
        "weremelons killed": sum(KINDS[kind].crop == "weremelon" for kind in battle.fallen),
        "sprouts killed": sum(kind in SPROUTS for kind in battle.fallen),
        "lieutenants killed": battle.fallen.count("lieutenant"),
    }


def of_a_farm(land: Land, seat: int) -> Measures:
    hexes, kinds = land.controlled(seat), [unit.kind for _, unit in land.units(seat)]
    return {
        "hexes": len(hexes),
        "middle hexes": MIDDLE in hexes,
        "hexes in rival fields": sum(land.is_abroad(seat, spot) for spot in hexes),
        "lieutenants in rival fields": sum(land.is_abroad(seat, spot) for spot in land.lieutenants(seat)),
        "crops sprouting": len(SPROUTS.keys() & kinds),
        "major troops": sum(kind in TROOPS and KINDS[kind].crop == land.farms[seat].major for kind in kinds),
    }


def of_the_final_point(land: Land, seat: int) -> Measures:
    farm = land.farms[seat]
    if farm.points != WINNING_POINTS - 1:
        return {}
    rivals = [other.minerals for other in land.farms if other is not farm]
    return {"minerals led": sum(all(farm.minerals[kind] > rival[kind] for rival in rivals) for kind in MINERALS)}
