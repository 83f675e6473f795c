"""The rules of Goody Two Shoos."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from showring.games.cards import Deck
from showring.games.fantaseeds import HAND_SIZE, SHAPE, SHAPES, SHOO, SHOOS, VALUE, in_order
from showring.games.goody_two_shoos import view as views
from showring.games.rng import Rng
from showring.games.state import State

STAR = "star"
PLAIN_SHAPES = tuple(shape for shape in SHAPES if shape != STAR)
#: What a trick scores, by the Shoos that its winner then holds.
TRICK_POINTS = {1: 1, 2: 3}


@dataclass(frozen=True, slots=True)
class Trick:
    leader: int
    cards: tuple[str, ...] = ()
    winner: int | None = None

    @classmethod
    def from_view(cls, view: views.Trick) -> Self:
        return cls(view["leader"], tuple(view["cards"]), view["winner"])

    def view(self) -> views.Trick:
        return {"leader": self.leader, "cards": list(self.cards), "winner": self.winner}

    @property
    def shape(self) -> str | None:
        return SHAPE[self.cards[0]] if self.cards else None

    @property
    def best(self) -> str:
        """The highest card of the leading shape."""
        shape = self.shape
        return max((card for card in self.cards if SHAPE[card] == shape), key=VALUE.__getitem__)


class GoodyState(State):
    useful_lead = 12.0
    actions_are_open = True
    trick: Trick

    def __init__(self, seats: int, rounds: int, rng: Rng) -> None:
        self.seats, self.rounds, self.rng = seats, rounds, rng
        self.round = 0
        self.points = [0] * seats
        self.stars = [0] * seats
        self.last_trick: Trick | None = None

    def deal(self) -> None:
        """Begin the next round."""
        plain = self.rng.shuffled(card for card, shape in SHAPE.items() if shape != STAR)
        self.set_aside = plain[: len(SHAPE) % self.seats]
        self.deck = Deck(self.rng.shuffled(card for card in SHAPE if card not in self.set_aside))
        self.hands = [in_order(self.deck.draw(HAND_SIZE)) for _ in range(self.seats)]
        self.ruled_out = [dict.fromkeys(SHAPES, 0) for _ in range(self.seats)]
        self.shoos = [0] * self.seats
        self.stars_broken = False
        self._open_trick(leader=self.round % self.seats)
        self.round += 1

    def view(self, seat: int | None) -> views.GoodyView:
        return {
            "seat": seat,
            "to_move": list(self.to_move),
            "round": self.round,
            "rounds": self.rounds,
            "hand": [] if seat is None else list(self.hands[seat]),
            "hand_sizes": [len(hand) for hand in self.hands],
            "deck_size": len(self.deck.pile),
            "trick": self.trick.view(),
            "last_trick": self.last_trick.view() if self.last_trick else None,
            "played": list(self.deck.discards),
            "stars_broken": self.stars_broken,
            "ruled_out": [dict(counts) for counts in self.ruled_out],
            "shoos": list(self.shoos),
            "stars": list(self.stars),
            "scores": self.scores(),
        }

    def scores(self) -> list[int]:
        return list(self.points)

    def prospects(self) -> list[float]:
        # A high card in hand is most of a trick to come, and a Shoo makes the next trick worth more.
        promise = [sum([(VALUE[card] / 12) ** 4 for card in hand]) for hand in self.hands]
        return self._chances([self.points[seat] + 2 * high + self.shoos[seat] / 2 for seat, high in enumerate(promise)])

    def hidden_from(self, seat: int) -> dict[str, object]:
        return {
            "rivals' hands": self.hands[:seat] + self.hands[seat + 1 :],
            "the deck": self.deck.pile,
            "the cards set aside": self.set_aside,
        }

    def _actions(self, seat: int) -> list[str]:
        if self.trick.winner is not None:
            return [f"take {rival}" for rival in self._rivals_with_shoos(seat)]
        hand, shape = self.hands[seat], self.trick.shape
        if shape:
            allowed = [card for card in hand if SHAPE[card] == shape]
        else:
            allowed = hand if self.stars_broken else [card for card in hand if SHAPE[card] != STAR]
        return ["play " + card for card in allowed or hand]

    def _play(self, actions: Mapping[int, str]) -> None:
        (seat,) = self.to_move
        verb, _, rest = actions[seat].partition(" ")
        if verb == "take":
            self.shoos[int(rest)] -= 1
            self._reward(seat)
            return
        self._note_what_it_shows(seat, SHAPE[rest])
        self.hands[seat].remove(rest)
        self.trick = Trick(self.trick.leader, (*self.trick.cards, rest))
        if len(self.trick.cards) < self.seats:
            self.to_move = ((seat + 1) % self.seats,)
        else:
            self._award_trick()

    def _note_what_it_shows(self, seat: int, shape: str) -> None:
        """Keep count of the cards in this hand that everyone knows not to be of each shape."""
        ruled_out, led = self.ruled_out[seat], self.trick.shape
        if led and shape != led:
            ruled_out[led] = len(self.hands[seat])
            self.stars_broken |= shape == STAR
        elif not led and shape == STAR and not self.stars_broken:
            ruled_out.update(dict.fromkeys(PLAIN_SHAPES, len(self.hands[seat])))
        # The counts cover the cards held longest, and the card now played may be the oldest that could be its shape.
        for other, count in ruled_out.items():
            if count > ruled_out[shape]:
                ruled_out[other] -= 1

    def _award_trick(self) -> None:
        trick = self.trick
        winner = (trick.leader + trick.cards.index(trick.best)) % self.seats
        self.trick = Trick(trick.leader, trick.cards, winner)
        rivals = self._rivals_with_shoos(winner)
        if len(rivals) > 1:
            self.to_move = (winner,)
            return
        if rivals and sum(self.shoos) == SHOOS:  # none is left in the centre
            self.shoos[rivals[0]] -= 1
        self._reward(winner)

    def _rivals_with_shoos(self, seat: int) -> list[int]:
        return [rival for rival, held in enumerate(self.shoos) if held and rival != seat]

    def _reward(self, winner: int) -> None:
        self.shoos[winner] = min(self.shoos[winner] + 1, SHOOS)
        stars = sum([SHAPE[card] == STAR for card in self.trick.cards])
        self.stars[winner] += stars
        self.points[winner] += TRICK_POINTS[self.shoos[winner]] + stars
        self.deck.discards += self.trick.cards
        self.last_trick = self.trick
        self._draw_up(winner)
        self._open_trick(winner)
        if not self.hands[winner]:
            self.end_round()

    def _draw_up(self, first: int) -> None:
        if self.deck.pile:
            for step, card in enumerate(self.deck.draw(self.seats)):
                seat = (first + step) % self.seats
                self.hands[seat] = in_order([*self.hands[seat], card])

    def _open_trick(self, leader: int) -> None:
        self.trick = Trick(leader)
        self.to_move = (leader,)

    def end_round(self) -> None:
        if self.round < self.rounds:
            self.deal()
        else:
            self._finish(self.points, "every card was played")

    def _why_illegal(self, seat: int, action: str) -> str | None:
        verb, _, card = action.partition(" ")
        if self.trick.winner is not None:
            return f"you won the trick, and take a Shoo: {' or '.join(self._legal(seat))}"
        if verb == "take":
            return "a Shoo is taken only by the winner of a finished trick"
        if (verb, card) == ("play", SHOO):
            return "a Shoo is never played to a trick"
        if verb != "play" or card not in SHAPE:
            return None
        if card not in self.hands[seat]:
            return "that card is not in your hand"
        if self.trick.shape:
            return f"you hold a {self.trick.shape}, so you must follow with one"
        return "a star can't be led until one has been thrown on another shape"
