"""Sow & Grow: each card planted is paid for with others from the same hand."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import ClassVar

from showring.games.encoding import Encoding
from showring.games.game import Game, Option, OptionValue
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
    known_options: ClassVar[Mapping[str, Option]] = {
        "hands": Option((1, 2, 3, 4, 5, 6), "How many hands make a match. With one a seat, it is fair.", is_added=True)
    }
    search_moves = 190
    playout_moves = 0

    @property
    def seats_matter(self) -> bool:
        return int(self.options["hands"]) % self.seats != 0

    @property
    def fair_options(self) -> dict[str, OptionValue]:
        return {"hands": self.seats}

    def start(self, seed: Seed) -> SowState:
        return SowState.dealt(self.seats, int(self.options["hands"]), Rng(seed))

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
