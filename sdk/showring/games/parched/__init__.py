"""Parched: sealed bids for the right to change a shared network of channels."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import ClassVar

from showring.games.encoding import Encoding
from showring.games.game import BadSetup, Game, Option
from showring.games.parched import drawing, encoding, greedy
from showring.games.parched.rules import TWO_IN_RESERVE, VARIANTS, ParchedState, side_of
from showring.games.parched.view import ParchedView
from showring.games.rng import Rng, Seed


class Parched(Game):
    slug = "parched"
    title = "Parched"
    designer = "Charlie Labuz"
    summary = "Bid for tiles and turn their channels until the water reaches your field first."
    seat_counts = (2, 4)
    default_seats = 2
    view_type = ParchedView
    known_options: ClassVar[Mapping[str, Option]] = {
        "variant": Option(VARIANTS, "The basic game, the one without bids, or the one with two tiles a seat.")
    }
    search_moves = 550
    playout_moves = 4

    def __init__(self, seats: int | None = None, **options: object) -> None:
        super().__init__(seats, **options)
        if self.seats == 4 and self.options["variant"] == TWO_IN_RESERVE:
            raise BadSetup(f"parched has too few tiles for {TWO_IN_RESERVE} with 4 seats; play it with 2")

    @property
    def sides(self) -> tuple[int, ...]:
        return tuple(map(side_of, range(self.seats)))

    def start(self, seed: Seed) -> ParchedState:
        return ParchedState.dealt(self.seats, str(self.options["variant"]), Rng(seed))

    def sample_state(self, view: ParchedView, seed: Seed) -> ParchedState:
        return ParchedState.from_view(view)

    def rule_of_thumb(self, view: ParchedView, legal_actions: Sequence[str], random: Random) -> str:
        return greedy.choose(view, legal_actions, random)

    def encoding(self) -> Encoding:
        return encoding.at(self.seats)

    def text(self, view: ParchedView) -> str:
        return drawing.text(view)

    def svg(self, view: ParchedView) -> str:
        return drawing.svg(view)
