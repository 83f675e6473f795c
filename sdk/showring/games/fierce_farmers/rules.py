"""The rules of Fierce Farmers: the course of a year."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Self, get_args

from showring.games.auctions import PASS, amounts_bid, best_bidders, bid_actions, why_no_bid
from showring.games.fierce_farmers.beds import CROPS, GRID, STARTING_LEVELS, Bed, Soil
from showring.games.fierce_farmers.goods import (
    BAG,
    END_OF_GAME,
    FIRST_RESERVOIR,
    GOLD,
    RESERVOIRS,
    Lot,
    Stock,
    add,
    unit_price,
)
from showring.games.fierce_farmers.outlook import standing
from showring.games.fierce_farmers.refusals import why_not
from showring.games.fierce_farmers.valley import Valley
from showring.games.fierce_farmers.view import FierceFarmersView, Phase, bed_view, valley_of
from showring.games.outcome import TURN_CAP_REACHED
from showring.games.rng import Rng
from showring.games.state import State

STARTING_GOLD = 10
STARTING_BEDS = 5
DRAW = 5
RAIN_CARDS = ("rain -1", "rain 0", "rain 1")
SAFE_YEARS = 2
YEAR_CAP = 20
#: The most that may be bid for an offering, and asked for each crop of a request.
HIGHEST_BID, HIGHEST_ASK = 100, 2
LOG_LINES = 6
PHASES: tuple[Phase, ...] = get_args(Phase)


class FierceFarmersState(State):
    useful_lead = 30.0
    actions_are_open = True

    def __init__(self, valley: Valley, rng: Rng) -> None:
        self.valley, self.rng = valley, rng
        self.seats = range(len(valley.stock))
        self.year = 1
        self.phase: Phase = "reserve"
        #: The seats that have still to act in this phase, in order.
        self.waiting: list[int] = []
        self.deals: list[Stock] = [{} for _ in self.seats]
        self.lots: list[Lot] = []
        #: The capacity of a reservoir that the seat to move has just bought.
        self.unplaced = 0
        self.rain_cards: list[int] = []
        self.log: tuple[str, ...] = ()

    @classmethod
    def dealt(cls, seats: int, rng: Rng) -> Self:
        beds = [Bed(Soil(*[rng.choice(STARTING_LEVELS) for _ in Soil._fields])) for _ in GRID.squares]
        state = cls(Valley(beds, [{GOLD: STARTING_GOLD} for _ in range(seats)]), rng)
        offerings = rng.shuffled(lot for lot in BAG if lot[0] not in CROPS and lot[0] not in RESERVOIRS)
        for stock in state.valley.stock * DRAW:
            add(stock, *offerings.pop())
        there_and_back = [*state.seats, *reversed(state.seats)]
        state.waiting = (there_and_back * STARTING_BEDS)[: seats * STARTING_BEDS]
        state._go_on()
        return state

    @classmethod
    def from_view(cls, view: FierceFarmersView, rng: Rng) -> Self:
        state = cls(valley_of(view), rng)
        state.year, state.phase, state.waiting = view["year"], view["phase"], list(view["waiting"])
        state.deals = [dict(deals) for deals in view["deals"]]
        state.lots = [(lot["goods"], lot["amount"]) for lot in view["lots"]]
        state.unplaced, state.rain_cards = view["unplaced"], list(view["rain_cards"])
        state.to_move, state.log = tuple(view["to_move"]), tuple(view["log"])
        if not state.to_move:
            state._rank(reason=state.log[-1])
        return state

    def view(self, seat: int | None) -> FierceFarmersView:
        return {
            "seat": seat,
            "to_move": list(self.to_move),
            "year": self.year,
            "phase": self.phase,
            "waiting": list(self.waiting),
            "beds": dict(zip(GRID.names, map(bed_view, self.valley.beds), strict=True)),
            "stock": [dict(stock) for stock in self.valley.stock],
            "deals": [dict(deals) for deals in self.deals],
            "lots": [{"goods": goods, "amount": amount} for goods, amount in self.lots],
            "unplaced": self.unplaced,
            "rain_cards": list(self.rain_cards),
            "scores": self.scores(),
            "log": list(self.log),
        }

    def hidden_from(self, seat: int) -> dict[str, object]:
        return {"the next draw": copy(self.rng).shuffled(self.valley.bag())[:DRAW]}

    def scores(self) -> list[int]:
        owners = [bed.owner for bed in self.valley.beds]
        return [owners.count(seat) for seat in self.seats]

    def prospects(self) -> list[float]:
        return self._chances([standing(self.valley, seat) for seat in self.seats])

    def _actions(self, seat: int) -> Sequence[str]:
        if self.unplaced:
            return [f"place {GRID.names[square]}" for square in self.valley.plots(seat)]
        match self.phase:
            case "reserve":
                verb = "reserve" if self.valley.reservoirs(seat) else "place"
                return [f"{verb} {GRID.names[square]}" for square in self.valley.plots(None)]
            case "rain":
                return RAIN_CARDS
            case "auction":
                return (PASS, *bid_actions(1, self._highest_bid(seat)))
        return [*self._work(seat), "done"]

    def _work(self, seat: int) -> list[str]:
        """What a seat may do in a phase that goes on until it is done."""
        match self.phase:
            case "sow":
                return self.valley.sowings(seat, owner=seat)
            case "claim":
                return self.valley.sowings(seat, owner=None)
            case "protect":
                return self.valley.protections(seat)
            case "plague":
                return self.valley.plagues(seat)
            case "irrigate":
                return self.valley.irrigations(seat)
        return self.valley.trades(seat, self.deals[seat])

    def _highest_bid(self, seat: int) -> int:
        goods, amount = self.lots[0]
        if goods in CROPS:
            return HIGHEST_ASK * amount if self.valley.held(seat, goods) >= amount else 0
        return min(self.valley.held(seat, GOLD), HIGHEST_BID) if self.valley.has_room_for(seat, goods) else 0

    def _play(self, actions: Mapping[int, str]) -> None:
        seat = self.to_move[0]
        if self.phase == "rain":
            self._make_rain(actions)
        elif self.phase == "auction" and not self.unplaced:
            self._settle_auction(amounts_bid(actions))
        elif actions[seat] == "done":
            self.waiting.pop(0)
        else:
            self._note(f"seat {seat}: {actions[seat]}")
            self._carry_out(seat, actions[seat])
            self._pass_the_turn()
        if not self.unplaced:
            self._go_on()

    def _carry_out(self, seat: int, action: str) -> None:
        valley, at = self.valley, GRID.by_name
        match action.split():
            case ["place", name]:
                valley.build_reservoir(seat, at[name], self.unplaced or FIRST_RESERVOIR)
                self.unplaced = 0
            case ["reserve", name]:
                valley.beds[at[name]] = Bed(valley.beds[at[name]].soil, seat)
            case ["sow", crop, name]:
                valley.sow(seat, crop, at[name])
            case ["protect", name]:
                valley.protect(seat, at[name])
            case ["plague", name]:
                valley.plague(seat, at[name])
            case ["irrigate", name, amount, "from", source]:
                valley.irrigate(at[name], int(amount), at[source])
            case ["buy" | "sell", amount, goods]:
                add(self.deals[seat], goods, -int(amount))
                self._trade(seat, (goods, int(amount)), int(amount) * unit_price(goods))

    def _pass_the_turn(self) -> None:
        """Free beds are taken one at a time, round the table. In other phases a seat goes on until it is done."""
        if self.phase == "reserve":
            self.waiting.pop(0)
        elif self.phase == "claim":
            self.waiting.append(self.waiting.pop(0))

    def _make_rain(self, actions: Mapping[int, str]) -> None:
        self.rain_cards = [int(actions[seat].split()[1]) for seat in self.seats]
        self.valley.rain(sum(self.rain_cards))
        self._announce(f"rain cards {', '.join(map(str, self.rain_cards))}: {sum(self.rain_cards):+} water on each bed")
        self.waiting = []

    def _settle_auction(self, bids: Mapping[int, int]) -> None:
        goods, amount = lot = self.lots.pop(0)
        if not bids:
            self._announce(f"nobody bids on {amount} {goods}")
            return
        winner = self.rng.choice(best_bidders(bids, lowest=goods in CROPS))
        said = ", ".join(str(bids.get(seat, "-")) for seat in self.seats)
        self._announce(f"bids {said}: seat {winner} {'sells' if goods in CROPS else 'buys'} {amount} {goods}")
        self._trade(winner, lot, bids[winner])

    def _trade(self, seat: int, lot: Lot, price: int) -> None:
        self.valley.trade(seat, lot, price)
        if lot[0] in RESERVOIRS:
            self.unplaced, self.to_move = RESERVOIRS[lot[0]], (seat,)

    def _go_on(self) -> None:
        """Do the housekeeping, as far as the next decision."""
        while not self.outcome:
            self.to_move = self._bidders() if self.phase == "auction" else self._next_to_act()
            if self.to_move:
                return
            self._next_phase()

    def _bidders(self) -> tuple[int, ...]:
        while self.lots:
            if able := tuple(seat for seat in self.seats if self._highest_bid(seat)):
                return able
            self._settle_auction({})
        return ()

    def _next_to_act(self) -> tuple[int, ...]:
        if self.phase == "rain":
            return tuple(sorted(self.waiting))
        while self.waiting and self.phase != "reserve" and not self._work(self.waiting[0]):
            self.waiting.pop(0)
        return tuple(self.waiting[:1])

    def _next_phase(self) -> None:
        match self.phase:
            case "sow":
                self.valley.give_up_unsown_beds()
            case "irrigate":
                self._announce(f"beds that bore, by seat: {', '.join(map(str, self.valley.harvest()))}")
                self._draw_counters()
            case "business":
                self.deals = [{} for _ in self.seats]
            case "auction":
                self.year += 1
        self.phase = "sow" if self.phase == "auction" else PHASES[PHASES.index(self.phase) + 1]
        in_turn = [(self.year - 1 + step) % len(self.seats) for step in self.seats]
        self.waiting = [] if self.phase == "auction" or self.outcome else in_turn

    def _draw_counters(self) -> None:
        bag = self.valley.bag() + [END_OF_GAME] * (self.year > SAFE_YEARS)
        drawn = self.rng.shuffled(bag)[: DRAW * (len(self.seats) + 1)]
        if END_OF_GAME in drawn:
            self._count_beds("the end-of-game counter was drawn")
        elif self.year == YEAR_CAP:
            self._count_beds(TURN_CAP_REACHED)
        else:
            for deals in self.deals * DRAW:
                add(deals, *drawn.pop())
            self.lots = drawn

    def _count_beds(self, reason: str) -> None:
        self._note(reason)
        self._rank(reason)

    def _rank(self, reason: str) -> None:
        merits = [
            (beds, len(self.valley.reservoirs(seat)), self.valley.held(seat, GOLD))
            for seat, beds in enumerate(self.scores())
        ]
        self._finish(merits, reason)

    def _announce(self, line: str) -> None:
        self._note(line)
        self._announce_to_all(line)

    def _note(self, line: str) -> None:
        self.log = (*self.log, line)[-LOG_LINES:]

    def _why_illegal(self, seat: int, action: str) -> str | None:
        if self.unplaced:
            return "place your new reservoir on a bed of your own that has none"
        if self.phase == "auction":
            return why_no_bid(action, 1, self._highest_bid(seat))
        return why_not(self.valley, self.phase, seat, action)
