"""Seeds of War: armies of monstrous vegetables, paid for with minerals that pass to the enemy."""

from collections.abc import Sequence
from random import Random

from showring.games.encoding import Encoding
from showring.games.game import Game
from showring.games.rng import Rng, Seed
from showring.games.seeds_of_war import drawing, encoding, greedy, sampling
from showring.games.seeds_of_war.rules import SeedsOfWarState
from showring.games.seeds_of_war.view import SeedsOfWarView


class SeedsOfWar(Game):
    slug = "seeds-of-war"
    title = "Seeds of War"
    designer = "Ska_barron"
    summary = "Grow an army of monstrous vegetables, make the almanac come true, and storm a rival's barn."
    seat_counts = (2, 3, 4)
    default_seats = 2
    view_type = SeedsOfWarView
    search_moves = 100
    playout_moves = 0

    @property
    def seats_matter(self) -> bool:
        return True

    def start(self, seed: Seed) -> SeedsOfWarState:
        return SeedsOfWarState.dealt(self.seats, Rng(seed))

    def sample_state(self, view: SeedsOfWarView, seed: Seed) -> SeedsOfWarState:
        return sampling.sample(view, Rng(seed))

    def rule_of_thumb(self, view: SeedsOfWarView, legal_actions: Sequence[str], random: Random) -> str:
        return greedy.choose(view, legal_actions, random)

    def encoding(self) -> Encoding:
        return encoding.at(self.seats)

    def text(self, view: SeedsOfWarView) -> str:
        return drawing.text(view)

    def svg(self, view: SeedsOfWarView) -> str:
        return drawing.svg(view)
