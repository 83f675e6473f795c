"""Plant, you bastard! The reference game: nothing is hidden and nothing is left to chance."""

from collections.abc import Sequence
from random import Random

from showring.games.encoding import Encoding
from showring.games.game import Game
from showring.games.plant import drawing, encoding, greedy
from showring.games.plant.rules import PlantState
from showring.games.plant.view import PlantView
from showring.games.rng import Seed


class Plant(Game):
    slug = "plant"
    title = "Plant, you bastard!"
    designer = "filwi"
    summary = "Rotate crops over your rivals' fields, and keep a way home to your farm."
    seat_counts = (2, 3, 4)
    default_seats = 2
    view_type = PlantView
    search_moves = 400
    playout_moves = 0

    def start(self, seed: Seed) -> PlantState:
        return PlantState(self.seats)

    def sample_state(self, view: PlantView, seed: Seed) -> PlantState:
        return PlantState.from_view(view)

    def rule_of_thumb(self, view: PlantView, legal_actions: Sequence[str], random: Random) -> str:
        return greedy.choose(view, legal_actions, random)

    def encoding(self) -> Encoding:
        return encoding.at(self.seats)

    def text(self, view: PlantView) -> str:
        return drawing.text(view)

    def svg(self, view: PlantView) -> str:
        return drawing.svg(view)
