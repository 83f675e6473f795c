"""The strongest house bot: a strategy of its own for each built-in game, and a long search for any other."""

from importlib import import_module
from importlib.util import find_spec

from showring.bot import Bot, Turn
from showring.bots.champion.strategy import Strategy
from showring.bots.tree_search import TreeSearch
from showring.games import Game

#: With fewer seconds than this on its clock, the champion follows the game's rule of thumb.
HURRY = 0.2


class Champion(Bot):
    """Plays from its seat's view alone. Its thinking is counted, not timed, so a seed repeats a match."""

    #: Multiplies the positions or playouts that it tries for a decision.
    effort = 1.0
    _strategy: Strategy | None = None

    def act(self, turn: Turn) -> str:
        if turn.time_left < HURRY:
            self._strategy = None  # along with any plan that it had
            return turn.game.rule_of_thumb(turn.view, turn.legal_actions, turn.random)
        if self._strategy is None:
            self._strategy = strategy_for(turn.game)()
            self._strategy.effort = self.effort
        return self._strategy.act(turn)


class LongSearch(Strategy):
    """For a game or a variant that has no strategy of its own."""

    def choose(self, turn: Turn) -> str:
        return TreeSearch(turn, 8 * self.effort).best_action()


def strategy_for(game: Game) -> type[Strategy]:
    return own_strategy(game) or LongSearch


def own_strategy(game: Game) -> type[Strategy] | None:
    """A built-in game's, if it suits the seats and options."""
    home, _, name = type(game).__module__.rpartition(".")
    module = f"{__name__}.games.{name}"
    if home != "showring.games" or not find_spec(module):
        return None
    strategy: type[Strategy] = getattr(import_module(module), f"{type(game).__name__}Champion")
    return strategy if strategy.suits(game) else None
