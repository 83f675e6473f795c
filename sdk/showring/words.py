"""Wording that the command line, the pictures and the pages share."""

from typing import Protocol


def counted(count: float, one: str, many: str = "") -> str:
    """A count with its noun: "1 match", "2,000 matches"."""
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def figure(number: float) -> str:
    """To two decimal places at most."""
    return f"{round(number, 2):g}"


class Attendance(Protocol):
    """A row of a tournament's standings, from the server's read model or off the wire."""

    @property
    def walkovers(self) -> int: ...
    @property
    def absences(self) -> int: ...
    @property
    def withdrawn(self) -> bool: ...
    @property
    def reason(self) -> str: ...


def remarks_on(row: Attendance) -> list[str]:
    """What an entrant has had besides the matches that it played."""
    return [
        *([counted(row.walkovers, "walkover")] if row.walkovers else []),
        *([f"missed {row.absences}"] if row.absences else []),
        *([f"struck out: {row.reason}"] if row.reason else ["withdrawn"] * row.withdrawn),
    ]
