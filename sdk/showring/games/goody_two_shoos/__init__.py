"""Goody Two Shoos: trick-taking with hidden hands."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import ClassVar

from showring.games.encoding import Encoding
from showring.games.game import Game, Option
from showring.games.goody_two_shoos import drawing, encoding, greedy, sampling
from showring.games.goody_two_shoos.rules import GoodyState
from showring.games.goody_two_shoos.view import GoodyView
from showring.games.rng import Rng, Seed


class GoodyTwoShoos(Game):
    slug = "goody-two-shoos"
    title = "Goody Two Shoos"
    designer = "the creator of Fantaseeds"
    summary = "Win tricks to gather stars, and win them back to back to wear both Shoos."
    seat_counts = (3, 4, 5, 6)
    default_seats = 4
    view_type = GoodyView
    known_options: ClassVar[Mapping[str, Option]] = {"rounds": Option((1, 2, 3), "How many deals make a match.")}
    search_moves = 380
    playout_moves = 3

    def start(self, seed: Seed) -> GoodyState:
        state = GoodyState(self.seats, int(self.options["rounds"]), Rng(seed))
        state.deal()
        return state

    def sample_state(self, view: GoodyView, seed: Seed) -> GoodyState:
        return sampling.sample(view, Rng(seed, "sample"))

    def rule_of_thumb(self, view: GoodyView, legal_actions: Sequence[str], random: Random) -> str:
        return greedy.choose(view, legal_actions)

    def encoding(self) -> Encoding:
        return encoding.at(self.seats)

    def text(self, view: GoodyView) -> str:
        return drawing.text(view)

    def svg(self, view: GoodyView) -> str:
        return drawing.svg(view)
