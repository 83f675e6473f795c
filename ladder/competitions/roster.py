"""What a roster's rows say: who each person is, and in which team."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath
from unicodedata import normalize

from ladder import limits
from ladder.errors import Invalid
from showring.errors import printable, suggest

MOST_COLUMNS, LONGEST_CELL = 50, 500
#: The column that `invite` adds. Should its output come back as a roster, the codes must not be stored.
INVITATION = "invitation"

_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_PLAIN_NAME = re.compile(r"\w([\w .&'+#-]*\w)?")


@dataclass(frozen=True, slots=True)
class Person:
    cells: dict[str, str]
    #: In lower case. Empty if the row has none.
    email: str
    #: Empty if the roster doesn't say.
    team: str
    team_column: str = ""


def read_people(rows: Sequence[Mapping[str, str]], team_column: str | None, team_size: int) -> list[Person]:
    """With a `team_column` of None it is found by its heading, and with "" there is none."""
    cleaned = list(map(_cleaned, rows))
    column = _team_column(columns_of(cleaned), team_column, team_size)
    people, seen = [Person(cells, _email(cells), cells.get(column, ""), column) for cells in cleaned], set[str]()
    for person in people:
        limits.clean_text(person.team, "a team's name", limits.LABEL_LENGTH)
        if person.email in seen:
            raise Invalid(f"{printable(person.email)} is in the roster twice")
        seen.update(filter(None, [person.email]))
    return people


def identity(email: str, cells: Mapping[str, str], team_column: str) -> Hashable:
    """What makes a row of a later roster the same person: the address, or without one every cell but the team's."""
    others = frozenset(cell for heading, cell in cells.items() if cell and heading != team_column)
    return email or others or (cells.get(team_column),)


def columns_of(rows: Iterable[Mapping[str, object]]) -> list[str]:
    return list(dict.fromkeys(column for row in rows for column in row))


def folder_of(team: str, team_id: int) -> str:
    """The team's name, if every system can give a folder that."""
    is_safe = _PLAIN_NAME.fullmatch(team) and not PureWindowsPath(team).is_reserved()
    return team if is_safe else f"{limits.name_from(team, 'team')} ({team_id})"


def _cleaned(row: Mapping[str, str]) -> dict[str, str]:
    if len(row) > MOST_COLUMNS:
        raise Invalid(f"a roster may have {MOST_COLUMNS} columns")
    for text in (*row, *row.values()):
        if len(text) > LONGEST_CELL or "\0" in text:
            fault = "holds a NUL character" if "\0" in text else f"is over {LONGEST_CELL} characters long"
            raise Invalid(f'the roster\'s cell "{printable(text, 40)}" {fault}')
    # A Mac may spell an accent in another way, which would make two teams of one.
    return {heading: normalize("NFC", cell) for heading, cell in row.items() if heading != INVITATION}


def _email(cells: Mapping[str, str]) -> str:
    """A column that says so wins over one that merely holds addresses, such as a tutor's."""
    headed = [cell for heading, cell in cells.items() if re.fullmatch(r"e?\W?mail(\W?address)?", heading.lower())]
    return next((cell.lower() for cell in headed or cells.values() if _ADDRESS.fullmatch(cell)), "")


def _team_column(columns: Sequence[str], asked: str | None, team_size: int) -> str:
    if asked is None:
        # Where everyone works alone, a "group" is a tutorial's.
        for word in ("team", "group")[: 1 + (team_size > 1)]:
            if found := [
                each for each in columns if re.fullmatch(rf"{word}[\W_]*(name|id|number|no\W?)?", each.lower())
            ]:
                return found[0]
        return ""
    by_letters = {column.casefold(): column for column in columns}
    if asked and asked.casefold() not in by_letters:
        raise Invalid(f'the roster has no column "{printable(asked)}"; {suggest(asked, columns)}')
    return by_letters.get(asked.casefold(), "")
