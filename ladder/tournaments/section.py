"""One table of a tournament file, read key by key."""

import json
import re
from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import Any, TypeVar

from ladder import limits
from ladder.errors import Invalid
from showring.errors import printable, suggest

Choice = TypeVar("Choice", bound=StrEnum)

LONGEST_TEXT = 200
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Section:
    """Letter case doesn't matter in keys and choices, nor whether spaces, hyphens or underscores part their words."""

    def __init__(self, values: Mapping[str, Any], keys: Collection[str], heading: str = "") -> None:
        self._within = f" in [{heading}]" if heading else ""
        self.values = {_joined(key, "_"): value for key, value in values.items()}
        if len(self.values) < len(values):
            raise Invalid(f"a key{self._within} is there twice, spelt in two ways")
        for key in self.values:
            if key not in keys:
                raise Invalid(f'unknown key "{printable(key)}"{self._within}; {suggest(key[:LONGEST_TEXT], keys)}')

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def text(self, key: str, default: str | None = None, longest: int = LONGEST_TEXT) -> str:
        if not isinstance(value := self._get(key, default), str):
            raise self._wrong(key, "text in quotes")
        return limits.clean_text(" ".join(value.split()), key, longest)

    def slug(self, key: str, default: str | None = None) -> str:
        return _joined(self.text(key, default), "-")

    def number(self, key: str, default: float, least: float, most: float) -> float:
        value = self._get(key, default)
        if isinstance(value, str) and re.fullmatch(r"\d{1,9}(\.\d{1,2})?", value.strip()):
            value = float(value)
        if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
            raise self._wrong(key, f"a number from {least:,} to {most:,}")
        return value

    def whole(self, key: str, default: int, least: int, most: int) -> int:
        value = self.number(key, default, least, most) if key in self else default
        if value % 1:
            raise self._wrong(key, "a whole number")
        return int(value)

    def switch(self, key: str, default: bool) -> bool:
        if (value := _SWITCHES.get(str(self._get(key, default)).strip().lower())) is None:
            raise self._wrong(key, "true or false")
        return value

    def texts(self, key: str) -> list[str]:
        if not (isinstance(value := self._get(key, []), list) and all(isinstance(each, str) for each in value)):
            raise self._wrong(key, 'a list like ["one", "two"]')
        return value

    def table(self, key: str) -> dict[str, Any]:
        if not isinstance(value := self._get(key, {}), dict):
            raise self._wrong(key, f"a table, headed [{key}]")
        return value

    def _get(self, key: str, default: object) -> object:
        if key not in self and default is None:
            raise Invalid(f'the key "{key}" is missing{self._within}')
        return self.values.get(key, default)

    def _wrong(self, key: str, wanted: str) -> Invalid:
        given = printable(json.dumps(self.values.get(key), ensure_ascii=False), 40)
        return Invalid(f"{key}{self._within} must be {wanted}, not {given}")


def choice(kind: type[Choice], what: str, given: str, other_names: Mapping[str, Choice]) -> Choice:
    names = {member.value: member for member in kind} | dict(other_names)
    by_letters = {_joined(name, ""): member for name, member in names.items()}
    if (found := by_letters.get(_joined(given, ""))) is None:
        raise Invalid(f'unknown {what} "{printable(given)}"; {suggest(given[:LONGEST_TEXT], map(str, kind))}')
    return found


def _joined(words: str, by: str) -> str:
    return by.join(re.split(r"[\s_\u2010-\u2014-]+", words.strip().lower()))
