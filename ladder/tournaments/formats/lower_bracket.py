"""The standard lower bracket of a double knockout at tables of two.

Its first round pairs the upper bracket's first losers. From then on rounds take turns: in one, each survivor meets a
loser of the next upper round, and in the other the survivors meet each other. It runs one round behind the upper
bracket, whose byes leave some of its places empty.
"""

from collections.abc import Callable, Sequence

from ladder.tournaments.formats.model import Bracket, Pairing, Round

Places = list[int | None]


def next_tables(rounds: Sequence[Round], order_of: Callable[[Pairing], Sequence[int]]) -> list[tuple[int, ...]] | None:
    """The tables and byes that follow `rounds`, or None if those were drawn by another rule, as release 0.1 did."""
    losers: list[Places] = [
        [None if pairing.is_bye else order_of(pairing)[1] for pairing in upper]
        for pairings in rounds
        if (upper := [pairing for pairing in pairings if pairing.bracket is Bracket.UPPER])
    ]
    survivors = losers[0] if losers else []
    for number, pairings in enumerate(rounds[1:], 1):
        tables = _tables(number, survivors, losers)
        winners = {frozenset(each.entrants): order_of(each)[0] for each in pairings if each.bracket is Bracket.LOWER}
        if winners.keys() != {frozenset(table) for table in tables if table}:
            return None
        survivors = [winners.get(frozenset(table)) for table in tables]
    return [table for table in _tables(len(rounds), survivors, losers) if table]


def _tables(number: int, survivors: Places, losers: Sequence[Places]) -> list[tuple[int, ...]]:
    if number % 2:
        places = zip(survivors[::2], survivors[1::2], strict=False)
    else:
        dropping = losers[number // 2] if number // 2 < len(losers) else []
        # Every other time they cross to the far side, which puts off rematches.
        places = zip(dropping[::-1] if number % 4 else dropping, survivors, strict=False)
    return [tuple(entrant for entrant in pair if entrant is not None) for pair in places]
