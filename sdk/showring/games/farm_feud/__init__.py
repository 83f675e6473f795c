"""Farm Feud: two farmers try to leave each other nowhere to walk."""

from collections.abc import Sequence
from random import Random

from showring.games.encoding import Encoding
from showring.games.farm_feud import drawing, encoding, greedy
from showring.games.farm_feud.rules import FarmFeudState
from showring.games.farm_feud.view import FarmFeudView
from showring.games.game import Game
from showring.games.rng import Rng, Seed


class FarmFeud(Game):
    slug = "farm-feud"
    title = "Farm Feud"
    designer = "Gamebot"
    summary = "Fence your rival in with land and ditches, or get close enough to use the rifle."
    seat_counts = (2,)
    default_seats = 2
    ranking_note = "A score is the seat's land, which decides the match only at the turn cap."
    view_type = FarmFeudView
    search_moves = 80
    playout_moves = 0

    def start(self, seed: Seed) -> FarmFeudState:
        return FarmFeudState.dealt(Rng(seed))

    def sample_state(self, view: FarmFeudView, seed: Seed) -> FarmFeudState:
        return FarmFeudState.from_view(view, Rng(seed, "sample"))

    def rule_of_thumb(self, view: FarmFeudView, legal_actions: Sequence[str], random: Random) -> str:
        return greedy.choose(view, legal_actions, random)

    def encoding(self) -> Encoding:
        return encoding.at(self.seats)

    def text(self, view: FarmFeudView) -> str:
        return drawing.text(view)

    def svg(self, view: FarmFeudView) -> str:
        return drawing.svg(view)
