"""Farm Feud: search whole turns, over the cards that each farmer may hold, with an evaluation fitted by self-play."""

from showring.bot import Turn
from showring.bots.champion.games.farm_feud.glance import Glance
from showring.bots.champion.games.farm_feud.position import read
from showring.bots.champion.games.farm_feud.tree import Tree
from showring.bots.champion.games.farm_feud.turns import endings, plans
from showring.bots.champion.strategy import Strategy
from showring.games.farm_feud.rules import TURN_CAP

POSITIONS = 1500
#: With this effort or less it doesn't search.
GLANCING = 0.1


class FarmFeudChampion(Strategy):
    #: How readily the search turns from the best line to one that it has tried less.
    curiosity = 0.4

    def __init__(self) -> None:
        #: The rest of its plan, and the turn that it was made for.
        self._planned: list[str] = []
        self._planned_for = 0

    def choose(self, turn: Turn) -> str:
        if turn.view["stage"] == "plant":
            return "plant tomato" if turn.view["turn"] < TURN_CAP - 30 else "plant corn"
        if self.effort <= GLANCING:
            return Glance().choose(turn)
        if self._planned_for == turn.view["turn"] and (action := self._next_action(turn)):
            return action
        self._planned, self._planned_for = list(self.plan(turn)), turn.view["turn"]
        return self._next_action(turn) or turn.game.rule_of_thumb(turn.view, turn.legal_actions, turn.random)

    def plan(self, turn: Turn) -> tuple[str, ...]:
        """The actions for the rest of the turn, or none if it finds no move."""
        setting, position = read(turn.view)
        options = endings(position) if turn.view["stage"] == "moved" else plans(setting, position, exact=True)
        best = Tree(setting, self.curiosity).best(position, options, self.budget(turn, POSITIONS))
        return best.actions if best else ()

    def _next_action(self, turn: Turn) -> str | None:
        if not self._planned:
            return None
        if self._planned[0] in turn.legal_actions:
            return self._planned.pop(0)
        return "buy rifle" if self._planned[0].startswith("shoot") and "buy rifle" in turn.legal_actions else None
