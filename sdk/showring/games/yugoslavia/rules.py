"""The rules of Yugoslavia."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Self

from showring.games.auctions import OnceAround, why_no_bid
from showring.games.cards import copies, without
from showring.games.rng import Rng
from showring.games.state import State
from showring.games.yugoslavia.land import CHAINS, COUNTERS, GRID, GROWS_ON, INCOME, SOILS, areas, future_profit
from showring.games.yugoslavia.view import Phase, Tile, YugoslaviaView

STARTING_CASH = 10
COUNTERS_A_ROUND = 2
LOG_LINES = 6

_LOOKS = {chain: "look " + " ".join(GRID.names[tile] for tile in chain) for chain in CHAINS}
#: What a seat is told when its action doesn't belong to the phase.
_TASKS = {
    "look": "it is time to look at a chain of tiles, as in {example}",
    "choose": "it is time to put up two tiles, as in {example}",
    "bid": "it is time to bid or pass",
    "take": "it is time to take a counter, as in {example}",
    "plant": "it is time to plant a counter or say done",
    "sell": "you still owe {owed} in fees, so sell a counter, as in {example}",
}


class YugoslaviaState(State):
    useful_lead = 24.0
    actions_are_open = True

    def __init__(self, seats: int, rng: Rng) -> None:
        self.seats, self.rng = seats, rng
        self.soil: list[str] = []
        self.owner: dict[int, int] = {}
        self.seen_by: list[tuple[int, ...]] = [()] * len(GRID.squares)
        #: The counters on tiles: planted this round and face up, or planted last round and face down.
        self.growing: dict[int, str] = {}
        self.fallow: dict[int, str] = {}
        self.pool: list[str] = []
        self.face_up: list[str] = []
        self.counters: list[list[str]] = [[] for _ in range(seats)]
        self.payments: list[tuple[int, ...]] = [()] * seats
        self.fees_owed = [0] * seats
        self.round = 0
        self.phase: Phase = "look"
        self.chain: tuple[int, ...] = ()
        self.lots: list[int] = []
        self.auction = OnceAround(seats, 0)
        self.winners: list[int] = []
        self.log: tuple[str, ...] = ()

    @classmethod
    def dealt(cls, seats: int, rng: Rng) -> Self:
        state = cls(seats, rng)
        state.soil = rng.shuffled(copies(SOILS))
        state.pool = rng.shuffled(copies(COUNTERS))
        state._begin_round()
        return state

    @classmethod
    def from_view(cls, view: YugoslaviaView, rng: Rng) -> Self:
        state = cls(len(view["cash"]), rng)
        tiles = [view["tiles"][name] for name in GRID.names]
        unseen = rng.shuffled(without(copies(SOILS), [tile["soil"] for tile in tiles if tile["soil"]]))
        state.soil = [tile["soil"] or unseen.pop() for tile in tiles]
        state.seen_by = [tuple(tile["seen_by"]) for tile in tiles]
        for square, tile in enumerate(tiles):
            if tile["owner"] is not None:
                state.owner[square] = tile["owner"]
            if tile["crop"]:
                (state.fallow if tile["fallow"] else state.growing)[square] = tile["crop"]
        state.pool, state.face_up = rng.shuffled(copies(view["pool"])), list(view["face_up"])
        state.counters = [list(counters) for counters in view["counters"]]
        state.payments, state.fees_owed = [tuple(paid) for paid in view["payments"]], list(view["fees_owed"])
        state.round, state.phase, state.to_move = view["round"], view["phase"], tuple(view["to_move"])
        state.chain = tuple(GRID.by_name[name] for name in view["chain"])
        state.lots = [GRID.by_name[name] for name in view["lots"]]
        state.auction = OnceAround(state.seats, state.active, tuple(view["bids"]))
        state.winners, state.log = list(view["winners"]), tuple(view["log"])
        if state.phase == "over":
            state._count_cash()
        return state

    def view(self, seat: int | None) -> YugoslaviaView:
        return {
            "seat": seat,
            "to_move": list(self.to_move),
            "round": self.round,
            "phase": self.phase,
            "active": self.active,
            "tiles": {name: self._tile_view(tile, seat) for tile, name in enumerate(GRID.names)},
            "chain": [GRID.names[tile] for tile in self.chain],
            "lots": [GRID.names[tile] for tile in self.lots],
            "bids": list(self.auction.bids),
            "winners": list(self.winners),
            "face_up": list(self.face_up),
            "pool": {crop: self.pool.count(crop) for crop in COUNTERS},
            "counters": [sorted(counters) for counters in self.counters],
            "cash": [self.cash(other) if other == seat or self.outcome else None for other in range(self.seats)],
            "payments": [list(paid) for paid in self.payments],
            "fees_owed": list(self.fees_owed),
            "log": list(self.log),
        }

    def _tile_view(self, tile: int, seat: int | None) -> Tile:
        return {
            "soil": self.soil[tile] if self._knows(seat, tile) else None,
            "owner": self.owner.get(tile),
            "crop": self.growing.get(tile) or self.fallow.get(tile),
            "fallow": tile in self.fallow,
            "seen_by": list(self.seen_by[tile]),
        }

    def hidden_from(self, seat: int) -> dict[str, object]:
        unseen = [soil for tile, soil in enumerate(self.soil) if not self._knows(seat, tile)]
        return {"the face-down tiles": unseen, "the order of the pool": list(self.pool)}

    def _knows(self, seat: int | None, tile: int) -> bool:
        return tile in self.owner or seat in self.seen_by[tile]

    @property
    def active(self) -> int:
        return (self.round - 1) % self.seats

    def cash(self, seat: int) -> int:
        return STARTING_CASH + sum(self.payments[seat])

    def land(self, seat: int) -> dict[int, str]:
        """The soil of each tile that this seat owns."""
        return {tile: self.soil[tile] for tile in sorted(self.owner) if self.owner[tile] == seat}

    def all_counters(self, seat: int) -> list[str]:
        planted = (self.growing | self.fallow).items()
        return self.counters[seat] + [crop for tile, crop in planted if self.owner[tile] == seat]

    def scores(self) -> list[int]:
        return [self.cash(seat) for seat in range(self.seats)]

    def prospects(self) -> list[float]:
        return self._chances([self._likely_cash(seat) for seat in range(self.seats)])

    def _likely_cash(self, seat: int) -> float:
        """A guess at a seat's final cash, with the auction in progress going to its leader."""
        land, cash = self.land(seat), self.cash(seat)
        if self.auction.leader == seat:
            land[self.lots[0]] = self.soil[self.lots[0]]
            cash -= self.auction.price
        if self.phase == "plant":
            cash += self._income(seat)
        return cash + future_profit(land, self.all_counters(seat), len(GRID.squares) - len(self.owner))

    def _income(self, seat: int) -> int:
        return sum(INCOME[crop] for tile, crop in self.growing.items() if self.owner[tile] == seat)

    def _actions(self, seat: int) -> Sequence[str]:
        match self.phase:
            case "look":
                return [look for chain, look in _LOOKS.items() if self.owner.keys().isdisjoint(chain)]
            case "choose":
                return [f"auction {GRID.names[one]} {GRID.names[two]}" for one, two in permutations(self.chain, 2)]
            case "bid":
                return self.auction.actions(self.cash(seat))
            case "take":
                return [f"take {crop}" for crop in COUNTERS if crop in self.face_up]
            case "plant":
                return [*self._plantings(seat), "done"]
            case _:
                planted = [tile for tile in self.land(seat) if tile in self.growing]
                held = [crop for crop in COUNTERS if crop in self.counters[seat]]
                return [f"sell {counter}" for counter in (*held, *(GRID.names[tile] for tile in planted))]

    def _plantings(self, seat: int) -> list[str]:
        bare = [tile for tile in self.land(seat) if tile not in self.growing and tile not in self.fallow]
        crops = [crop for crop in COUNTERS if crop in self.counters[seat]]
        return [f"plant {crop} {GRID.names[t]}" for crop in crops for t in bare if self.soil[t] in GROWS_ON[crop]]

    def _play(self, actions: Mapping[int, str]) -> None:
        (seat,) = self.to_move
        match actions[seat].split():
            case ["look", *names]:
                self._look(seat, names)
            case ["auction", *names]:
                self.lots = [GRID.by_name[name] for name in names]
                self._note(f"seat {seat} puts up {' and '.join(names)}")
                self._ask("bid", seat)
            case ["take", crop]:
                self.face_up.remove(crop)
                self.counters[seat].append(crop)
                self._note(f"seat {seat} takes {crop}")
                self._hand_out_counters(self._turn_order(seat)[1:])
            case ["plant", crop, name]:
                self.counters[seat].remove(crop)
                self.growing[GRID.by_name[name]] = crop
                self._note(f"seat {seat} plants {crop} on {name}")
                self._plant_crops(self._turn_order(seat))
            case ["done"]:
                self._plant_crops(self._turn_order(seat)[1:])
            case ["sell", counter]:
                self._sell(seat, counter)
            case _:
                self._bid(actions[seat])

    def _begin_round(self) -> None:
        self.round += 1
        self.face_up = [self.pool.pop() for _ in range(COUNTERS_A_ROUND)]
        self.auction, self.winners = OnceAround(self.seats, self.active), []
        self._ask("look", self.active)

    def _look(self, seat: int, names: Sequence[str]) -> None:
        self.chain = tuple(GRID.by_name[name] for name in names)
        for tile in self.chain:
            self.seen_by[tile] = tuple(sorted({*self.seen_by[tile], seat}))
        self._note(f"seat {seat} looks at {', '.join(names)}")
        self._ask("choose", seat)

    def _bid(self, action: str) -> None:
        self.auction = self.auction.after(action)
        if self.auction.bidder is not None:
            self._ask("bid", self.auction.bidder)
            return
        self._award_lot()
        if self.lots:
            self._ask("bid", self.active)
        else:
            self.chain = ()
            self._hand_out_counters(self._turn_order(self.active))

    def _award_lot(self) -> None:
        tile, price = self.lots.pop(0), self.auction.price
        winner = self.active if self.auction.leader is None else self.auction.leader
        self._pay(winner, -price)
        self.owner[tile] = winner
        self.winners.append(winner)
        self.auction = OnceAround(self.seats, self.active)
        self._announce(f"seat {winner} wins {GRID.names[tile]} ({self.soil[tile]}) for {price}")

    def _hand_out_counters(self, waiting: Sequence[int]) -> None:
        losers = [seat for seat in waiting if seat not in self.winners]
        if losers and self.face_up:
            self._ask("take", losers[0])
            return
        self._return_to_pool(self.face_up)
        self.face_up = []
        self._plant_crops(self._turn_order(self.active))

    def _plant_crops(self, waiting: Sequence[int]) -> None:
        for seat in waiting:
            if self._plantings(seat):
                self._ask("plant", seat)
                return
        self._retrieve_fallow_counters()
        self._collect_income()
        self._charge_fees()
        self._force_sales()

    def _retrieve_fallow_counters(self) -> None:
        for tile, crop in self.fallow.items():
            self.counters[self.owner[tile]].append(crop)
        self.fallow = {}

    def _collect_income(self) -> None:
        incomes = [self._income(seat) for seat in range(self.seats)]
        for seat, income in enumerate(incomes):
            self._pay(seat, income)
        self._announce(f"income by seat: {', '.join(map(str, incomes))}")

    def _charge_fees(self) -> None:
        fees = [areas(self.land(seat)) for seat in range(self.seats)]
        for seat, fee in enumerate(fees):
            paid = min(fee, self.cash(seat))
            self._pay(seat, -paid)
            self.fees_owed[seat] = fee - paid
        self._announce(f"fees by seat: {', '.join(map(str, fees))}")

    def _force_sales(self) -> None:
        for seat in self._turn_order(self.active):
            if self.fees_owed[seat] and self.all_counters(seat):
                self._ask("sell", seat)
                return
            self.fees_owed[seat] = 0  # nobody goes below nothing
        self._end_round()

    def _sell(self, seat: int, counter: str) -> None:
        if counter in COUNTERS:
            self.counters[seat].remove(counter)
        else:
            counter = self.growing.pop(GRID.by_name[counter])
        self._return_to_pool([counter])
        self.fees_owed[seat] -= 1
        self._note(f"seat {seat} sells {counter} to pay a fee")
        self._force_sales()

    def _end_round(self) -> None:
        self.fallow, self.growing = self.growing, {}
        if any(map(self.owner.keys().isdisjoint, CHAINS)):
            self._begin_round()
        else:
            self._count_cash()

    def _count_cash(self) -> None:
        self.phase = "over"
        merits = [(self.cash(seat), len(self.all_counters(seat))) for seat in range(self.seats)]
        self._finish(merits, "no chain of three tiles is left")

    def _turn_order(self, first: int) -> list[int]:
        """From this seat clockwise, as far as the seat before the active one."""
        return [(self.active + step) % self.seats for step in range((first - self.active) % self.seats, self.seats)]

    def _ask(self, phase: Phase, seat: int) -> None:
        self.phase, self.to_move = phase, (seat,)

    def _pay(self, seat: int, amount: int) -> None:
        if amount:
            self.payments[seat] += (amount,)

    def _return_to_pool(self, counters: Sequence[str]) -> None:
        if counters:
            self.pool = self.rng.shuffled([*self.pool, *counters])

    def _announce(self, line: str) -> None:
        self._note(line)
        self._announce_to_all(line)

    def _note(self, line: str) -> None:
        self.log = (*self.log, line)[-LOG_LINES:]

    def _why_illegal(self, seat: int, action: str) -> str | None:
        match self.phase, action.split(" "):
            case "look", ["look", *_]:
                return "name three unclaimed tiles joined side to side, in board order: a1 to e1, then a2 and so on"
            case "choose", ["auction", *_]:
                return f"name two of {', '.join(GRID.names[tile] for tile in self.chain)}"
            case "bid", ["bid", *_]:
                return why_no_bid(action, self.auction.price + 1, self.cash(seat))
            case "take", ["take", _]:
                return f"the face-up counters are {' and '.join(self.face_up)}"
            case "plant", ["plant", crop, name] if crop in COUNTERS and name in GRID.by_name:
                return self._why_not_planted(seat, crop, GRID.by_name[name])
            case "plant", ["plant", *_]:
                return f"name a crop and a tile, as in {self._legal(seat)[0]}"
            case "sell", ["sell", crop] if crop in COUNTERS:
                return f"you hold no {crop}; a planted counter is sold by its square"
            case "sell", ["sell", name] if name in GRID.by_name:
                return "no counter of yours is on that tile"
        return _TASKS[self.phase].format(example=self._legal(seat)[0], owed=self.fees_owed[seat])

    def _why_not_planted(self, seat: int, crop: str, tile: int) -> str:
        if crop not in self.counters[seat]:
            return f"you hold no {crop}"
        if self.owner.get(tile) != seat:
            return "you don't own that tile"
        if tile in self.fallow:
            return "last round's counter still lies there, face down"
        return "it is already planted" if tile in self.growing else f"{crop} can't grow on {self.soil[tile]} soil"
