"""A tournament's results, arranged as brackets and as a cross-table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from ladder.read_models.rounds import Pairing, Round
from ladder.tournaments.formats.model import Bracket, Format
from showring import head_to_head

CROSS_TABLE_BOTS = 24
#: A bracket leaves out its early rounds while they have more tables than this.
BRACKET_TABLES = 16

_PARTS = {Bracket.UPPER: "Upper bracket", Bracket.LOWER: "Lower bracket", Bracket.FINAL: "Final"}

Pair = tuple[str, str]


@dataclass(frozen=True, slots=True)
class CrossTable:
    bots: list[str]
    #: What the first of two bots took from the second: 1 each time that it placed ahead, and a half when level.
    points: dict[Pair, float]
    by_walkover: set[Pair]
    #: The id of each of their matches, or None where there is no stored one.
    matches: dict[Pair, list[int | None]]


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    tables: list[Pairing]
    #: For a final that had to be played again.
    is_undecided: bool


def cross_table(bots: Sequence[str], rounds: Sequence[Round]) -> CrossTable:
    """For a stage's leading bots."""
    leaders, pairings = list(bots[:CROSS_TABLE_BOTS]), [pairing for each in rounds for pairing in each.pairings]
    matches = defaultdict[Pair, list[int | None]](list)
    for pairing in pairings:
        for pair in permutations(set(leaders).intersection(pairing.entrants), 2):
            matches[pair] += [match.id for match in pairing.matches]
    points, unplayed = head_to_head.cross_table(pairings, leaders), head_to_head.by_walkover(pairings, leaders)
    return CrossTable(leaders, points, unplayed, matches)


def brackets(rounds: Sequence[Round]) -> dict[str, list[Column]]:
    """A stage's rounds, by the title of each part of its bracket. A single knockout has one part."""
    parts = defaultdict[Bracket, list[Column]](list)
    for each in rounds:
        for part in _PARTS:
            tables = [pairing for pairing in each.pairings if pairing.bracket is part]
            if 0 < len(tables) <= BRACKET_TABLES:
                is_final, is_last = part is Bracket.FINAL, each is rounds[-1]
                title = "Second final" if tables[0].note else "Final" if is_final else f"Round {each.number}"
                parts[part].append(Column(title, tables, is_undecided=is_final and not is_last))
    if rounds[0].format is Format.KNOCKOUT:
        return {"Bracket": columns} if (columns := parts[Bracket.UPPER] + parts[Bracket.FINAL]) else {}
    return {title: parts[part] for part, title in _PARTS.items() if parts[part]}
