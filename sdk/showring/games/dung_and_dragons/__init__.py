"""Dung & Dragons: a cooperative ranch, run without a word between the ranchers."""

from collections.abc import Sequence
from random import Random

from showring.games.dung_and_dragons import drawing, encoding, greedy, sampling
from showring.games.dung_and_dragons.rules import DungAndDragonsState
from showring.games.dung_and_dragons.view import DungAndDragonsView
from showring.games.encoding import Encoding
from showring.games.game import Game
from showring.games.rng import Rng, Seed


class DungAndDragons(Game):
    slug = "dung-and-dragons"
    title = "Dung & Dragons"
    designer = "Daniel Solis"
    summary = "Share out the chores of a dragon ranch in silence, and be ready when the inspectors call."
    seat_counts = (2, 3, 4, 5, 6)
    default_seats = 5
    view_type = DungAndDragonsView
    cooperative = True
    search_moves = 150
    playout_moves = 0

    def start(self, seed: Seed) -> DungAndDragonsState:
        state = DungAndDragonsState(self.seats, Rng(seed))
        state.deal()
        return state

    def sample_state(self, view: DungAndDragonsView, seed: Seed) -> DungAndDragonsState:
        return sampling.sample(view, Rng(seed))

    def rule_of_thumb(self, view: DungAndDragonsView, legal_actions: Sequence[str], random: Random) -> str:
        return greedy.choose(view, legal_actions, random)

    def encoding(self) -> Encoding:
        return encoding.at(self.seats)

    def text(self, view: DungAndDragonsView) -> str:
        return drawing.text(view)

    def svg(self, view: DungAndDragonsView) -> str:
        return drawing.svg(view)
