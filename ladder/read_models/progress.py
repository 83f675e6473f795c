"""How far an author's bot has come, as measured by the house bots."""

from collections.abc import Mapping
from typing import NamedTuple

from ladder.store.ratings.ratings import Standing


class Progress(NamedTuple):
    #: Weakest first.
    passed: list[str]
    next_to_beat: str | None


def progress_of(row: Standing, house: Mapping[str, float]) -> Progress:
    """`house` has the house bots' ratings. A provisional rating passes nobody, since it may be luck."""
    if row.house:
        return Progress([], None)
    weakest_first = sorted(house, key=house.__getitem__)
    passed = [bot for bot in weakest_first if house[bot] < row.fit.rating and not row.fit.provisional]
    return Progress(passed, next(iter(weakest_first[len(passed) :]), None))
