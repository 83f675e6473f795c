"""The rules of You Reap What You (and others) Sow."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Self

from showring.games.outcome import TURN_CAP_REACHED
from showring.games.reap_what_you_sow.beans import (
    BEANS,
    BONUS,
    CROPS,
    GRID,
    LARVA,
    MULTICOLOURED,
    SEATS,
    SMALLEST_HARVEST,
    SUCCESSORS,
    Beans,
    Grower,
    Plot,
    add,
    describe,
    draw_from,
    harvest_points,
    in_order,
    tally,
)
from showring.games.reap_what_you_sow.view import GrowerView, Phase, ReapWhatYouSowView, plot_view
from showring.games.rng import Rng
from showring.games.state import State

CUPS = 10
CUPS_AT_THE_START = 5
ROW = 5
HANDFUL = 5
TURN_CAP = 750
LOG_LINES = 6
BAG = "bag"
LAST_BEAN_DRAWN = "the multicoloured bean was drawn"


class ReapWhatYouSowState(State):
    useful_lead = 10.0

    def __init__(self, rng: Rng) -> None:
        self.rng = rng
        self.plots: dict[str, Plot] = {}
        self.growers = [Grower() for _ in SEATS]
        self.bag, self.bag_at_most = dict(BEANS), dict(BEANS)
        self.row: list[str] = []
        self.set_aside: Beans = {}
        self.larvae_gone = 0
        self.turn = 1
        self.phase: Phase = "turn"
        self.last_bag = False
        #: The plot whose next crop the harvester must choose.
        self.harvested: str | None = None
        #: By cup, the beans planted in this turn. Only the totals are told, since handfuls show how kinds group.
        self.sown: dict[str, int] = {}
        self.log: tuple[str, ...] = ()
        self.to_move = (0,)

    @classmethod
    def dealt(cls, rng: Rng) -> Self:
        state = cls(rng)
        state.plots = dict(zip(GRID.names, map(Plot, rng.shuffled(CROPS * CUPS_AT_THE_START)), strict=True))
        state._refill_row()
        return state

    def view(self, seat: int | None) -> ReapWhatYouSowView:
        own = Grower() if seat is None else self.growers[seat]
        return {
            "seat": seat,
            "to_move": list(self.to_move),
            "turn": self.turn,
            "phase": self.phase,
            "plots": {name: plot_view(plot, seat) for name, plot in self.plots.items()},
            "harvested": self.harvested,
            "growers": [self._grower_view(other, cups) for other, cups in enumerate(self.cups())],
            "hand": in_order(own.hand),
            "row": list(self.row),
            "bag": sum(self.bag.values()),
            "last_bag": self.last_bag,
            "bag_at_most": in_order(self.bag_at_most),
            "drawn": in_order(own.drawn),
            "set_aside": in_order(self.set_aside),
            "larvae_gone": self.larvae_gone,
            "log": list(self.log),
        }

    def _grower_view(self, seat: int, cups: int) -> GrowerView:
        grower = self.growers[seat]
        return {
            "crop": CROPS[seat],
            "points": grower.points,
            "cups": cups,
            "beans": sum(grower.hand.values()),
            "shown": in_order(grower.shown),
            "shown_earlier": in_order(grower.shown_earlier),
        }

    def hidden_from(self, seat: int) -> dict[str, object]:
        return {
            "the rivals' hands": [in_order(self.growers[other].hand) for other in SEATS if other != seat],
            "the cups": [in_order(plot.contents) for plot in self.plots.values()],
            "the bag": in_order(self.bag),
        }

    def cups(self) -> list[int]:
        """How many farms each seat has on the board."""
        crops = [plot.crop for plot in self.plots.values()]
        return [crops.count(crop) for crop in CROPS]

    def scores(self) -> list[int]:
        return [grower.points for grower in self.growers]

    def prospects(self) -> list[float]:
        # Beans in hand and in cups are discounted, since rivals will spoil some. Farms matter most near the end.
        farm = BONUS / (4 if self.last_bag else 12)
        hopes = [
            grower.points + 0.6 * grower.hand.get(crop, 0) + farm * cups
            for grower, crop, cups in zip(self.growers, CROPS, self.cups(), strict=True)
        ]
        for plot in self.plots.values():
            if plot.crop and len(plot.beans) >= SMALLEST_HARVEST:
                hopes[CROPS.index(plot.crop)] += 0.7 * harvest_points(plot.crop, plot.contents)
        return self._chances(hopes)

    def _actions(self, seat: int) -> list[str]:
        if self.harvested:
            return [f"choose {crop}" for crop in self._successors(self.plots[self.harvested])]
        cups = tuple(name for name, plot in self.plots.items() if plot.crop)
        actions = ["done"] if self.phase == "plant" else [*self._collections(), *self._harvests(seat)]
        for kind, held in in_order(self.growers[seat].hand).items():
            actions += _plantings(kind, min(held, HANDFUL), cups)
        return actions

    def _collections(self) -> list[str]:
        pairs = combinations_with_replacement([*in_order(tally(self.row)), BAG], 2)
        return [f"collect {one} {two}" for one, two in pairs if one != two or one == BAG or self.row.count(one) > 1]

    def _harvests(self, seat: int) -> list[str]:
        return [f"harvest {name}" for name, plot in self.plots.items() if plot.crop == CROPS[seat]]

    def is_behind_a_screen(self) -> bool:
        return self.phase == "plant"

    def _shown_of(self, actions: Mapping[int, str]) -> Mapping[int, str]:
        return {seat: action for seat, action in actions.items() if not action.startswith(("plant", "done"))}

    def _play(self, actions: Mapping[int, str]) -> None:
        (seat,) = self.to_move
        self.phase = "turn"
        match actions[seat].split():
            case ["collect", *sources]:
                self._collect(seat, sources)
            case ["plant", count, kind, name]:
                self._plant(seat, int(count), kind, name)
            case ["harvest", name]:
                self._harvest(seat, name)
            case ["choose", crop] if self.harvested:
                self._place_cup(self.harvested, crop)
                self.harvested = None
        if self.phase == "turn" and not self.outcome:
            self._end_turn(seat)

    def _collect(self, seat: int, sources: Sequence[str]) -> None:
        self._note(f"seat {seat} collects {' and '.join(sources).replace(BAG, 'one unseen')}")
        for source in sources:
            if source != BAG:
                self.row.remove(source)
                self.growers[seat].take(source, openly=True)
            elif kind := self._draw():
                self.growers[seat].take(kind, openly=False)
                self._refill_bag()
        self._refill_row()

    def _refill_row(self) -> None:
        while len(self.row) < ROW and (kind := self._draw()):
            self.row.append(kind)
            add(self.bag_at_most, kind, -1)
            self._refill_bag()

    def _draw(self) -> str | None:
        """A bean from the bag, or None once the multicoloured one has ended the game."""
        kind = None if self.outcome else draw_from(self.bag, self.rng)
        if kind == MULTICOLOURED:
            self._count_farms(LAST_BEAN_DRAWN)
        return None if self.outcome else kind

    def _refill_bag(self) -> None:
        if not self.bag:
            self.bag_at_most, self.set_aside, self.last_bag = in_order(self.set_aside), {}, True
            self.bag = self.bag_at_most | {MULTICOLOURED: 1}
            for grower in self.growers:
                grower.drawn = {}
            self._announce("the bag is refilled, with the multicoloured bean")

    def _plant(self, seat: int, count: int, kind: str, name: str) -> None:
        grower, plot = self.growers[seat], self.plots[name]
        add(grower.hand, kind, -count)
        self.plots[name] = Plot(plot.crop, plot.beans + ((seat, kind),) * count)
        while grower.shown:
            add(grower.shown_earlier, *grower.shown.popitem())
        add(self.sown, name, count)
        if grower.hand:
            self.phase = "plant"

    def _harvest(self, seat: int, name: str) -> None:
        crop, beans = CROPS[seat], in_order(self.plots[name].contents)
        points, larvae = harvest_points(crop, beans), beans.get(LARVA, 0)
        self.growers[seat].points += points
        self._announce(f"seat {seat} harvests {name} for {points}: {describe(beans)}")
        self._strike_off_shown(self.plots[name])
        beans.pop(LARVA, None)
        if larvae > 1:
            self._infest(name, larvae, beans)
        else:
            if larvae:
                self.growers[seat].take(LARVA, openly=True)
            self._rotate(name, crop, beans)
        self._fill_waiting_plot(crop)

    def _strike_off_shown(self, plot: Plot) -> None:
        """Any of a cup's beans may be one that a planter was seen to take."""
        planted = tally(kind for planter, kind in plot.beans if planter is not None)
        for seat, share in enumerate(plot_view(plot, None)["planted"]):
            for kind, count in planted.items():
                add(self.growers[seat].shown_earlier, kind, -min(count, share))

    def _infest(self, name: str, larvae: int, beans: Beans) -> None:
        del self.plots[name]
        self.larvae_gone += larvae
        for kind, count in beans.items():
            add(self.set_aside, kind, count)
        self._announce(f"{name} is infested for good")

    def _rotate(self, name: str, crop: str, beans: Beans) -> None:
        spent = {kind: beans.pop(kind, 0) for kind in (crop, *SUCCESSORS[crop])}
        for kind, count in spent.items():
            add(self.set_aside, kind, count)
        left_over = tuple((None, kind) for kind, count in beans.items() for _ in range(count))
        self.plots[name] = Plot(None, left_over, follows=crop)
        successors = self._successors(self.plots[name])
        favourites = [kind for kind in successors if spent[kind] == max(map(spent.__getitem__, successors))]
        if len(favourites) > 1:
            self.phase, self.harvested = "choose", name
        elif favourites:
            self._place_cup(name, favourites[0])

    def _successors(self, plot: Plot) -> list[str]:
        """The crops that may go on an empty plot, and whose growers have a cup to spare."""
        cups = dict(zip(CROPS, self.cups(), strict=True))
        return [crop for crop in SUCCESSORS.get(plot.follows or "", ()) if cups[crop] < CUPS]

    def _fill_waiting_plot(self, crop: str) -> None:
        for name, plot in self.plots.items():
            if plot.follows and crop in self._successors(plot):
                self._place_cup(name, crop)

    def _place_cup(self, name: str, crop: str) -> None:
        self.plots[name] = replace(self.plots[name], crop=crop, follows=None)
        self._announce(f"{crop} is next on {name}")

    def _end_turn(self, seat: int) -> None:
        for name in sorted(self.sown):
            self._announce(f"seat {seat} plants {self.sown.pop(name)} in {name}")
        if self.turn == TURN_CAP:
            self._count_farms(TURN_CAP_REACHED)
        else:
            self.turn, self.to_move = self.turn + 1, ((seat + 1) % len(SEATS),)

    def _count_farms(self, reason: str) -> None:
        cups = self.cups()
        leaders = [seat for seat in SEATS if cups[seat] == max(cups)]
        for seat in leaders:
            self.growers[seat].points += BONUS // len(leaders)
        self._announce(f"{reason}; {BONUS // len(leaders)} for most farms to seat {' and '.join(map(str, leaders))}")
        self.close(reason)

    def close(self, reason: str) -> None:
        self._finish(self.scores(), reason)

    def _announce(self, line: str) -> None:
        self._note(line)
        self._announce_to_all(line)

    def _note(self, line: str) -> None:
        self.log = (*self.log, line)[-LOG_LINES:]

    def _why_illegal(self, seat: int, action: str) -> str | None:
        if self.harvested:
            successors = " or ".join(self._successors(self.plots[self.harvested]))
            return f"first choose the next crop for {self.harvested}: {successors}"
        match action.split(" "):
            case ["collect" | "harvest", *_] if self.phase == "plant":
                return "a turn is one action, and you have begun to plant"
            case ["collect", *sources]:
                for kind in BEANS:
                    if sources.count(kind) > self.row.count(kind):
                        return f"the row holds {self.row.count(kind)} {kind}"
                return f"name two beans from the row or the bag, in this order: {', '.join([*BEANS, BAG])}"
            case ["harvest", name] if name in GRID.by_name:
                return f"you may harvest only your own {CROPS[seat]} cups"
            case ["plant", _, kind, name] if kind in BEANS and name in GRID.by_name:
                if name not in self.plots or not self.plots[name].crop:
                    return f"there is no cup on {name}"
                return f"you hold {self.growers[seat].hand.get(kind, 0)} {kind}, and a handful is 1 to {HANDFUL}"
        return None


@lru_cache(maxsize=256)
def _plantings(kind: str, most: int, cups: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"plant {count} {kind} {name}" for count in range(1, most + 1) for name in cups)
