"""Fierce Farmers Fight For Farmland: a farming economy with sealed bids and a sealed vote on the rain."""

from collections.abc import Sequence
from random import Random

from showring.games.encoding import Encoding
from showring.games.fierce_farmers import drawing, encoding, greedy
from showring.games.fierce_farmers.rules import FierceFarmersState
from showring.games.fierce_farmers.view import FierceFarmersView
from showring.games.game import Game
from showring.games.rng import Rng, Seed


class FierceFarmers(Game):
    slug = "fierce-farmers"
    title = "Fierce Farmers Fight For Farmland"
    designer = "seo"
    summary = "Rotate crops, steer the rain and outbid your rivals, to hold the most beds when the game ends."
    seat_counts = (2, 3, 4)
    default_seats = 3
    view_type = FierceFarmersView
    search_moves = 70
    playout_moves = 0

    def start(self, seed: Seed) -> FierceFarmersState:
        return FierceFarmersState.dealt(self.seats, Rng(seed))

    def sample_state(self, view: FierceFarmersView, seed: Seed) -> FierceFarmersState:
        return FierceFarmersState.from_view(view, Rng(seed, "sample"))

    def rule_of_thumb(self, view: FierceFarmersView, legal_actions: Sequence[str], random: Random) -> str:
        return greedy.choose(view, legal_actions, random)

    def encoding(self) -> Encoding:
        return encoding.at(self.seats)

    def text(self, view: FierceFarmersView) -> str:
        return drawing.text(view)

    def svg(self, view: FierceFarmersView) -> str:
        return drawing.svg(view)
