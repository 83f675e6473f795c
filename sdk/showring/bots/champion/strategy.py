"""What the games' champions have in common."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from math import ceil
from typing import TypeVar

from showring.bot import Bot, Turn
from showring.games import Game

Option = TypeVar("Option")

#: The most of its remaining clock that one decision may take. At the default clock the count runs out long before.
CLOCK_SHARE = 0.15


class Strategy(Bot):
    """A way to play one game. A subclass's float attributes are its weights, which `benchmarks.tuning` tunes."""

    effort = 1.0

    @classmethod
    def suits(cls, game: Game) -> bool:
        """Whether it plays the game with these seats and options."""
        return True

    def act(self, turn: Turn) -> str:
        return turn.legal_actions[0] if len(turn.legal_actions) == 1 else self.choose(turn)

    @abstractmethod
    def choose(self, turn: Turn) -> str:
        """One of several legal actions."""

    def budget(self, turn: Turn, tries: int) -> Iterator[int]:
        """Counts from 1 to `tries` times the effort, and stops early only if the clock is running out."""
        stop_at = turn.time_left * (1 - CLOCK_SHARE)
        for number in range(1, 1 + max(1, ceil(tries * self.effort))):
            yield number
            if turn.time_left < stop_at:
                return


def within(budget: Iterator[int], options: Iterable[Option]) -> Iterator[Option]:
    """The first options, one for each try that the budget allows."""
    return (option for option, _ in zip(options, budget, strict=False))


def best_action(turn: Turn, worth: Callable[..., float]) -> str:
    """The legal action whose words are worth most. A tie is settled by lot."""
    return max(turn.legal_actions, key=lambda action: (worth(*action.split()), turn.random.random()))
