"""The rule of thumb: gather five of your own beans, plant them together, spoil the leader's cups, and harvest."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from showring.games.reap_what_you_sow.beans import CROPS, LARVA, SEATS, SMALLEST_HARVEST, harvest_points
from showring.games.reap_what_you_sow.rules import BAG
from showring.games.reap_what_you_sow.view import PlotView, ReapWhatYouSowView

#: The points that are worth a turn: to harvest them, to plant for them, and to deny them to a rival.
WORTH_HARVESTING, WORTH_PLANTING, WORTH_SPOILING = 4, 4, 10
#: In points, what a cup on the board is worth towards the bonus.
CUP = 4
WEED = "weed"


def choose(view: ReapWhatYouSowView, legal_actions: Sequence[str], random: Random) -> str:
    (seat,) = view["to_move"]
    if view["phase"] == "choose":
        return min(legal_actions, key=lambda action: view["growers"][CROPS.index(action.split()[1])]["cups"])
    crop, plots = CROPS[seat], list(view["plots"].items())
    random.shuffle(plots)
    cups = {name: (plot["crop"], likely_beans(plot, seat)) for name, plot in plots if plot["crop"]}
    own = {name: beans for name, (grown, beans) in cups.items() if grown == crop}
    others = (grower for grower in view["growers"] if grower["crop"] != crop)
    leader = max(others, key=lambda grower: grower["points"] + CUP * grower["cups"])
    # Seats that spoil every cup leave no harvest to match the bonus, which an idle seat then takes.
    rivals = {name: cup for name, cup in cups.items() if cup[0] == leader["crop"]}
    weeds = [kind for kind in view["hand"] if kind != crop]
    sown, sowing = _best_sowing(crop, own, view["hand"].get(crop, 0))
    denied, spoiling = _best_spoiling(rivals, random.sample(weeds, len(weeds)))
    if view["phase"] == "plant":
        return spoiling if denied else "done"
    ripest = max(own, key=lambda name: harvest_points(crop, own[name]), default=None)
    farms = [grower["cups"] for grower in view["growers"]]
    if view["last_bag"] and farms[seat] >= max(farms[:seat] + farms[seat + 1 :]) >= farms[seat] - 1:
        return f"collect {BAG} {BAG}"  # a harvest would cost the bonus, so hurry the end along
    if ripest and harvest_points(crop, own[ripest]) >= WORTH_HARVESTING:
        return f"harvest {ripest}"
    if denied >= WORTH_SPOILING:
        return spoiling
    if sown >= WORTH_PLANTING:
        return sowing
    appeal = {crop: 3, LARVA: 2, BAG: 1}
    collections = [action for action in legal_actions if action.startswith("collect")]
    return max(collections, key=lambda action: sum(appeal.get(source, 0) for source in action.split()))


def likely_beans(plot: PlotView, seat: int) -> dict[str, int]:
    """What a cup holds, if its owner plants only its own crop there and nobody else does."""
    if not plot["left_over"] and not any(plot["planted"]):
        return {}
    beans = Counter(plot["left_over"]) + Counter(plot["yours"])
    for other in SEATS:
        if other != seat:
            beans[CROPS[other] if CROPS[other] == plot["crop"] else WEED] += plot["planted"][other]
    return +beans


def _best_sowing(crop: str, own: dict[str, dict[str, int]], held: int) -> tuple[int, str]:
    """The most points that one handful adds to a cup, by the smallest such handful, and the action."""
    sowings = [
        (points_added(crop, beans, crop, count), f"plant {count} {crop} {name}")
        for count in range(1, min(held, SMALLEST_HARVEST) + 1)
        for name, beans in own.items()
    ]
    return max(sowings, key=lambda sowing: sowing[0], default=(0, ""))


def _best_spoiling(rivals: dict[str, tuple[str, dict[str, int]]], weeds: list[str]) -> tuple[int, str]:
    """The most points that one bean takes from a rival's cup, and the action."""
    spoilings = [
        (-points_added(grown, beans, kind, 1), f"plant 1 {kind} {name}")
        for name, (grown, beans) in rivals.items()
        if harvest_points(grown, beans)
        for kind in weeds
    ]
    return max([(0, ""), *spoilings], key=lambda spoiling: spoiling[0])


def points_added(crop: str, beans: dict[str, int], kind: str, count: int) -> int:
    return harvest_points(crop, {**beans, kind: beans.get(kind, 0) + count}) - harvest_points(crop, beans)
