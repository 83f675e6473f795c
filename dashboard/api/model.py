"""What the API's answers have in common."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from ladder.read_models.base import Model

Item = TypeVar("Item")


class Problem(Model):
    error: str


class Page(Model, Generic[Item]):
    items: list[Item]
    next: int | None
    """The `offset` or `before` that asks for the next page, or null on the last."""


def page_of(rows: Sequence[Item], limit: int, next_after: Callable[[Item], int]) -> Page[Item]:
    """`rows` were read with room for one more than the limit, which tells whether another page follows."""
    return Page(items=list(rows[:limit]), next=next_after(rows[limit - 1]) if len(rows) > limit else None)
