"""The house bot between `greedy` and `champion`: it searches a little, and for some decisions only."""

from collections.abc import Mapping
from typing import NamedTuple

from showring.bot import Bot, Turn
from showring.bots.champion import HURRY, own_strategy
from showring.bots.champion.strategy import Strategy
from showring.bots.tree_search import TreeSearch

ALL = ("",)


class Scope(NamedTuple):
    """How much of a game's own strategy is used."""

    #: It is asked when the rule of thumb's action begins with one of these.
    kinds: tuple[str, ...]
    #: With 0, it looks no further than its own move, or uses a rougher model where the strategy keeps one.
    effort: float = 1.0
    #: In place of the champion's, where those are tuned for a longer look than this.
    weights: Mapping[str, float] = {}


#: In these games a tree search, in the time that a house bot can spare, finds little that the rule of thumb doesn't.
SCOPES = {
    "dung-and-dragons": Scope(("shop",), 0.3),
    "farm-feud": Scope(ALL, 0.1),
    "farmers-fields": Scope(ALL, 0.05),
    "fierce-farmers": Scope(("buy", "sell", "bid", "pass")),
    "goody-two-shoos": Scope(("play",), 0),
    "hickonomics": Scope(("bid",), 0.1),
    "parched": Scope(("choose",)),
    "plant": Scope(ALL, 0, {"spare_sheep": 1.6, "spare_corn": 0.9, "spare_crop": 0.3, "open_square": 0.1}),
    "reap-what-you-sow": Scope(("done",)),
    "seeds-of-war": Scope(("bid",)),
    "sow-and-grow": Scope(ALL, 0.07),
    "wheat-and-weeds": Scope(("seed", "grow"), 0.1),
    "yugoslavia": Scope(("bid", "pass"), 0),
}


class Search(Bot):
    """Plays from its seat's view alone. Any game without a scope gets a tree search over sampled states."""

    #: Multiplies the positions or playouts that it tries for a decision.
    effort = 1.0
    _strategy: Strategy | None = None

    def act(self, turn: Turn) -> str:
        if len(turn.legal_actions) == 1:
            return turn.legal_actions[0]
        scope, strategy = SCOPES.get(turn.game.slug), own_strategy(turn.game)
        if not (scope and strategy):
            return TreeSearch(turn, self.effort).best_action()
        hunch = turn.game.rule_of_thumb(turn.view, turn.legal_actions, turn.random)
        if turn.time_left < HURRY or not hunch.startswith(scope.kinds):
            return hunch
        if self._strategy is None:
            self._strategy = strategy()
            self._strategy.effort = self.effort * scope.effort
            vars(self._strategy).update(scope.weights)
        return self._strategy.act(turn)
