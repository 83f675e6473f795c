"""You Reap What You (and others) Sow: cups of beans that each seat knows only in part."""

from collections.abc import Sequence
from random import Random

from showring.games.encoding import Encoding
from showring.games.game import Game
from showring.games.reap_what_you_sow import drawing, encoding, greedy, sampling
from showring.games.reap_what_you_sow.rules import ReapWhatYouSowState
from showring.games.reap_what_you_sow.view import ReapWhatYouSowView
from showring.games.rng import Rng, Seed


class ReapWhatYouSow(Game):
    slug = "reap-what-you-sow"
    title = "You Reap What You (and others) Sow"
    designer = "DanogNellows"
    summary = "Fill your cups with pure beans, and slip weeds and larvae into everyone else's."
    seat_counts = (5,)
    default_seats = 5
    colour_order = drawing.COLOUR_ORDER
    view_type = ReapWhatYouSowView
    search_moves = 40
    playout_moves = 0

    def start(self, seed: Seed) -> ReapWhatYouSowState:
        return ReapWhatYouSowState.dealt(Rng(seed))

    def sample_state(self, view: ReapWhatYouSowView, seed: Seed) -> ReapWhatYouSowState:
        return sampling.sample(view, Rng(seed, "sample"))

    def rule_of_thumb(self, view: ReapWhatYouSowView, legal_actions: Sequence[str], random: Random) -> str:
        return greedy.choose(view, legal_actions, random)

    def encoding(self) -> Encoding:
        return encoding.at(self.seats)

    def text(self, view: ReapWhatYouSowView) -> str:
        return drawing.text(view)

    def svg(self, view: ReapWhatYouSowView) -> str:
        return drawing.svg(view)
