"""Yugoslavia's rule of thumb: keep the land in one piece, and bid a share of what a tile will earn."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from random import Random

from showring.games.auctions import PASS
from showring.games.rng import Rng
from showring.games.yugoslavia.land import GRID, GROWS_ON, INCOME, SOILS, future_profit
from showring.games.yugoslavia.rules import YugoslaviaState
from showring.games.yugoslavia.view import YugoslaviaView

#: The share of a tile's worth that is bid while other seats have still to speak.
BID_SHARE = 0.35


def choose(view: YugoslaviaView, legal_actions: Sequence[str], random: Random) -> str:
    state = YugoslaviaState.from_view(view, Rng(0))
    (seat,) = state.to_move
    land, counters = state.land(seat), state.all_counters(seat)
    unclaimed = len(GRID.squares) - len(state.owner)
    unseen = Counter(SOILS) - Counter(tile["soil"] or "" for tile in view["tiles"].values())
    profit = future_profit(land, counters, unclaimed)

    @cache
    def tile_worth(name: str) -> float:
        known = view["tiles"][name]["soil"]
        soils = Counter([known]) if known else unseen
        profits = (n * future_profit(land | {GRID.by_name[name]: s}, counters, unclaimed) for s, n in soils.items())
        return sum(profits) / soils.total() - profit

    def counter_worth(crop: str) -> float:
        return future_profit(land, [*counters, crop], unclaimed) - profit

    def gain(action: str) -> float:
        match action.split():
            case ["look" | "auction", *names]:
                return sum(map(tile_worth, names))
            case ["take", crop]:
                return counter_worth(crop)
            case ["plant", crop, name]:
                return INCOME[crop] - GROWS_ON[crop].index(state.soil[GRID.by_name[name]]) / 10
            case ["sell", counter]:
                return -INCOME[counter if counter in INCOME else state.growing[GRID.by_name[counter]]]
        return 0

    if view["phase"] == "bid":
        # Winning a tile forfeits this round's counter.
        forfeited = max(map(counter_worth, state.face_up)) * _is_due_a_counter(state, seat)
        return _bid(state, tile_worth(view["lots"][0]) - forfeited, legal_actions)
    return max(legal_actions, key=lambda action: (gain(action), random.random()))


def _is_due_a_counter(state: YugoslaviaState, seat: int) -> bool:
    """Whether it gets one if it wins nothing, and the active seat wins the rest."""
    in_turn = [(state.active + step) % state.seats for step in range(1, state.seats)]
    return seat not in state.winners and seat not in [other for other in in_turn if other not in state.winners][2:]


def _bid(state: YugoslaviaState, worth: float, legal_actions: Sequence[str]) -> str:
    if not state.auction.bids:  # a lot that draws no bid is the opener's for nothing
        return PASS
    speaks_last = len(state.auction.bids) == state.seats - 1
    least = state.auction.price + 1
    amount = least if speaks_last else max(least, min(round(worth * BID_SHARE), state.cash(state.to_move[0])))
    return f"bid {amount}" if amount < worth and f"bid {amount}" in legal_actions else PASS
