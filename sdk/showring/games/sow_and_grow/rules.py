"""The rules of Sow & Grow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from showring.games.cards import Deck, deal_unseen, without
from showring.games.fantaseeds import COBBLE, DECK, HAND_SIZE, ONO, SHOO, VALUE, in_order, total
from showring.games.rng import Rng
from showring.games.sow_and_grow import view as views
from showring.games.state import State

PAIR_BONUS = 3
LUSH_BONUS = 10


@dataclass(slots=True)
class Turn:
    seat: int
    ono: str | None = None
    card: str | None = None
    revealed: list[str] = field(default_factory=list)
    paid: list[str] = field(default_factory=list)
    owed: int = 0
    failed: bool = False

    @classmethod
    def from_view(cls, view: views.Turn) -> Self:
        turn = cls(**view)
        turn.revealed, turn.paid = list(turn.revealed), list(turn.paid)
        return turn

    def view(self) -> views.Turn:
        return {
            "seat": self.seat,
            "ono": self.ono,
            "card": self.card,
            "revealed": list(self.revealed),
            "paid": list(self.paid),
            "owed": self.owed,
            "failed": self.failed,
        }


def pairs(garden: Sequence[str]) -> int:
    values = [VALUE[card] for card in garden]
    return sum([values.count(value) // 2 for value in set(values)])


def lushest(gardens: Sequence[Sequence[str]]) -> int | None:
    """The seat with more cards in its garden than any other, if there is one."""
    sizes = [len(garden) for garden in gardens]
    return sizes.index(max(sizes)) if sizes.count(max(sizes)) == 1 else None


class SowState(State):
    useful_lead = 30.0
    actions_are_open = True

    def __init__(self, hands: Sequence[list[str]], deck: Deck[str], rng: Rng) -> None:
        self.rng = rng
        #: How many hands make the match, and the points by seat of each one before this.
        self.length = 1
        self.earlier_hands: list[tuple[int, ...]] = []
        self.last_turn: Turn | None = None
        self._begin_hand(hands, deck)

    def _begin_hand(self, hands: Sequence[list[str]], deck: Deck[str]) -> None:
        self.hands, self.deck = [in_order(hand) for hand in hands], deck
        self.gardens: list[list[str]] = [[] for _ in hands]
        #: Cards that everyone saw go back into each hand.
        self.shown: list[list[str]] = [[] for _ in hands]
        self.turn = Turn(len(self.earlier_hands) % len(hands))
        self.to_move = (self.turn.seat,)

    @classmethod
    def dealt(cls, seats: int, length: int, rng: Rng) -> Self:
        state = cls(*_deal(seats, rng), rng)
        state.length = length
        return state

    @classmethod
    def sampled(cls, view: views.SowView, rng: Rng) -> Self:
        known = [view["hand"] if seat == view["seat"] else shown for seat, shown in enumerate(view["shown"])]
        turn = Turn.from_view(view["turn"])
        unseen = without(DECK, *known, *view["gardens"], view["discards"], [turn.card] if turn.card else [])
        sizes = [size - len(cards) for size, cards in zip(view["hand_sizes"], known, strict=True)]
        while True:  # a seat that has begun to pay is known to hold enough
            guesses, pile = deal_unseen(unseen, sizes, rng)
            hands = [cards + guess for cards, guess in zip(known, guesses, strict=True)]
            if _covers(hands[turn.seat], turn.card, turn.owed):
                break
        state = cls(hands, Deck(pile, list(view["discards"])), rng)
        state.length, state.earlier_hands = view["hands"], [tuple(points) for points in view["earlier_hands"]]
        state.gardens = [list(garden) for garden in view["gardens"]]
        state.shown = [list(cards) for cards in view["shown"]]
        state.turn, state.to_move = turn, tuple(view["to_move"])
        state.last_turn = Turn.from_view(view["last_turn"]) if view["last_turn"] else None
        if not state.to_move:
            state._count_up()
        return state

    def view(self, seat: int | None) -> views.SowView:
        return {
            "seat": seat,
            "to_move": list(self.to_move),
            "hands": self.length,
            "earlier_hands": [list(points) for points in self.earlier_hands],
            "hand": [] if seat is None else list(self.hands[seat]),
            "hand_sizes": [len(hand) for hand in self.hands],
            "shown": [list(cards) for cards in self.shown],
            "deck_size": len(self.deck.pile),
            "discards": list(self.deck.discards),
            "gardens": [list(garden) for garden in self.gardens],
            "turn": self.turn.view(),
            "last_turn": self.last_turn.view() if self.last_turn else None,
            "scores": self.scores(),
        }

    def scores(self) -> list[int]:
        return [sum(points) for points in zip(self.garden_points(), *self.earlier_hands, strict=True)]

    def garden_points(self) -> list[int]:
        points = [total(garden) + PAIR_BONUS * pairs(garden) for garden in self.gardens]
        if (lush := lushest(self.gardens)) is not None:
            points[lush] += LUSH_BONUS
        return points

    def prospects(self) -> list[float]:
        # Mid-game the Lush Garden changes hands with every turn, so each card gets a share of it instead.
        gardens = [list(garden) for garden in self.gardens]
        if self.turn.card:
            gardens[self.turn.seat].append(self.turn.card)
        points = [total(garden) + PAIR_BONUS * pairs(garden) + 3 * len(garden) for garden in gardens]
        return self._chances([sum(own) for own in zip(points, *self.earlier_hands, strict=True)])

    def hidden_from(self, seat: int) -> dict[str, object]:
        return {"rivals' hands": self.hands[:seat] + self.hands[seat + 1 :], "the deck": self.deck.pile}

    def _actions(self, seat: int) -> list[str]:
        cards = dict.fromkeys(self.hands[seat])  # the two Shoos are alike
        if self.turn.card:
            return ["pay " + card for card in cards]
        plantings = ["plant " + card for card in cards if self._may_plant(seat, card)]
        return [*plantings, "done"] if self.turn.ono else plantings or ["pass"]

    def _may_plant(self, seat: int, card: str) -> bool:
        if VALUE[card] == ONO:
            return not self.turn.ono
        others = list(self.hands[seat])
        others.remove(card)
        return card == SHOO or _covers(others, card, VALUE[card])

    def _play(self, actions: Mapping[int, str]) -> None:
        (seat,) = self.to_move
        verb, _, card = actions[seat].partition(" ")
        if not card:
            self._end_turn()
            return
        self._take(seat, card)
        if verb == "pay":
            self._pay(card)
        elif VALUE[card] == ONO:
            self.turn.ono = card
            self.gardens[seat].append(card)
        else:
            self.turn.card, self.turn.owed = card, VALUE[card]
            if card == SHOO:
                self._raid_rivals(seat)

    def _take(self, seat: int, card: str) -> None:
        self.hands[seat].remove(card)
        if card in self.shown[seat]:
            self.shown[seat].remove(card)

    def _pay(self, card: str) -> None:
        self.turn.paid.append(card)
        self.deck.discards.append(card)
        self._credit(COBBLE if _is_cobble(self.turn.card) else VALUE[card])

    def _raid_rivals(self, seat: int) -> None:
        rivals = [*range(seat + 1, len(self.hands)), *range(seat)]
        revealed = {rival: self.rng.choice(self.hands[rival]) for rival in rivals if self.hands[rival]}
        self.turn.revealed = list(revealed.values())
        for rival, card in revealed.items():
            self._announce_to_all(f"seat {rival} reveals {card}")
        if total(self.turn.revealed) + total(self.hands[seat]) < self.turn.owed:
            for rival, card in revealed.items():
                self.shown[rival] = in_order({*self.shown[rival], card})
            self.deck.discards.append(SHOO)
            self.turn.failed = True
            self._end_turn()
            return
        for rival, card in revealed.items():
            self._take(rival, card)
        self.deck.discards += self.turn.revealed
        self._credit(total(self.turn.revealed))

    def _credit(self, amount: int) -> None:
        turn = self.turn
        turn.owed = max(turn.owed - amount, 0)
        if turn.card and not turn.owed:
            self.gardens[turn.seat].append(turn.card)
            self._end_turn()

    def _end_turn(self) -> None:
        seat = (self.turn.seat + 1) % len(self.hands)
        self.last_turn, self.turn = self.turn, Turn(seat)
        if not self.deck.pile:
            self._end_hand()
            return
        self.hands[seat] = in_order(self.hands[seat] + self.deck.draw(HAND_SIZE - len(self.hands[seat])))
        self.to_move = (seat,)

    def _end_hand(self) -> None:
        if len(self.earlier_hands) + 1 == self.length:
            self._count_up()
            return
        self.earlier_hands.append(tuple(self.garden_points()))
        points = ", ".join(map(str, self.earlier_hands[-1]))
        self._announce_to_all(f"hand {len(self.earlier_hands)} is over; points by seat: {points}")
        self._begin_hand(*_deal(len(self.hands), self.rng))

    def _count_up(self) -> None:
        self._finish(self.scores(), "the deck ran out")

    def _why_illegal(self, seat: int, action: str) -> str | None:
        verb, _, card = action.partition(" ")
        if verb in ("plant", "pay") and card in VALUE and card not in self.hands[seat]:
            return "that card is not in your hand"
        if self.turn.card:
            return f"you still owe {self.turn.owed} for {self.turn.card}, so pay with a card"
        if verb == "pay":
            return "first choose the card to plant"
        if verb == "plant" and card in VALUE:
            return "one Ono a turn" if VALUE[card] == ONO else f"your other cards don't add up to {VALUE[card]}"
        if action not in ("pass", "done"):
            return None
        if self.turn.ono:
            return "after an Ono, end your turn with done"
        return "you have no play, so pass" if "pass" in self._legal(seat) else "you must plant a card if you can"


def _deal(seats: int, rng: Rng) -> tuple[list[list[str]], Deck[str]]:
    hands, pile = deal_unseen(DECK, [HAND_SIZE] * seats, rng)
    return hands, Deck(pile)


def _is_cobble(card: str | None) -> bool:
    return card is not None and VALUE[card] == COBBLE


def _covers(cards: Sequence[str], bought: str | None, owed: int) -> bool:
    """Whether these cards can pay what is owed. Any card pays for a Cobble, even an Ono."""
    return bool(cards) if _is_cobble(bought) else total(cards) >= owed
