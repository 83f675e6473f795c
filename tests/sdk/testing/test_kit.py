"""The kit must fail games that are made to be wrong."""

import random
from typing import TypedDict

import pytest

from showring.games import Game, Rng, State
from showring.games.encoding import Counts, Encoding, From, Number, OneOf, Record, Row
from showring.testing import GameFault, check_game


class View(TypedDict):
    hands: list[int | None]
    to_move: list[int]
    calls: list[str]


class HighCardState(State):
    """Each seat holds a secret card, and calls twice. The higher card wins."""

    def __init__(self, hands, calls=()):
        self.hands, self.calls = list(hands), list(calls)
        self.to_move = (len(self.calls) % 2,)

    def view(self, seat):
        hands = [card if owner == seat else None for owner, card in enumerate(self.hands)]
        return {"hands": hands, "to_move": list(self.to_move), "calls": list(self.calls)}

    def scores(self):
        return self.hands

    def hidden_from(self, seat):
        return {"the rival's card": self.hands[1 - seat]}

    def _actions(self, seat):
        return ["high", "low", "same"]

    def _play(self, actions):
        self.calls += actions.values()
        self.to_move = (len(self.calls) % 2,)
        if len(self.calls) == 4:
            self._finish(self.hands, "four calls")


class HighCard(Game):
    slug = title = designer = summary = "high-card"
    seat_counts, default_seats, view_type = (2,), 2, View
    state = HighCardState

    def start(self, seed):
        return self.sample_state({"hands": [None, None], "calls": []}, seed)

    def sample_state(self, view, seed):
        rng = Rng(seed)
        return self.state([rng.below(1_000) if card is None else card for card in view["hands"]], view["calls"])


class ShowsBothHands(HighCardState):
    def view(self, seat):
        return super().view(seat) | ({} if seat is None else {"hands": list(self.hands)})


class HintsAtTheRivalsHand(HighCardState):
    def view(self, seat):
        return super().view(seat) | {"hint": sum(self.hands)}


class LeaksThroughItsActions(HighCardState):
    def _actions(self, seat):
        return ["high", "low"] if self.hands[1 - seat] % 2 else ["low", "high"]


class NamesNoSecrets(HighCardState):
    def hidden_from(self, seat):
        return {}


class SharesItsClones(HighCardState):
    def clone(self):
        twin = super().clone()
        twin.calls = self.calls
        return twin


class TakesAnyAction(HighCardState):
    def check(self, seat, action):
        pass


class HandsOutItsOwnLists(HighCardState):
    def view(self, seat):
        return super().view(seat) | {"calls": self.calls}


class BreaksItsSchema(HighCardState):
    def view(self, seat):
        return super().view(seat) | {"to_move": "someone"}


class NeverEnds(HighCardState):
    def _finish(self, merits, reason):
        pass


class DependsOnTheHashSeed(HighCardState):
    def _actions(self, seat):
        return list({f"call {number}" for number in range(30)})


class UsesOutsideChance(HighCardState):
    def _finish(self, merits, reason):
        super()._finish(merits, f"luck {random.random()}")


def test_a_sound_game_passes():
    check_game(HighCard, matches=4)


@pytest.mark.parametrize(
    ("state", "fault"),
    [
        (ShowsBothHands, '"the rival\'s card" is the same in every state sampled'),
        (HintsAtTheRivalsHand, "gives it another view"),
        (LeaksThroughItsActions, "a sampled state has other actions"),
        (NamesNoSecrets, "secrets that hidden_from doesn't name"),
        (SharesItsClones, "playing on a clone changes the original"),
        (TakesAnyAction, "is accepted"),
        (HandsOutItsOwnLists, "changing a view changes the state"),
        (BreaksItsSchema, "doesn't fit the schema at \\$.to_move"),
        (NeverEnds, "has not ended"),
        (UsesOutsideChance, "two clones play differently"),
    ],
)
def test_a_faulty_game_fails(monkeypatch, state, fault):
    monkeypatch.setattr(HighCard, "state", state)
    with pytest.raises(GameFault, match=fault):
        check_game(HighCard, matches=4)


class Unrepeatable(HighCard):
    state = DependsOnTheHashSeed


def test_a_game_that_depends_on_the_hash_seed_fails():
    with pytest.raises(GameFault, match="another PYTHONHASHSEED"):
        check_game(Unrepeatable)


CALLS = ("high", "low", "same")


def test_a_sound_encoding_passes(monkeypatch):
    monkeypatch.setattr(HighCard, "encoding", lambda game: Encoding(2, CALLS, Record(calls=Counts(CALLS))))
    check_game(HighCard)


@pytest.mark.parametrize(
    ("actions", "view", "fault"),
    [
        (CALLS[:2], Record(), "no number for 'same'"),
        (CALLS, Record(calls=Row(3, OneOf(CALLS))), "doesn't fit the view"),
        (CALLS, Record(calls=Counts(["high"])), "doesn't fit the view"),
        (CALLS, From(lambda view: random.random(), Number()), "needs more than the view"),
        (CALLS, From(lambda view: view["hands"].clear(), Number()), "encoding a view changes it"),
    ],
)
def test_a_faulty_encoding_fails(monkeypatch, actions, view, fault):
    monkeypatch.setattr(HighCard, "encoding", lambda game: Encoding(2, actions, view))
    with pytest.raises(GameFault, match=fault):
        check_game(HighCard)
