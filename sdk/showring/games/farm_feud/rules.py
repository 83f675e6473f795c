"""The rules of Farm Feud: the cards, and the course of a turn."""

import re
from collections.abc import Mapping
from typing import Self

from showring.games.cards import Deck, copies, deal_unseen, without
from showring.games.farm_feud.frontier import CROPS, ITEMS, PRICE, Ditch, Farmer, Frontier, Land
from showring.games.farm_feud.outlook import standing
from showring.games.farm_feud.view import FarmFeudView, LandView, Stage
from showring.games.farm_feud.walks import GRID
from showring.games.outcome import TURN_CAP_REACHED
from showring.games.rng import Rng
from showring.games.state import State

CARDS = copies(dict.fromkeys(range(1, 6), 6))
HAND_SIZE = 3
TURN_CAP = 240
LOG_LINES = 6
SEATS = (0, 1)


class FarmFeudState(State):
    useful_lead = 12.0
    actions_are_open = True

    def __init__(self, rng: Rng) -> None:
        self.rng = rng
        self.frontier = Frontier()
        self.deck: Deck[int] = Deck([])
        self.hands: list[list[int]] = []
        #: The cards that a rival who counts knows to be in each hand: a reshuffle gives them away.
        self.exposed: list[list[int]] = [[], []]
        self.turn = 1
        self.stage: Stage = "move"
        self.log: tuple[str, ...] = ()
        self.to_move = (0,)

    @classmethod
    def dealt(cls, rng: Rng) -> Self:
        state = cls(rng)
        state.deck = Deck(rng.shuffled(CARDS))
        state.hands = [state.deck.draw(HAND_SIZE) for _ in SEATS]
        return state

    @classmethod
    def from_view(cls, view: FarmFeudView, rng: Rng) -> Self:
        state = cls(rng)
        state.frontier = frontier_of(view)
        state.exposed = [[] if seat == view["seat"] else list(view["rival_holds"]) for seat in SEATS]
        known = [view["hand"] if seat == view["seat"] else view["rival_holds"] for seat in SEATS]
        unseen = without(CARDS, view["discards"], *known)
        guesses, pile = deal_unseen(unseen, [HAND_SIZE - len(cards) for cards in known], rng)
        state.hands = [known[seat] + guesses[seat] for seat in SEATS]
        state.deck = Deck(pile, list(view["discards"]))
        state.turn, state.stage, state.log = view["turn"], view["stage"], tuple(view["log"])
        state.to_move = tuple(view["to_move"])
        if not state.to_move:
            state._end_as_logged()
        return state

    def view(self, seat: int | None) -> FarmFeudView:
        land, ditches, farmers = self.frontier.land, sorted(self.frontier.ditches.items()), self.frontier.farmers
        return {
            "seat": seat,
            "to_move": list(self.to_move),
            "turn": self.turn,
            "stage": self.stage,
            "land": {GRID.names[square]: _land_view(land[square]) for square in sorted(land)},
            "ditches": {GRID.names[square]: {"owner": ditch.owner, "water": ditch.water} for square, ditch in ditches},
            "farmers": [{"at": GRID.names[f.at], "coins": f.coins, "items": dict(f.items)} for f in farmers],
            "hand": [] if seat is None else sorted(self.hands[seat]),
            "rival_holds": [] if seat is None else sorted(self.exposed[1 - seat]),
            "discards": sorted(self.deck.discards),
            "deck": len(self.deck.pile),
            "log": list(self.log),
        }

    def hidden_from(self, seat: int) -> dict[str, object]:
        return {"the rival's hand": sorted(self.hands[1 - seat]), "the deck": list(self.deck.pile)}

    def scores(self) -> list[int]:
        owners = [land.owner for land in self.frontier.land.values()]
        return [owners.count(seat) for seat in SEATS]

    def prospects(self) -> list[float]:
        return self._chances([standing(self.frontier, seat) for seat in SEATS])

    def _actions(self, seat: int) -> list[str]:
        if self.stage == "plant":
            return [f"plant {crop}" for crop in CROPS]
        return [*(self._moves(seat) if self.stage == "move" else ["done"]), *self._chores(seat)]

    def _moves(self, seat: int) -> list[str]:
        cards = sorted(set(self.hands[seat]))
        reach = self.frontier.reach(seat, cards[-1])
        return [f"move {card} {GRID.names[square]}" for card in cards for square in reach[card]]

    def _chores(self, seat: int) -> list[str]:
        """All that a seat may do before or after its move."""
        frontier, farmer, chores = self.frontier, self.frontier.farmers[seat], []
        beside = GRID.beside[farmer.at]
        if farmer.coins >= PRICE:
            chores += [f"buy {item}" for item in ITEMS if not frontier.why_not_sold(seat, item)]
        if farmer.items["rifle"]:
            chores += [f"shoot {GRID.names[square]}" for square in beside if frontier.is_target(seat, square)]
        if farmer.items["shovel"]:
            chores += [f"dig {GRID.names[square]}" for square in beside if not frontier.why_not_dug(square)]
            chores += [f"fill {GRID.names[square]}" for square in beside if square in frontier.ditches]
        if farmer.items["windmill"] and Ditch(seat) in frontier.ditches.values():
            chores.append("flood")
        return chores

    def _play(self, actions: Mapping[int, str]) -> None:
        (seat,) = self.to_move
        action = actions[seat]
        if action != "done":
            self._note(f"seat {seat}: {action}")
            self._carry_out(seat, action)
        if not self.outcome and self.stage == "moved" and (action == "done" or not self._chores(seat)):
            self._end_turn(seat)
        if not self.outcome and not self._actions(self.to_move[0]):
            self._win(1 - self.to_move[0], "a farmer could not move")

    def _carry_out(self, seat: int, action: str) -> None:
        match action.split():
            case ["move", card, name]:
                self._play_card(seat, int(card))
                land = self.frontier.land.get(GRID.by_name[name])
                self.stage = "plant" if land and land.is_bare else "moved"
                self.frontier.arrive(seat, GRID.by_name[name])
            case ["plant", crop]:
                self.frontier.add_cubes(seat, crop)
                self.stage = "moved"
            case ["buy", item]:
                self.frontier.buy(seat, item)
            case ["flood"]:
                self.frontier.flood(seat)
            case [verb, name]:
                self._use_tool(seat, verb, GRID.by_name[name])

    def _play_card(self, seat: int, card: int) -> None:
        self.hands[seat].remove(card)
        if card in self.exposed[seat]:
            self.exposed[seat].remove(card)
        self.deck.discards.append(card)
        if not self.deck.pile:
            self.exposed = [list(hand) for hand in self.hands]
        self.hands[seat] += self.deck.draw(1, reshuffle=self.rng)

    def _use_tool(self, seat: int, verb: str, square: int) -> None:
        self.frontier.farmers[seat].items[_tool_for(verb)] -= 1
        if verb == "dig":
            self.frontier.ditches[square] = Ditch(seat)
        elif verb == "fill":
            del self.frontier.ditches[square]
        elif square == self.frontier.farmers[1 - seat].at:
            self._win(seat, "a farmer was shot")
        else:
            self.frontier.raid(seat, square)

    def _end_turn(self, seat: int) -> None:
        if self.turn == TURN_CAP:
            self._finish(self.scores(), TURN_CAP_REACHED)
        else:
            self.turn, self.stage, self.to_move = self.turn + 1, "move", (1 - seat,)

    def _win(self, winner: int, reason: str) -> None:
        self._note(f"seat {winner} wins: {reason}")
        self._finish([seat == winner for seat in SEATS], reason)

    def _end_as_logged(self) -> None:
        if win := re.fullmatch(r"seat (\d) wins: (.*)", self.log[-1]):
            self._finish([seat == int(win[1]) for seat in SEATS], win[2])
        else:
            self._finish(self.scores(), TURN_CAP_REACHED)

    def _note(self, line: str) -> None:
        self.log = (*self.log, line)[-LOG_LINES:]

    def _why_illegal(self, seat: int, action: str) -> str | None:
        if self.stage == "plant":
            return "first plant lettuce, corn or tomato"
        match action.split(" "):
            case ["done"]:
                return "a turn must include a move"
            case ["move", card, name] if name in GRID.by_name:
                return self._why_no_move(seat, card, GRID.by_name[name])
            case ["buy", item] if item in ITEMS:
                return self.frontier.why_not_sold(seat, item)
            case ["shoot" | "dig" | "fill" as verb, name] if name in GRID.by_name:
                return self._why_no_tool(self.frontier.farmers[seat], verb, GRID.by_name[name])
            case ["move", _, _] | ["shoot" | "dig" | "fill", _]:
                return f"the squares are a1 to {GRID.names[-1]}"
            case ["plant", _]:
                return "a crop is named only when a move has just ended on your own bare land"
            case ["flood"]:
                return "flooding takes a windmill, and a dry ditch of your own"
        return None

    def _why_no_move(self, seat: int, card: str, square: int) -> str:
        if self.stage == "moved":
            return "you have already moved this turn"
        if card not in map(str, self.hands[seat]):
            return "you hold no such card"
        if not self.frontier.open_to(seat) >> square & 1:
            return "a farmer can't enter a ditch or the rival's land"
        return f"no walk of exactly {card} leads there without entering a square twice"

    def _why_no_tool(self, farmer: Farmer, verb: str, square: int) -> str | None:
        if not farmer.items[_tool_for(verb)]:
            return f"you have no {_tool_for(verb)}"
        if square not in GRID.beside[farmer.at]:
            return "a tool reaches only the four squares beside your farmer"
        if verb == "dig":
            return self.frontier.why_not_dug(square)
        return "there is no ditch there" if verb == "fill" else "a rifle is used on the rival's land or farmer"


def frontier_of(view: FarmFeudView) -> Frontier:
    return Frontier(
        {GRID.by_name[name]: Land(**land) for name, land in view["land"].items()},
        {GRID.by_name[name]: Ditch(**ditch) for name, ditch in view["ditches"].items()},
        [Farmer(GRID.by_name[farmer["at"]], farmer["coins"], dict(farmer["items"])) for farmer in view["farmers"]],
    )


def _tool_for(verb: str) -> str:
    return "rifle" if verb == "shoot" else "shovel"


def _land_view(land: Land) -> LandView:
    return {
        "owner": land.owner,
        "crop": land.crop,
        "cubes": land.cubes,
        "barren": land.barren,
        "building": land.building,
    }
