"""Yugoslavia: open auctions for face-down land."""

from collections.abc import Sequence
from random import Random

from showring.games.encoding import Encoding
from showring.games.game import Game
from showring.games.rng import Rng, Seed
from showring.games.yugoslavia import drawing, encoding, greedy
from showring.games.yugoslavia.rules import YugoslaviaState
from showring.games.yugoslavia.view import YugoslaviaView


class Yugoslavia(Game):
    slug = "yugoslavia"
    title = "Yugoslavia"
    designer = "DavemanUK"
    summary = "Bid for land that only the seller has seen, and keep your holdings in one piece."
    seat_counts = (3, 4, 5)
    default_seats = 4
    view_type = YugoslaviaView
    search_moves = 150
    playout_moves = 0

    @property
    def seats_matter(self) -> bool:
        return True

    def start(self, seed: Seed) -> YugoslaviaState:
        return YugoslaviaState.dealt(self.seats, Rng(seed))

    def sample_state(self, view: YugoslaviaView, seed: Seed) -> YugoslaviaState:
        return YugoslaviaState.from_view(view, Rng(seed, "sample"))

    def rule_of_thumb(self, view: YugoslaviaView, legal_actions: Sequence[str], random: Random) -> str:
        return greedy.choose(view, legal_actions, random)

    def encoding(self) -> Encoding:
        return encoding.at(self.seats)

    def text(self, view: YugoslaviaView) -> str:
        return drawing.text(view)

    def svg(self, view: YugoslaviaView) -> str:
        return drawing.svg(view)
