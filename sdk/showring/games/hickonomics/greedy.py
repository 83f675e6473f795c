"""The rule of thumb for Hick'onomics: plant for this season, make mischief in a spare turn, and bid in summer."""

from collections.abc import Callable, Sequence
from random import Random

from showring.games.cards import without
from showring.games.hickonomics.components import BUMPER, CROPS, GRAPES, MESSIN, STUMP
from showring.games.hickonomics.farm import JUG, POINTS_FOR_A_JUG
from showring.games.hickonomics.land import GRID, REACH, Land, Planting, own_crop, yields
from showring.games.hickonomics.rules import OWNERS_BONUS, PLANTING_TURNS
from showring.games.hickonomics.sampling import land_seen
from showring.games.hickonomics.view import HickView

#: What a plot is expected to bear, in harvest points, and the share of empty ones that get planted in the end.
USUAL_CROP, SHARE_PLANTED = 1.6, 0.5
#: A card leaving the hand makes room for a fresh one.
FRESH_CARD = 0.3
#: A rival's loss is worth this much of one's own gain.
SPITE = 0.4
#: A seat can win only a few towns, so it bids this many times a town's share of what is left.
FOCUS = 2.6


def choose(view: HickView, legal_actions: Sequence[str], random: Random) -> str:
    seat = view["seat"] or 0

    def best(worth: Callable[[list[str]], float]) -> str:
        return max(legal_actions, key=lambda action: (worth(action.split()), random.random()))

    match view["phase"]:
        case "plant":
            lands = [land_seen(farm) for farm in view["farms"]]
            return best(lambda words: _planting_worth(view, seat, lands, words))
        case "discard":
            land = land_seen(view["farms"][seat])
            return best(lambda words: _points(view, seat, {at: land[at] for at in land if GRID.names[at] != words[1]}))
        case "market":
            return best(lambda words: view["markets"][words[1]]["value"])
        case "bid":
            return f"bid {_bid(view, seat, random)}"
    return best(lambda words: _trading_worth(view, seat, words))


def _points(view: HickView, seat: int, land: Land) -> int:
    return sum(points for taker, points in yields(land, seat, view["season"]) if taker == seat)


def _planting_worth(view: HickView, seat: int, lands: Sequence[Land], words: Sequence[str]) -> float:
    if len(words) == 1:
        return 0
    card, plot, own = words[1], GRID.by_name[words[-1]], lands[seat]
    later_turns = PLANTING_TURNS[view["season"]] - view["turn"] // len(lands) - 1
    # With more turns to come than plots to fill, a plot is worth keeping and a turn can be spared.
    patience = min(2 * later_turns / max(len(GRID.squares) - len(own), 1), 1)
    if words[0] == "sneak":
        owner = int(words[2])
        return _mischief(card, lands[owner], owner, plot) * (1 + patience) + FRESH_CARD - 1
    gain = _points(view, seat, {**own, plot: Planting(card, seat, 0)}) - _points(view, seat, own)
    if card in BUMPER:
        to_come = sum(near not in own and near != plot for near in REACH[card][plot])
        return gain + to_come * SHARE_PLANTED * bool(later_turns) + FRESH_CARD - patience
    value = CROPS[card][view["season"]]
    row_to_come = 0 if own_crop(own, seat, plot) or not later_turns else (value + view["hand"].count(card) - 4) / 3
    kept_for_summer = (CROPS[card]["summer"] - value) / 4 if view["season"] == "spring" and not later_turns else 0
    return gain + row_to_come - kept_for_summer + FRESH_CARD - patience / 2


def _mischief(card: str, land: Land, owner: int, plot: int) -> float:
    if card not in MESSIN:
        return -SPITE * CROPS.get(card, {}).get("summer", USUAL_CROP)
    if card == GRAPES:
        return SPITE * 2
    crops = sum(land[near].by == owner if near in land else SHARE_PLANTED for near in REACH[card][plot])
    return USUAL_CROP * ((1 + SPITE) * crops if card == STUMP else SPITE * min(crops, 1))


def _bid(view: HickView, seat: int, random: Random) -> int:
    market, jugs = view["markets"][view["town"] or ""], [farm["jugs"] for farm in view["farms"]]
    if view["season"] == "spring":  # a town bought now is only a head start in summer
        return min(jugs[seat], random.randint(0, market["value"] // 2 + 1))
    bonus = [OWNERS_BONUS * (other == market["owner"]) for other in range(len(jugs))]
    enough = max(jugs[rival] + bonus[rival] for rival in range(len(jugs)) if rival != seat) + 1 - bonus[seat]
    share = market["value"] / sum(other["value"] for other in view["markets"].values() if not other["bids"])
    return max(min(round(jugs[seat] * share * FOCUS * random.uniform(1, 1.4)), jugs[seat], enough), 0)


def _trading_worth(view: HickView, seat: int, words: Sequence[str]) -> float:
    """Try once to swap a poor card for a better one, and take any offer that leaves the farm better off."""
    goods, trade = view["hand"] + [JUG] * view["farms"][seat]["jugs"], view["trade"]

    def gain(given: Sequence[str], received: Sequence[str]) -> float:
        return summer_worth([*without(goods, given), *received]) - summer_worth(goods)

    match words:
        case ["offer", _, card] if view["turn"] == seat:
            return USUAL_CROP + gain([card], [])
        case ["ask", card] if card in CROPS:
            return gain([], [card])
        case ["accept"] if trade:
            return gain(trade["asks"], trade["gives"]) - FRESH_CARD
        case ["pass" | "decline"]:
            return 0
    return -1


def summer_worth(goods: Sequence[str]) -> float:
    """In harvest points. Crops of a kind are worth more, since they can share a row."""
    crops = sum(CROPS[item]["summer"] + goods.count(item) / 2 for item in goods if item in CROPS)
    return crops + POINTS_FOR_A_JUG * sum(item == JUG or item in BUMPER for item in goods)
