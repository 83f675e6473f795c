"""Guesses at how a game of Farm Feud stands, for the bots."""

from showring.games.farm_feud.frontier import CROPS, PRICE, Frontier, Land
from showring.games.farm_feud.walks import room

#: Worth, in squares of land: of a coin, and of each square that a farmer can still get to.
COIN, ROOM = 0.5, 0.5


def standing(frontier: Frontier, seat: int) -> float:
    farmer = frontier.farmers[seat]
    within_reach = room(farmer.at, frontier.open_to(seat))
    worked = [land for square, land in frontier.land.items() if land.owner == seat and within_reach >> square & 1]
    wealth = farmer.coins + PRICE * farmer.items["rifle"] + sum(map(ripeness, worked))
    return len(worked) + ROOM * within_reach.bit_count() + COIN * wealth


def ripeness(land: Land) -> float:
    """The part of a growing crop's price that has been worked for."""
    if not land.crop or land.is_finished:
        return 0
    ripe, coins = CROPS[land.crop]
    return coins * land.cubes / (ripe + 1)
