"""The Wheat and the Weeds: four unequal crops overgrow each other on a board of hexes."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import ClassVar

from showring.games.encoding import Encoding
from showring.games.game import Game, Option
from showring.games.rng import Rng, Seed
from showring.games.wheat_and_weeds import drawing, encoding, greedy
from showring.games.wheat_and_weeds.rules import WheatAndWeedsState
from showring.games.wheat_and_weeds.view import WheatAndWeedsView


class WheatAndWeeds(Game):
    slug = "wheat-and-weeds"
    title = "The Wheat and the Weeds"
    designer = "Horoku"
    summary = "Spread your crop across the hexes and overgrow your rivals, then swap crops and do it again."
    seat_counts = (4,)
    default_seats = 4
    view_type = WheatAndWeedsView
    known_options: ClassVar[Mapping[str, Option]] = {
        "rounds": Option((4, 1, 2, 3), "How many rounds are played. In four, every seat plays every crop.")
    }
    search_moves = 30
    playout_moves = 0

    @property
    def seats_matter(self) -> bool:
        return self.options["rounds"] != self.seats  # the crops are unequal

    def start(self, seed: Seed) -> WheatAndWeedsState:
        return WheatAndWeedsState(int(self.options["rounds"]), Rng(seed))

    def sample_state(self, view: WheatAndWeedsView, seed: Seed) -> WheatAndWeedsState:
        return WheatAndWeedsState.from_view(view, Rng(seed))

    def rule_of_thumb(self, view: WheatAndWeedsView, legal_actions: Sequence[str], random: Random) -> str:
        return greedy.choose(view, legal_actions, random)

    def encoding(self) -> Encoding:
        return encoding.at(self.seats)

    def text(self, view: WheatAndWeedsView) -> str:
        return drawing.text(view)

    def svg(self, view: WheatAndWeedsView) -> str:
        return drawing.svg(view)
