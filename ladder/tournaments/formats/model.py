"""The words that all formats share."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import permutations

#: The entrant on each side of a table. A house bot fills a side that has None.
Seating = tuple[int | None, ...]


class Format(StrEnum):
    ROUND_ROBIN = "round-robin"
    SWISS = "swiss"
    KNOCKOUT = "knockout"
    DOUBLE_KNOCKOUT = "double-knockout"
    GAUNTLET = "gauntlet"

    @property
    def eliminates(self) -> bool:
        return self in (Format.KNOCKOUT, Format.DOUBLE_KNOCKOUT)


class TieBreak(StrEnum):
    HEAD_TO_HEAD = "head-to-head"
    BUCHHOLZ = "buchholz"
    SONNEBORN_BERGER = "sonneborn-berger"


class Bracket(StrEnum):
    NONE = ""
    UPPER = "upper"
    LOWER = "lower"
    FINAL = "final"


@dataclass(frozen=True)
class Stage:
    format: Format
    matches_per_pairing: int = 1
    #: For Swiss. With 0, the size of the field decides.
    rounds: int = 0
    tie_breaks: tuple[TieBreak, ...] = ()
    #: For a final: how many qualify.
    top: int = 0


@dataclass(frozen=True)
class Field:
    #: Best seed first. A gauntlet's challenger is the first.
    entrants: Sequence[int]
    #: The entrants at a full table.
    sides: int
    withdrawn: Collection[int] = ()
    #: The seed of what is drawn by lot.
    lots: float = 0
    #: Those that are banned or disqualified.
    struck_out: Collection[int] = ()

    @property
    def active(self) -> list[int]:
        return [entrant for entrant in self.entrants if entrant not in self.withdrawn]


@dataclass(slots=True)
class Fixture:
    """One match of a pairing."""

    seating: Seating
    #: The ranks of the entrants that turned up. None while there is no result.
    ranks: Mapping[int, int] | None = None
    #: In a cooperative game, the table's score.
    shared_score: float | None = None

    @property
    def entrants(self) -> list[int]:
        return [entrant for entrant in self.seating if entrant is not None]


@dataclass(slots=True)
class Pairing:
    """Entrants that share a table for a round. One alone has a bye."""

    entrants: tuple[int, ...]
    fixtures: list[Fixture] = field(default_factory=list)
    bracket: Bracket = Bracket.NONE
    #: In a knockout, how many go through.
    through: int = 0
    #: In a knockout, the finishing order from which the next round was drawn. Voiding a match can't undo a draw.
    placing: tuple[int, ...] = ()
    #: A Swiss bye scores once its entrant has turned up. None while that is open.
    attended: bool | None = None

    @property
    def is_bye(self) -> bool:
        return len(self.entrants) == 1


Round = list[Pairing]


def fixtures_of(rounds: Iterable[Round]) -> Iterator[Fixture]:
    return (fixture for pairings in rounds for pairing in pairings for fixture in pairing.fixtures)


def byes_in(rounds: Iterable[Round]) -> Counter[int]:
    return Counter(pairing.entrants[0] for pairings in rounds for pairing in pairings if pairing.is_bye)


def meetings_in(rounds: Iterable[Round]) -> Counter[tuple[int, int]]:
    """How often each two entrants have been paired, under both orders of the two."""
    return Counter(pair for pairings in rounds for pairing in pairings for pair in permutations(pairing.entrants, 2))
