"""Why an action is not legal."""

from showring.games.seeds_of_war.land import Land
from showring.games.seeds_of_war.tables import MINERAL_OF

#: By phase, its verbs and the rule that each obeys.
RULES = {
    "bid": {"bid": "bid 0 to 20, above any standing bid, and not on the crop where you were just outbid"},
    "place": {
        "place": "lieutenants go first, in your field and clear of a rival's; then troops join them, majors first"
    },
    "plant": {
        "plant": "name a crop and a hex, and then any nitrogen, as in plant weremelon b2 with 1 nitrogen",
        "play": "only mineral-deposits is played outside a battle",
    },
    "move": {
        "move": "name a unit of yours that has a step left, its hex, and the next; a lieutenant can't attack",
        "march": "a march takes two or more troops with a step left to the next hex",
        "boost": "pay a mineral that you have for a garlicgoyle that has used up its steps, once a hex",
    },
    "attack": {"attack": "name a hex that you share with a rival"},
    "respond": {
        "play": "that card would do nothing for your side of this battle",
        "power": "pay a mineral that you have for a grown troop's power that suits your side, once a battle",
    },
    "damage": {"hit": "name a kind of unit that you have in the battle"},
    "draw": {"discard": "discard one card"},
}


def why(land: Land, phase: str, seat: int, hand: dict[str, list[str]], action: str) -> str | None:
    verb, first, second, _, wild, *_ = [*action.split(), "", "", "", "", ""]
    if verb not in RULES[phase]:
        return f"this is the {phase} phase" if any(verb in verbs for verbs in RULES.values()) else None
    if verb in ("play", "discard") and not any(first in cards for cards in hand.values()):
        return "you hold no such card"
    if verb == "plant" and first in MINERAL_OF:
        return _why_not_planted(land, seat, first, second, wild) or RULES[phase][verb]
    if (verb, first) == ("power", "zucchini") and not land.barn_is_clear(seat):
        return "a zucchini can't rise while a rival is on your barn or attacking from it"
    return RULES[phase][verb]


def _why_not_planted(land: Land, seat: int, crop: str, spot: str, wild: str) -> str | None:
    if spot not in land.lieutenants(seat):
        return "a sprout goes on a hex with your lieutenant"
    if not land.tokens_left()[crop]:
        return f"the box has no {crop} left"
    payer, price, mineral = land.payer(seat, spot), land.price(seat, crop), MINERAL_OF[crop]
    pool, nitrogen = land.farms[payer].minerals, {str(count): count for count in range(price + 1)}.get(wild, 0)
    if pool["nitrogen"] < nitrogen:
        return f"seat {payer}'s field has {pool['nitrogen']} nitrogen"
    if pool[mineral] < price - nitrogen:
        return f"it costs {price} {mineral} or nitrogen, and seat {payer}'s field has {pool[mineral]} {mineral}"
    return None
