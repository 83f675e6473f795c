"""The results read so far, held to the limits of a fit."""

import re
from collections import Counter
from functools import lru_cache
from unicodedata import normalize

from showring.errors import printable
from showring.files import FORMULA_STARTS
from showring.rating.fit import Result

MOST_IN_A_MATCH = 500
MOST_PLAYERS = 50_000
#: Pairs of rivals, over all matches. The fit's time and memory follow this.
MOST_PAIRS = 20_000_000

UNFINISHED, UNPLAYED, AGAINST_ITSELF = "unfinished", "unplayed", "against itself"

_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f]")


class BadEntry(Exception):
    """What is wrong with a row or a game, for the caller to say where."""


class Tally:
    def __init__(self) -> None:
        self.results: list[Result] = []
        #: How many matches say nothing of anybody's strength, by the reason.
        self.left_out: Counter[str] = Counter()
        self._players: dict[str, str] = {}  # one string for each, however many rows name it
        self._pairs = 0

    def admit(self, player: str, rivals: int) -> str:
        """Count a player who joins this many others in a match."""
        player = self._players.setdefault(player, player)
        self._pairs += rivals
        if rivals >= MOST_IN_A_MATCH:
            raise BadEntry(f"over the limit of {MOST_IN_A_MATCH:,} rows for one match")
        if len(self._players) > MOST_PLAYERS:
            raise BadEntry(f"over the limit of {MOST_PLAYERS:,} players")
        if self._pairs > MOST_PAIRS:
            raise BadEntry(f"over the limit of {MOST_PAIRS:,} pairs of rivals")
        return player

    def add_game(self, first: str, second: str, ranks: tuple[int, int]) -> None:
        if first == second:
            self.left_out[AGAINST_ITSELF] += 1
        else:
            self.results.append(Result((self.admit(first, 0), self.admit(second, 1)), ranks))

    def omissions(self) -> str:
        return ", ".join(
            f"{count:,} {reason}" for reason, count in sorted(self.left_out.items(), key=lambda item: (-item[1], item))
        )


@lru_cache(maxsize=4096)
def required(text: str, what: str) -> str:
    """A name or a value that must be there, as plain text on one line."""
    text = normalize("NFC", text.strip())
    if not text:
        raise BadEntry(f"the {what} is missing")
    if "\n" in text:
        raise BadEntry(f"the {what} runs over several lines; is a quote left open?")
    if _CONTROL_CHARACTER.search(text):
        raise BadEntry(f'the {what} "{printable(text)}" holds a control character')
    # The apostrophe with which `to_csv` keeps text from being taken for a formula.
    return text[1:] if text[0] == "'" and text[1:].startswith(FORMULA_STARTS) else text
