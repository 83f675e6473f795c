"""Sow & Grow: each card planted is paid for with others from the same hand."""

from collections.abc import Sequence
from random import Random

from showring.games.encoding import Encoding
from showring.games.game import Game
from showring.games.rng import Rng, Seed
from showring.games.sow_and_grow import drawing, encoding, greedy
from showring.games.sow_and_grow.rules import SowState
from showring.games.sow_and_grow.view import SowView


class SowAndGrow(Game):
    slug = "sow-and-grow"
    title = "Sow & Grow"
    designer = "the creator of Fantaseeds"
    summary = "Pay for each seed with others from your hand, and grow the richest garden before the deck runs out."
    seat_counts = (3, 4, 5, 6)
    default_seats = 4
    view_type = SowView
    search_moves = 190
    playout_moves = 0

    def start(self, seed: Seed) -> SowState:
        return SowState.dealt(self.seats, Rng(seed))

    def sample_state(self, view: SowView, seed: Seed) -> SowState:
        return SowState.sampled(view, Rng(seed, "sample"))

    def rule_of_thumb(self, view: SowView, legal_actions: Sequence[str], random: Random) -> str:
        return greedy.choose(view, legal_actions)

    def encoding(self) -> Encoding:
        return encoding.at(self.seats)

    def text(self, view: SowView) -> str:
        return drawing.text(view)

    def svg(self, view: SowView) -> str:
        return drawing.svg(view)
