"""Information-set Monte Carlo tree search, for any game.

Each round guesses the secrets with `sample_state`, walks down one tree of actions shared by all guesses, plays a few
random moves further, and credits the actions on its way with what came of them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from showring.bot import Turn
from showring.games import State

#: The most of its remaining clock that one decision may take. Normally the game's `search_moves` run out first, so
#: the bot is as strong on a slow machine as on a fast one.
CLOCK_SHARE = 0.05
EXPLORATION = 0.15
#: A choice is widened to this many actions times the square root of its visits, so that the tree also grows deep.
WIDTH = 2.0
#: How far another action must come out ahead before it overrules the rule of thumb, times 1 / sqrt(its visits).
DOUBT = 0.3


@dataclass(slots=True)
class Branch:
    """What became of one seat's action."""

    reward: float = 0.0
    visits: int = 0
    offered: int = 1

    @property
    def mean(self) -> float:
        return self.reward / self.visits

    def promise(self) -> float:
        return self.mean + EXPLORATION * math.sqrt(math.log(self.offered) / self.visits)


@dataclass(slots=True)
class Node:
    """A point in play. Seats that move at once each choose from their own branches."""

    visits: int = 0
    branches: dict[int, dict[str, Branch]] = field(default_factory=dict)
    children: dict[tuple[str, ...], "Node"] = field(default_factory=dict)


class TreeSearch:
    """For one decision. It looks through sampled states, so it never sees a secret."""

    def __init__(self, turn: Turn, effort: float) -> None:
        self._turn = turn
        self._random = turn.random
        self._stop_at = turn.time_left * (1 - CLOCK_SHARE)
        self._moves_left = effort * turn.game.search_moves
        self._hunch = turn.game.rule_of_thumb(turn.view, turn.legal_actions, turn.random)
        self._root = Node()
        #: Each seat's actions wherever in the tree they were played: what worked elsewhere is tried first.
        self._history: dict[int, dict[str, Branch]] = {seat: {} for seat in range(turn.game.seats)}

    def best_action(self) -> str:
        while self._moves_left > 0 and self._turn.time_left > self._stop_at:
            self._explore(self._turn.sample_state())
        tried = self._root.branches.get(self._turn.seat, {})

        def worth(action: str) -> float:
            doubt = 0 if action == self._hunch else DOUBT / math.sqrt(tried[action].visits)
            return tried[action].mean - doubt

        return max(tried, key=worth, default=self._hunch)

    def _explore(self, state: State) -> None:
        node, path = self._root, []
        while state.outcome is None:
            node.visits += 1
            actions = {seat: self._select(node, seat, state.legal_actions(seat)) for seat in state.to_move}
            path += [(node, seat, action) for seat, action in actions.items()]
            self._apply(state, actions)
            node = node.children.setdefault(tuple(actions.values()), Node())
            if not node.visits:
                node.visits = 1
                break
        rewards = self._play_out(state)
        for node, seat, action in path:
            for branches in (node.branches[seat], self._history[seat]):
                branch = branches.setdefault(action, Branch())
                branch.visits += 1
                branch.reward += rewards[seat]

    def _select(self, node: Node, seat: int, legal: Sequence[str]) -> str:
        branches = node.branches.setdefault(seat, {})
        if node is self._root and seat == self._turn.seat and not branches:
            return self._hunch
        tried = [action for action in legal if action in branches]
        for action in tried:
            branches[action].offered += 1
        if len(tried) < min(len(legal), WIDTH * math.sqrt(node.visits)):
            return self._newcomer(seat, [action for action in legal if action not in branches])
        return max(tried, key=lambda action: branches[action].promise())

    def _newcomer(self, seat: int, untried: Sequence[str]) -> str:
        history = self._history[seat]
        known = [action for action in untried if action in history]
        if known and self._random.random() < 0.5:
            return max(known, key=lambda action: history[action].mean)
        return self._random.choice(untried)

    def _play_out(self, state: State) -> Sequence[float]:
        for _ in range(self._turn.game.playout_moves):
            if state.outcome:
                break
            self._apply(state, {seat: self._random.choice(state.legal_actions(seat)) for seat in state.to_move})
        if state.outcome is None or self._turn.game.cooperative:
            return state.prospects()
        last = max(state.outcome.ranks)
        return [(last - rank) / (last - 1) if last > 1 else 0.5 for rank in state.outcome.ranks]

    def _apply(self, state: State, actions: dict[int, str]) -> None:
        state.apply(actions)
        self._moves_left -= len(actions)
