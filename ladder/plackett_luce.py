"""The Plackett-Luce likelihood of finishing orders, with ties and teams.

A match is read as a row of contests: one for first place among all sides, one for second among the rest, and so on.
A side wins a contest with odds in proportion to exp(strength), and a team's strength is the mean of its players'.

Tied sides are taken to finish in a random order, after Efron: each takes an equal share of the wins for the places
that they fill, and is present in a contest as far as it would still be unplaced. For two sides that makes a draw
half a win each.
"""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import chain

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ladder.posterior import Floats, Integers, Matrix, Roster
from showring.errors import ShowringError, printable

_BATCH_CELLS = 4_000_000  # bounds the temporary arrays

_Row = tuple[tuple[Hashable, ...], tuple[int, ...], tuple[int, ...] | None]


class NoFiniteRating(ShowringError):
    """Without a prior, the results push a rating to infinity."""


class Rankings:
    """Results as sparse matrices over teams, a lone player being a team of one."""

    def __init__(self, results: Iterable[_Row], roster: Roster) -> None:
        teams = Roster({})
        self._batches = list(_batches(results, teams))
        members = [[roster[player] for player in team] if isinstance(team, _Team) else [roster[team]] for team in teams]
        sizes = np.array([len(team) for team in members], dtype=np.int32)
        self._members = _rows(np.repeat(1 / sizes, sizes), np.fromiter(chain(*members), np.int32), sizes, len(roster))
        self._contests: list[Matrix] = []
        self._wins = np.zeros(len(teams))
        self.matches: Integers = np.zeros(len(roster), dtype=np.intp)
        for sides, ranks in self._batches:
            self._add(sides, ranks)

    def _add(self, sides: Integers, ranks: Integers) -> None:
        count, size = sides.shape
        team_count = len(self._wins)
        tied = (ranks[:, :, None] == ranks[:, None, :]).sum(axis=2)
        last_place = (ranks[:, :, None] >= ranks[:, None, :]).sum(axis=2)
        # By match, place and side: the chance that the side is still unplaced. The last place needs no contest.
        unplaced = np.clip((last_place[:, None, :] - np.arange(size)[:, None]) / tied[:, None, :], 0, 1)
        presence = unplaced[:, :-1]
        present = presence > 0
        entrants = np.broadcast_to(sides[:, None, :], presence.shape)[present]
        self._contests.append(_rows(presence[present], entrants, present.sum(axis=2).ravel(), team_count))
        self._wins += np.bincount(sides.ravel(), 1 - unplaced[:, -1].ravel(), team_count)
        played = _rows(np.ones(sides.size), sides.ravel(), np.full(count, size), team_count) @ self._members
        self.matches += np.bincount(played.indices, minlength=len(self.matches))

    def log_likelihood(self, strengths: Floats) -> float:
        team_strengths = self._members @ strengths
        odds = np.exp(team_strengths)
        return float(self._wins @ team_strengths - sum(np.log(contests @ odds).sum() for contests in self._contests))

    def derivatives(self, strengths: Floats) -> tuple[Floats, Matrix]:
        odds = np.exp(self._members @ strengths)
        expected_wins = np.zeros_like(odds)
        overlap = Matrix((len(odds), len(odds)))
        for contests in self._contests:
            totals = np.repeat(contests @ odds, np.diff(contests.indptr))
            chances = contests.data * odds[contests.indices] / totals
            by_contest = Matrix((chances, contests.indices, contests.indptr), shape=contests.shape)
            expected_wins += by_contest.sum(axis=0)
            overlap += by_contest.T.tocsr() @ by_contest
        information = sparse.diags_array(expected_wins, format="csr") - overlap
        to_players = self._members.T.tocsr()
        return to_players @ (self._wins - expected_wins), to_players @ information @ self._members

    def require_finite_ratings(self, roster: Roster) -> None:
        """Refuse results in which some players never lost to, or never beat, the others that they are linked to."""
        team_count = len(self._wins)
        held_off = Matrix((team_count, team_count))
        for sides, ranks in self._batches:
            match, one, other = np.nonzero(ranks[:, :, None] <= ranks[:, None, :])
            held_off = held_off + _edges(sides[match, one], sides[match, other], team_count)
        links = _edges(roster.later, roster.earlier, len(roster))
        graph = (self._members.T @ held_off @ self._members + links + links.T).tocoo()
        _, circles = connected_components(graph, connection="strong")
        one_way = circles[graph.row] != circles[graph.col]
        if not one_way.any():
            return
        above, below = graph.row[one_way], graph.col[one_way]
        unbeaten, winless = (
            above[~np.isin(circles[above], circles[below])],
            below[~np.isin(circles[below], circles[above])],
        )
        sizes = np.bincount(circles)[circles]
        number = min([*unbeaten, *winless], key=sizes.__getitem__)
        name = f'"{printable(str(list(roster)[number]))}"'
        who = name if sizes[number] == 1 else f"a set of {sizes[number]} players with {name} in it"
        verb = "lost to" if number in unbeaten else "beat"
        raise NoFiniteRating(f"{who} never {verb} anyone else, so only a fit with the prior can rate these results")


class _Team(tuple[Hashable, ...]):
    """Partners, as distinct from one player whose name is a tuple."""

    __slots__ = ()


def _batches(results: Iterable[_Row], teams: Roster) -> Iterator[tuple[Integers, Integers]]:
    """The results as pairs of arrays by match and side: the teams' numbers, and their ranks."""
    by_size: defaultdict[int, tuple[array[int], array[int]]] = defaultdict(lambda: (array("i"), array("i")))
    number_of = teams.__getitem__
    for players, ranks, sides in results:
        if not 0 < len(players) == len(ranks) == len(sides or ranks):
            raise ValueError(f"a result needs a rank and a side for each player: {players}, {ranks}, {sides}")
        if sides and (partners := _partners(tuple(sides), tuple(ranks))):
            players = tuple([_Team([players[seat] for seat in seats]) for seats in partners])
            ranks = tuple([ranks[seats[0]] for seats in partners])
        all_sides, all_ranks = by_size[len(ranks)]
        all_sides.extend(map(number_of, players))
        all_ranks.extend(ranks)
    for size, columns in by_size.items():
        side_table, rank_table = (np.asarray(column).reshape(-1, size) for column in columns)
        batch = max(1, _BATCH_CELLS // size**2)
        for first in range(0, len(side_table), batch):
            yield side_table[first : first + batch], rank_table[first : first + batch]


@lru_cache(maxsize=4096)
def _partners(sides: tuple[int, ...], ranks: tuple[int, ...]) -> list[list[int]] | None:
    """The seats of each team, or None if every seat plays alone."""
    if len(set(sides)) == len(sides):
        return None
    seats = defaultdict(list)
    for seat, side_and_rank in enumerate(zip(sides, ranks, strict=True)):
        seats[side_and_rank].append(seat)
    return list(seats.values())


def _rows(values: Floats, columns: Integers, lengths: Integers, width: int) -> Matrix:
    """A sparse matrix from its rows' entries, laid end to end."""
    ends = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    return Matrix((values, columns, ends), shape=(len(lengths), width))


def _edges(tails: Integers, heads: Integers, nodes: int) -> Matrix:
    return Matrix((np.ones(len(tails)), (tails, heads)), shape=(nodes, nodes))
