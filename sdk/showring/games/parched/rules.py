"""The rules of Parched."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from showring.games.auctions import amounts_bid
from showring.games.cards import Deck, copies
from showring.games.outcome import TURN_CAP_REACHED
from showring.games.parched import view as views
from showring.games.parched.board import (
    FIELDS,
    LAYOUTS,
    PLACE,
    SQUARES,
    TILE_OF,
    TILES,
    Board,
    routes,
    swaps_needed,
    with_tile,
)
from showring.games.rng import Rng
from showring.games.state import State

VARIANTS = BASIC, NO_CARDS, TWO_IN_RESERVE = "basic", "no-cards", "two-in-reserve"
CARDS = (1, 2, 3, 4, 5)
MOST_ROUNDS = 60
YIELD = "yield"


def side_of(seat: int) -> int:
    return seat % 2


@dataclass(frozen=True, slots=True)
class Round:
    chooser: int
    permit: str | None = None
    #: Each side's seat and card, the chooser's side first.
    bids: tuple[tuple[int, int], ...] = ()
    winner: int | None = None

    @classmethod
    def from_view(cls, view: views.Round) -> Self:
        bids = tuple((bid["seat"], bid["card"]) for bid in view["bids"])
        return cls(view["chooser"], view["permit"], bids, view["winner"])

    def view(self) -> views.Round:
        bids: list[views.Bid] = [{"seat": seat, "card": card} for seat, card in self.bids]
        return {"chooser": self.chooser, "permit": self.permit, "bids": bids, "winner": self.winner}


class ParchedState(State):
    useful_lead = 2.5

    def __init__(self, variant: str, board: Board, reserves: list[list[str]]) -> None:
        self.variant, self.board, self.reserves = variant, board, reserves
        self.seats = len(reserves)
        self.cards = [[] if variant == NO_CARDS else list(CARDS) for _ in reserves]
        self.rounds_left = MOST_ROUNDS
        self.round = Round(chooser=0)
        self.last_round: Round | None = None
        self.to_move = (0,)

    @classmethod
    def dealt(cls, seats: int, variant: str, rng: Rng) -> Self:
        while True:
            tiles = Deck(rng.shuffled(copies(TILES)))
            board = tuple(rng.choice(LAYOUTS[tile]) for tile in tiles.draw(len(SQUARES)))
            if min(swaps_needed(board)) > 1:
                held = 2 if variant == TWO_IN_RESERVE else 1
                return cls(variant, board, [sorted(tiles.draw(held)) for _ in range(seats)])

    @classmethod
    def from_view(cls, view: views.ParchedView) -> Self:
        board = tuple(view["board"][square] for square in SQUARES)
        state = cls(view["variant"], board, [list(tiles) for tiles in view["reserves"]])
        state.cards = [list(cards) for cards in view["cards"]]
        state.rounds_left, state.to_move = view["rounds_left"], tuple(view["to_move"])
        state.round = Round.from_view(view["round"])
        state.last_round = Round.from_view(view["last_round"]) if view["last_round"] else None
        if not state.to_move:
            state._look_for_an_ending()
        return state

    @property
    def phase(self) -> views.Phase:
        if not self.to_move:
            return "over"
        return "choose" if self.round.permit is None else "bid" if self.round.winner is None else "place"

    @property
    def priority(self) -> tuple[int, int]:
        """For each side, the seat whose card is played unless it yields: the chooser, and the seat after it."""
        return self.round.chooser, (self.round.chooser + 1) % self.seats

    def view(self, seat: int | None) -> views.ParchedView:
        return {
            "seat": seat,
            "to_move": list(self.to_move),
            "variant": self.variant,
            "phase": self.phase,
            "rounds_left": self.rounds_left,
            "board": dict(zip(SQUARES, self.board, strict=True)),
            "fields": [FIELDS[side_of(owner)] for owner in range(self.seats)],
            "reserves": [list(tiles) for tiles in self.reserves],
            "cards": [list(cards) for cards in self.cards],
            "priority": list(self.priority),
            "round": self.round.view(),
            "last_round": self.last_round.view() if self.last_round else None,
        }

    def scores(self) -> list[int]:
        watered = routes(self.board)
        return [int(side_of(seat) in watered) for seat in range(self.seats)]

    def prospects(self) -> list[float]:
        standing = [4 / (1 + swaps) for swaps in swaps_needed(self.board)]
        for seat, cards in enumerate(self.cards):
            standing[side_of(seat)] += sum(card - 3 for card in cards) / (4 * self.seats)
        if self.round.winner is not None:
            standing[side_of(self.round.winner)] += 0.4
        return self._chances(standing) * (self.seats // 2)

    def _actions(self, seat: int) -> list[str]:
        if self.phase == "choose":
            barred = self.last_round and self.last_round.permit
            return ["choose " + square for square in SQUARES if square != barred]
        if self.phase == "bid":
            may_yield = self.seats == 4 and seat in self.priority
            return [f"bid {card}" for card in self.cards[seat]] + [YIELD] * may_yield
        return ["place " + layout for tile in dict.fromkeys(self.reserves[seat]) for layout in LAYOUTS[tile]]

    def _shown_of(self, actions: Mapping[int, str]) -> Mapping[int, str]:
        """In teams, a card that isn't played stays secret."""
        if self.phase != "bid":
            return actions
        partners = [(seat + 2) % self.seats for seat in self.priority if actions[seat] == YIELD]
        return {seat: actions[seat] for seat in (*self.priority, *partners)}

    def _play(self, actions: Mapping[int, str]) -> None:
        seat = self.to_move[0]
        named = actions[seat].partition(" ")[2]
        if self.round.permit is None:
            self._choose(seat, named)
        elif self.round.winner is None:
            self._contest(amounts_bid({bidder: action for bidder, action in actions.items() if action != YIELD}))
        else:
            self._swap(seat, self.round.permit, named)
            self._end_round()

    def _choose(self, chooser: int, permit: str) -> None:
        if self.variant == NO_CARDS:
            self.round = Round(chooser, permit, winner=chooser)
        else:
            self.round = Round(chooser, permit)
            self.to_move = tuple(range(self.seats))

    def _contest(self, chosen: Mapping[int, int]) -> None:
        first, second = (seat if seat in chosen else (seat + 2) % self.seats for seat in self.priority)
        for seat in (first, second):
            self.cards[seat] = [card for card in self.cards[seat] if card != chosen[seat]] or list(CARDS)
        winner = first if chosen[first] >= chosen[second] else second
        self.round = replace(self.round, bids=((first, chosen[first]), (second, chosen[second])), winner=winner)
        self.to_move = (winner,)

    def _swap(self, seat: int, square: str, layout: str) -> None:
        self.reserves[seat].remove(TILE_OF[layout])
        self.reserves[seat] = sorted([*self.reserves[seat], TILE_OF[self.board[PLACE[square]]]])
        self.board = with_tile(self.board, square, layout)

    def _end_round(self) -> None:
        self.last_round, self.round = self.round, Round((self.round.chooser + 1) % self.seats)
        self.rounds_left -= 1
        self.to_move = (self.round.chooser,)
        self._look_for_an_ending()

    def _look_for_an_ending(self) -> None:
        if watered := routes(self.board):
            merits = [(side in watered, -watered.get(side, 0)) for side in map(side_of, range(self.seats))]
            self._finish(merits, "both fields were watered" if len(watered) == 2 else "a field was watered")
        elif not self.rounds_left:
            self._finish([0] * self.seats, TURN_CAP_REACHED)

    def _why_illegal(self, seat: int, action: str) -> str | None:
        verb, _, named = action.partition(" ")
        if action == YIELD and self.phase == "bid":
            return "only a partner with priority may yield"
        if verb != self.phase:
            return f"it is time to {self.phase}, as in {self._legal(seat)[0]}"
        if verb == "choose":
            return "that tile was chosen last round" if named in PLACE else f"the tiles are on {', '.join(SQUARES)}"
        if verb == "bid":
            return f"your cards are {', '.join(map(str, self.cards[seat]))}"
        return f"that is a {TILE_OF[named]}, and you hold none" if named in TILE_OF else None
