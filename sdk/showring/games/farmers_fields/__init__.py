"""Farmer's Fields: everyone moves at once, and nobody knows the score."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import ClassVar

from showring.games.encoding import Encoding
from showring.games.farmers_fields import drawing, encoding, greedy, sampling
from showring.games.farmers_fields.fields import sown
from showring.games.farmers_fields.rules import FieldsState
from showring.games.farmers_fields.view import FieldsView
from showring.games.game import Game, Option
from showring.games.rng import Rng, Seed


class FarmersFields(Game):
    slug = "farmers-fields"
    title = "Farmer's Fields"
    designer = "Zero"
    summary = "Everyone harvests at once. Guess where the others won't reach, and gather one crop above all."
    seat_counts = tuple(range(5, 12))
    default_seats = 11
    ranking_note = (
        "A score is the seat's Average. Holders of a Token of Life rank first whatever they scored,"
        " and the elimination candidate last."
    )
    view_type = FieldsView
    known_options: ClassVar[Mapping[str, Option]] = {
        "artefacts": Option((False, True), "Two seats, by lot, hold the Power of Light and the Power of Dark.")
    }
    search_moves = 180
    playout_moves = 1

    def start(self, seed: Seed) -> FieldsState:
        rng = Rng(seed)
        state = FieldsState(self.seats, sown(rng))
        if self.options["artefacts"]:
            state.light, state.dark = rng.shuffled(range(self.seats))[:2]
        return state

    def sample_state(self, view: FieldsView, seed: Seed) -> FieldsState:
        return sampling.sample(view, Rng(seed, "sample"))

    def rule_of_thumb(self, view: FieldsView, legal_actions: Sequence[str], random: Random) -> str:
        return greedy.choose(view, legal_actions, random)

    def encoding(self) -> Encoding:
        return encoding.at(self.seats)

    def text(self, view: FieldsView) -> str:
        return drawing.text(view)

    def svg(self, view: FieldsView) -> str:
        return drawing.svg(view)
