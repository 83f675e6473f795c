"""Before the first turn: the bidding for major crops, and the first units."""

from showring.games.seeds_of_war.land import Land
from showring.games.seeds_of_war.tables import (
    LIEUTENANTS,
    MINERAL_OF,
    STARTING_MAJOR,
    STARTING_MAJOR_TROOPS,
    STARTING_MINOR,
    STARTING_NITROGEN,
)


def bids(land: Land, seat: int) -> list[str]:
    standing = {farm.major: farm.bid for farm in land.farms}
    return [
        f"bid {crop} {amount}"
        for crop in MINERAL_OF
        if crop != land.farms[seat].outbid_on
        for amount in range(standing.get(crop, -1) + 1, STARTING_MAJOR + 1)
    ]


def place_bid(land: Land, seat: int, crop: str, amount: int) -> None:
    for farm in land.farms:
        if farm.major == crop:
            farm.major, farm.bid, farm.outbid_on = "", 0, crop
    farm = land.farms[seat]
    farm.major, farm.bid, farm.outbid_on = crop, amount, ""


def deal_minerals(land: Land) -> None:
    for farm in land.farms:
        farm.minerals = dict.fromkeys(MINERAL_OF.values(), STARTING_MINOR) | {"nitrogen": STARTING_NITROGEN}
        farm.minerals[MINERAL_OF[farm.major]] = STARTING_MAJOR - farm.bid


def unplaced(land: Land, seat: int) -> list[str]:
    """The starting units that the seat has yet to place, in order."""
    major = land.farms[seat].major
    minors = [crop for crop in MINERAL_OF if crop != major]
    return (["lieutenant"] * LIEUTENANTS + [major] * STARTING_MAJOR_TROOPS + minors)[len(land.units(seat)) :]


def placements(land: Land, seat: int) -> list[str]:
    kind = unplaced(land, seat)[0]
    spots = land.starting_hexes(seat) if kind == "lieutenant" else dict.fromkeys(land.lieutenants(seat))
    return [f"place {kind} {spot}" for spot in spots]
