"""Who beat whom in a tournament: the one reckoning behind its points and both of its cross-tables."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import permutations
from typing import Protocol, TypeVar

Entrant = TypeVar("Entrant")


class Match(Protocol):
    @property
    def status(self) -> str: ...
    @property
    def players(self) -> Sequence[str]: ...
    @property
    def ranks(self) -> Sequence[int] | None: ...
    @property
    def absent(self) -> Sequence[str]: ...
    @property
    def fillers(self) -> Sequence[int]: ...


class Pairing(Protocol):
    @property
    def entrants(self) -> Sequence[str]: ...
    @property
    def matches(self) -> Iterable[Match]: ...


def duels(entrants: Collection[Entrant], ranks: Mapping[Entrant, int]) -> Iterator[tuple[Entrant, Entrant, int]]:
    """As (entrant, rival, 2 for a win or 1 for a tie). Whoever has a rank turned up, and beats whoever didn't."""
    for entrant, rank in ranks.items():
        for rival in entrants:
            if rival != entrant and rank <= (theirs := ranks.get(rival, rank + 1)):
                yield entrant, rival, 1 + (rank < theirs)


def cross_table(pairings: Iterable[Pairing], bots: Collection[str]) -> dict[tuple[str, str], float]:
    """For each two of these bots that have had a result: how often the first placed ahead, with a tie as half."""
    points, wanted = dict[tuple[str, str], float](), set(bots)
    for pairing in pairings:
        rivals = wanted.intersection(pairing.entrants)
        for match in pairing.matches if len(rivals) > 1 else ():
            if match.ranks:
                for pair in permutations(rivals, 2):
                    points.setdefault(pair, 0)
                for one, other, halves in duels(rivals, _ranks_of(rivals.difference(match.absent), match)):
                    points[one, other] += halves / 2
    return points


def by_walkover(pairings: Iterable[Pairing], bots: Collection[str]) -> set[tuple[str, str]]:
    """Each two of these bots, in both orders, that have a result between them which wasn't played for."""
    unplayed, wanted = set[tuple[str, str]](), set(bots)
    for pairing in pairings:
        for match in pairing.matches:
            for pair in permutations(wanted.intersection(pairing.entrants), 2) if match.ranks else ():
                if match.status == "walkover" or not set(pair).isdisjoint(match.absent):
                    unplayed.add(pair)
    return unplayed


def _ranks_of(entrants: Collection[str], match: Match) -> dict[str, int]:
    """A team is as low as its lowest seat. A house bot that is an entrant may also fill seats, for nothing."""
    seats = enumerate(zip(match.ranks or (), match.players, strict=True))
    own = sorted((rank, bot) for seat, (rank, bot) in seats if bot in entrants and seat not in match.fillers)
    return {bot: rank for rank, bot in own}
