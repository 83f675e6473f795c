"""Best-first expectimax over whole turns, in which each farmer plays the best card that it turns out to hold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import sqrt
from operator import attrgetter

from showring.bots.champion.games.farm_feud.evaluation import movers_chance
from showring.bots.champion.games.farm_feud.position import ANY_NUMBER, Position, Setting
from showring.bots.champion.games.farm_feud.turns import Plan, plans

#: Each turn draws a chance this far towards a half, so that a win is taken soon and a loss put off.
DELAY = 0.002
#: Keeps other turns in question when the best seems sure to win or lose.
LEAST_DOUBT = 0.02


@dataclass(slots=True)
class Node:
    plan: Plan
    #: For the farmer who plays the plan.
    chance: float
    visits: int = 0
    #: The rival's, best first, or None until they have been tried.
    answers: "list[Node] | None" = None


class Tree:
    def __init__(self, setting: Setting, curiosity: float) -> None:
        self.setting, self.curiosity = setting, curiosity
        self.positions = 0

    def best(self, position: Position, options: Iterable[Plan], budget: Iterator[int]) -> Plan | None:
        """The budget is in positions. Every option is judged once, whatever it is."""
        nodes = self._judged(options)
        for allowed in budget:
            if len(nodes) < 2 or nodes[0].plan.leaves is None:
                break
            if self.positions < allowed:
                self._deepen_one_of(nodes, position)
        return nodes[0].plan if nodes else None

    def _judged(self, options: Iterable[Plan]) -> list[Node]:
        nodes = [Node(plan, self._first_chance(plan)) for plan in options]
        self.positions += len(nodes)
        return sorted(nodes, key=attrgetter("chance"), reverse=True)

    def _first_chance(self, plan: Plan) -> float:
        return _before(movers_chance(self.setting, plan.leaves)) if plan.leaves else 1.0

    def _deepen_one_of(self, nodes: list[Node], position: Position) -> float:
        """Try the answers to one more turn among or below these, and return the mover's chance."""
        odds = self.setting.odds(position.mover.held)
        if nodes:
            node = self._most_telling(nodes, position)
            node.visits += 1
            if (leaves := node.plan.leaves) and leaves.turns_left:
                if node.answers is None:
                    node.answers = self._judged(plans(self.setting, leaves))
                    node.chance = _before(_expected(node.answers, self.setting.odds(leaves.mover.held)))
                else:
                    node.chance = _before(self._deepen_one_of(node.answers, leaves))
                nodes.sort(key=attrgetter("chance"), reverse=True)
        return _expected(nodes, odds)

    def _most_telling(self, nodes: list[Node], position: Position) -> Node:
        """Visits are shared out by the chance that a turn is played, were each a little better than it seems."""
        odds, best = self.setting.odds(position.mover.held), nodes[0].chance
        doubt = LEAST_DOUBT + best * (1 - best)
        margin = self.curiosity * doubt * (1 + sum(node.visits for node in nodes)) ** 0.25
        hopeful = sorted(nodes, key=lambda node: node.chance + margin / sqrt(1 + node.visits), reverse=True)
        chosen, most, numbers = hopeful[0], 0.0, 0
        for node in hopeful:
            played = odds[numbers | node.plan.numbers] - odds[numbers]
            if node.plan.leaves and played / (1 + node.visits) > most:
                chosen, most = node, played / (1 + node.visits)
            numbers |= node.plan.numbers
            if odds[numbers] == 1:
                break
        return chosen


def _expected(nodes: list[Node], odds: Sequence[float]) -> float:
    """A hand with none of the turns' numbers is penned in, and adds nothing."""
    chance, numbers = 0.0, 0
    for node in nodes:
        chance += node.chance * (odds[numbers | node.plan.numbers] - odds[numbers])
        numbers |= node.plan.numbers
        if numbers == ANY_NUMBER:
            break
    return chance


def _before(movers: float) -> float:
    """The chance for the farmer whose turn has just ended."""
    return DELAY / 2 + (1 - DELAY) * (1 - movers)
