"""A match in progress, as the rules see it."""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

from showring.errors import ShowringError, printable
from showring.games.history import Step
from showring.games.outcome import Outcome


class IllegalAction(ShowringError):
    """The rules don't allow this action now. The state is as it was."""


class State(ABC):
    """The whole truth about one match, secrets included.

    A game fills in the abstract methods, keeps `to_move` up to date, and ends the match with `_finish`.
    """

    #: The lead in points at which `prospects` gives a seat about three chances in four.
    useful_lead: ClassVar[float] = 3.0
    #: Whether the table sees every action in full, once its step is played. Otherwise `_shown_of` says what it sees.
    actions_are_open: ClassVar[bool] = False

    #: The seats that must choose now, in rising order. Several choose at once, unseen by each other.
    to_move: tuple[int, ...] = ()
    outcome: Outcome | None = None

    _listed: dict[int, Sequence[str]] | None = None
    #: A list only within `apply_witnessed`, so that a search pays nothing for a history.
    _announcements: list[str] | None = None

    def legal_actions(self, seat: int) -> list[str]:
        """What this seat may do now: nothing, unless it is to move."""
        return list(self._legal(seat)) if seat in self.to_move else []

    def check(self, seat: int, action: str) -> None:
        """Raise `IllegalAction` unless this seat may take this action now."""
        if seat not in self.to_move:
            raise IllegalAction("the match is over" if self.outcome else f"it is not seat {seat}'s turn")
        if action not in self._legal(seat):
            why = self._why_illegal(seat, action) if isinstance(action, str) else None
            why = why or f"choose a listed action, such as {self._legal(seat)[0]}"
            raise IllegalAction(f"{printable(str(action)) or 'an empty action'} is not legal: {why}")

    def apply(self, actions: Mapping[int, str]) -> None:
        """Play one action for each seat to move, or raise `IllegalAction` and change nothing."""
        for seat, action in actions.items():
            self.check(seat, action)
        if len(actions) < len(self.to_move):
            raise IllegalAction(f"seat {min(set(self.to_move) - set(actions))} must choose too")
        if self.outcome:
            raise IllegalAction("the match is over")
        self._play(actions)
        self._listed = None

    def apply_witnessed(self, actions: Mapping[int, str]) -> Step:
        """As `apply`, and return what each seat's history gains by it."""
        for seat, action in actions.items():
            self.check(seat, action)
        shown = self._shown_of(actions) if len(actions) == len(self.to_move) else {}
        announced = self._announcements = []
        try:
            self.apply(actions)
        finally:
            self._announcements = None
        return Step(dict(actions), dict(shown), announced)

    def clone(self) -> Self:
        """An independent copy. Tuples and frozen dataclasses are shared, so they must hold nothing that changes."""
        twin = object.__new__(type(self))
        vars(twin).update({name: _copied(value) for name, value in vars(self).items() if name != "_listed"})
        return twin

    @abstractmethod
    def view(self, seat: int | None) -> Any:
        """What this seat knows, or with None what the public knows, as fresh JSON data."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """Each seat's points as they stand."""

    def prospects(self) -> list[float]:
        """A guess at each seat's chances, from 0 to 1, by which a search judges a match that it can't play out."""
        return self._chances(self.scores())

    def hidden_from(self, seat: int) -> dict[str, object]:
        """The secrets kept from this seat, by name. The test kit checks that its view gives none of them away."""
        return {}

    def missed_action(self, seat: int) -> str | None:
        """The legal action that the rules give a late or illegal move. With None, the referee's forfeits apply."""
        return None

    def is_behind_a_screen(self) -> bool:
        """Whether a seat is midway through a move whose parts are secret. Spectators aren't shown such a position."""
        return False

    @abstractmethod
    def _actions(self, seat: int) -> Sequence[str]:
        """The legal actions of a seat to move: at least one, in an order that depends on its view alone."""

    @abstractmethod
    def _play(self, actions: Mapping[int, str]) -> None:
        """Carry out actions that are known to be legal, and go on to the next decision."""

    def _why_illegal(self, seat: int, action: str) -> str | None:
        """The rule that forbids an action, which may be any text. The answer must give away no secret."""
        return None

    def _shown_of(self, actions: Mapping[int, str]) -> Mapping[int, str]:
        """By seat, what the others see of legal actions that are about to be played. Of one left out, nothing."""
        return actions if self.actions_are_open else {}

    def _announce_to_all(self, line: str) -> None:
        """Add to every history, for something that the table sees and the actions don't tell."""
        if self._announcements is not None:
            self._announcements.append(line)

    def _finish(self, merits: Sequence[Any], reason: str) -> None:
        """End the match, with the seats ranked by merit, highest first."""
        self.outcome = Outcome.ranked_by(merits, self.scores(), reason)
        self.to_move = ()

    def _chances(self, points: Sequence[float]) -> list[float]:
        """Each seat's chances by its lead over its best rival."""
        second, best = sorted(points)[-2:]
        leads = (own - (second if own == best else best) for own in points)
        return [0.5 + 0.5 * math.tanh(0.55 * lead / self.useful_lead) for lead in leads]

    def _legal(self, seat: int) -> Sequence[str]:
        if self._listed is None:
            self._listed = {}
        if seat not in self._listed:
            self._listed[seat] = self._actions(seat)
        return self._listed[seat]


_SHARED = frozenset({int, str, bool, float, tuple, frozenset, type(None)})


def _copied(value: Any) -> Any:
    """Like `copy.deepcopy`, several times faster because it doesn't look for one object in two places."""
    kind = type(value)
    if kind in _SHARED:
        return value
    if kind is list:
        return [item if type(item) in _SHARED else _copied(item) for item in value]
    if kind is dict:
        return {key: item if type(item) in _SHARED else _copied(item) for key, item in value.items()}
    if hasattr(kind, "__dataclass_fields__"):
        if kind.__dataclass_params__.frozen:
            return value
        twin = object.__new__(kind)
        for name in kind.__dataclass_fields__:
            setattr(twin, name, _copied(getattr(value, name)))
        return twin
    return copy.copy(value) if hasattr(kind, "__copy__") else copy.deepcopy(value)
