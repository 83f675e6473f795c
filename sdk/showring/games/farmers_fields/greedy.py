"""The rule of thumb for Farmer's Fields: settle on one crop, and reach for it where the others may not."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from showring.games.farmers_fields.fields import CROPS, EMPTY, REGIONS, STONE, land_of, squares_under
from showring.games.farmers_fields.rules import SKIP
from showring.games.farmers_fields.view import FieldsView, Own

#: What a crop other than the favourite is worth. Only the Quantity Goal wants it.
SIDE_CROP = 0.2
#: For each rival and each square of a region, the chance of losing a crop to a smaller or an equal one.
CROWDING = 0.012
#: The richest spots draw a crowd, so each region's worth is raised at random by up to this many times itself.
WHIM = 3.0


def choose(view: FieldsView, legal_actions: Sequence[str], random: Random) -> str:
    choices = legal_actions[:-1]
    if not choices or view["own"] is None:
        return SKIP
    if reckoning := view["reckoning"]:  # for whoever has earned it, be it a token or the last place
        extreme = max if view["phase"] == "token vote" else min
        return extreme(choices, key=lambda action: reckoning["results"][int(action.split()[1])]["quantity"])
    land = land_of(view["fields"])
    picked = squares_under(view["own"]["picks"])
    favourite = _favourite(view["own"], [land[square] for square in picked], land, random)
    if view["phase"] == "rush":
        return next((action for action in choices if CROPS[favourite] not in action), SKIP)
    worth = {**dict.fromkeys(CROPS, SIDE_CROP), favourite: 1, EMPTY: 0, STONE: -10}
    gains = [0 if square in picked else worth[letter] for square, letter in enumerate(land)]

    def promise(action: str) -> float:
        squares = REGIONS[action].squares
        chance = 1 - CROWDING * view["seats"] * len(squares)
        return chance * sum([gains[square] for square in squares]) * (1 + WHIM * random.random())

    return max(choices, key=promise)


def _favourite(own: Own, reached_for: Sequence[str], land: str, random: Random) -> str:
    """The crop that this seat has most of, among those still growing."""
    held = Counter(reached_for)
    held.update(L=own["total"]["leek"], C=own["total"]["carrot"], R=own["total"]["radish"])
    return max(CROPS, key=lambda crop: (crop in land, held[crop], random.random()))
