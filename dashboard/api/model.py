"""What the API's answers have in common."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from ladder.read_models.base import Model

Item = TypeVar("Item")


class Problem(Model):
    error: str


_REFUSALS: dict[int | str, str] = {
    400: "A parameter is malformed, past its limit, or meant for another request.",
    404: "There is no such thing.",
    409: "The match can't show that in its present state.",
    "4XX": "Any other mistake, such as a method other than GET.",
    503: "The database is away. Try again in a moment.",
}


def refusals(*statuses: int | str) -> dict[int | str, dict[str, Any]]:
    """For a route's description."""
    return {status: {"model": Problem, "description": _REFUSALS[status]} for status in statuses}


class Page(Model, Generic[Item]):
    items: list[Item]
    next: int | None
    """The `offset` or `before` that asks for the next page, or null on the last."""


def page_of(rows: Sequence[Item], limit: int, next_after: Callable[[Item], int]) -> Page[Item]:
    """`rows` were read with room for one more than the limit, which tells whether another page follows."""
    return Page(items=list(rows[:limit]), next=next_after(rows[limit - 1]) if len(rows) > limit else None)
