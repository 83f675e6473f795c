"""The house bots, which play every game."""

from showring.bot import Bot, Turn
from showring.bots.champion import Champion
from showring.bots.search import Search


class Random(Bot):
    """Takes any legal action."""

    def act(self, turn: Turn) -> str:
        return turn.random.choice(turn.legal_actions)


class Greedy(Bot):
    """Follows the game's rule of thumb."""

    def act(self, turn: Turn) -> str:
        return turn.game.rule_of_thumb(turn.view, turn.legal_actions, turn.random)


HOUSE_BOTS: dict[str, type[Bot]] = {"random": Random, "greedy": Greedy, "search": Search, "champion": Champion}
