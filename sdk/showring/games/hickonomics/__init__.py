"""Hick'onomics: face-down planting, sealed bids and a swap meet."""

from collections.abc import Sequence
from random import Random

from showring.games.encoding import Encoding
from showring.games.game import Game
from showring.games.hickonomics import drawing, encoding, greedy, sampling
from showring.games.hickonomics.rules import HickState
from showring.games.hickonomics.view import HickView
from showring.games.rng import Rng, Seed


class Hickonomics(Game):
    slug = "hickonomics"
    title = "Hick'onomics"
    designer = "clapjaws"
    summary = "Grow crops, spoil your neighbours', distil the lot, and buy up the towns with jugs of shine."
    seat_counts = (3, 4, 5)
    default_seats = 4
    view_type = HickView
    search_moves = 55
    playout_moves = 0

    def start(self, seed: Seed) -> HickState:
        state = HickState(self.seats, Rng(seed))
        state.begin_season("spring")
        return state

    def sample_state(self, view: HickView, seed: Seed) -> HickState:
        return sampling.sample(view, Rng(seed, "sample"))

    def rule_of_thumb(self, view: HickView, legal_actions: Sequence[str], random: Random) -> str:
        return greedy.choose(view, legal_actions, random)

    def encoding(self) -> Encoding:
        return encoding.at(self.seats)

    def text(self, view: HickView) -> str:
        return drawing.text(view)

    def svg(self, view: HickView) -> str:
        return drawing.svg(view)
