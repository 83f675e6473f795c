"""The Plackett-Luce likelihood of finishing orders, with ties and teams.

A match is read as a row of contests: one for first place among all sides, one for second among the rest, and so on.
A side wins a contest with odds in proportion to exp(strength), and a team's strength is the mean of its players'.

Tied sides are taken to finish in a random order, after Efron: each takes an equal share of the wins for the places
that they fill, and is present in a contest as far as it would still be unplaced. For two sides that makes a draw
half a win each.

A seat's advantage adds to the strength of whoever holds the seat.
"""

from array import array
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from showring.errors import printable
from showring.rating.posterior import NoFiniteRating, estimate
from showring.rating.roster import Floats, Integers, Matrix, Roster
from showring.rating.scale import Fit

_ROWS_AT_ONCE = 200  # few enough that they are gone before the garbage collector looks
_BATCH_CELLS = 200_000  # few enough that a batch's arrays stay in the processor's cache
_MOST_TEAMS_DENSE = 2_000
_MANY_SIDES = 8

_Row = tuple[tuple[Hashable, ...], tuple[int, ...], tuple[int, ...] | None]


class _Team(tuple[Hashable, ...]):
    """Partners, as distinct from one player whose name is a tuple."""

    __slots__ = ()


class _Edges(NamedTuple):
    tails: Integers
    heads: Integers
    weights: Floats


class _Batch:
    """Matches with the same number of sides. In every array the match is the last axis, which NumPy is quickest on."""

    def __init__(self, teams: Integers, ranks: Integers) -> None:
        self.teams, self.ranks = teams, ranks
        tied, last_place = (ranks == ranks[:, None]).sum(axis=0), (ranks >= ranks[:, None]).sum(axis=0)
        unplaced = np.clip((last_place - np.arange(len(teams))[:, None, None]) / tied, 0, 1)
        #: By contest, side and match. The last place needs no contest.
        self.presence = unplaced[:-1].astype(np.float32)
        self.wins = 1 - unplaced[-1]

    def entries(self, odds: Floats) -> Floats:
        """The odds that each side brings to each contest."""
        return np.asarray(self.presence * odds[self.teams])

    def rivalries(self, chances: Floats) -> _Edges:
        """For each pair of sides in each match, the information on the difference of their strengths."""
        one, other = np.triu_indices(len(self.teams), 1)
        if len(self.teams) < _MANY_SIDES:
            products = np.einsum("cim,cjm->ijm", chances, chances)
        else:  # the same sum, but a matrix product for each match is now the quicker way
            by_match = np.ascontiguousarray(chances.T)
            products = (by_match @ by_match.mT).T
        return _Edges(self.teams[one].ravel(), self.teams[other].ravel(), products[one, other].ravel())

    def held_off(self) -> _Edges:
        """From each side to those that didn't beat it."""
        one, other, match = np.nonzero(self.ranks[:, None] <= self.ranks)
        return _Edges(self.teams[one, match], self.teams[other, match], np.ones(len(match)))


class Orders:
    """Finishing orders, packed. More can be added, and fitting them again then costs no pass in Python."""

    def __init__(self, by_seat: bool) -> None:
        self.by_seat, self.teams = by_seat, Roster({})
        #: The number of sides in each match, and then every side's team and rank, laid end to end.
        self._sizes, self._numbers, self._ranks = array("i"), array("i"), array("i")

    def extend(self, results: Iterable[_Row]) -> None:
        rows = map(_with_seats, results) if self.by_seat else iter(results)
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            entrants, ranks, sides = zip(*some, strict=True)
            if list(map(len, entrants)) != list(map(len, ranks)) or not all(entrants):
                raise ValueError("a result needs players, and a rank for each")
            if any(seats and len(set(seats)) < len(seats) for seats in set(sides)):
                entrants, ranks = zip(*map(_as_teams, some), strict=True)
            self._sizes.extend(map(len, ranks))
            self._numbers.extend(map(self.teams.__getitem__, chain(*entrants)))
            self._ranks.extend(map(int, chain(*ranks)))

    def batches(self) -> Iterator[_Batch]:
        sizes, teams, ranks = map(np.array, (self._sizes, self._numbers, self._ranks))
        starts = np.cumsum(sizes) - sizes
        for size in np.unique(sizes).tolist():
            of_this_size = starts[sizes == size]
            step = max(1, _BATCH_CELLS // size**2)
            for first in range(0, len(of_this_size), step):
                cells = of_this_size[first : first + step] + np.arange(size)[:, None]
                yield _Batch(teams[cells], ranks[cells])


def fit_orders(
    orders: Orders,
    predecessors: Mapping[Any, Any],
    start: Mapping[Any, float],
    prior: bool = True,
    anchors: Mapping[Any, float] = {},
) -> Fit:
    """See `showring.rating.fit.fit`."""
    roster = Roster(predecessors)
    rankings = Rankings(orders, roster)
    roster.anchor(anchors)
    if not prior:
        rankings.require_finite_ratings(roster)
    return estimate(rankings, roster, start, prior)


class Rankings:
    """Finishing orders as evidence. The sums run over teams, a lone player being a team of one."""

    def __init__(self, orders: Orders, roster: Roster) -> None:
        teams, by_seat, self._batches = orders.teams, orders.by_seat, list(orders.batches())
        members: list[Any] = [team if isinstance(team, _Team) else (team,) for team in teams]
        self._players = self._members = _shares(
            [[roster[member[0] if by_seat else member] for member in team] for team in members], len(roster)
        )
        if by_seat:
            roster.table_sizes = sorted({size for team in members for _, size, _ in team})
            seats = [[roster.seats_at(size)[seat] for _, size, seat in team] for team in members]
            self._members = Matrix(sparse.hstack([self._players, _shares(seats, sum(roster.table_sizes))]))
        self._to_players = self._members.T.tocsr()
        self._wins = np.zeros(len(teams))
        self.matches: Integers = np.zeros(len(roster), dtype=np.intp)
        for batch in self._batches:
            np.add.at(self._wins, batch.teams.ravel(), batch.wins.ravel())
            sides, count = batch.teams.shape
            seated = (np.ones(sides * count), batch.teams.T.ravel(), sides * np.arange(count + 1))
            played = Matrix(seated, shape=(count, len(teams))) @ self._players
            self.matches += np.bincount(played.indices, minlength=len(roster))

    def log_likelihood(self, strengths: Floats) -> float:
        team_strengths = self._members @ strengths
        odds = np.exp(team_strengths)
        totals = sum(np.log(batch.entries(odds).sum(axis=1)).sum() for batch in self._batches)
        return float(self._wins @ team_strengths - totals)

    def derivatives(self, strengths: Floats) -> tuple[Floats, Matrix]:
        odds = np.exp(self._members @ strengths)
        unexpected_wins = self._wins.copy()

        def rivalries() -> Iterator[_Edges]:
            for batch in self._batches:
                chances = batch.entries(odds)
                chances /= chances.sum(axis=1, keepdims=True)
                np.subtract.at(unexpected_wins, batch.teams.ravel(), chances.sum(axis=0).ravel())
                yield batch.rivalries(chances)

        one_way = _graph(rivalries(), len(odds))
        between = one_way + one_way.T
        information = sparse.diags_array(between.sum(axis=0), format="csr") - between
        return self._to_players @ unexpected_wins, self._to_players @ information @ self._members

    def require_finite_ratings(self, roster: Roster) -> None:
        """Refuse results in which some players never lost to, or never beat, the others that they are linked to."""
        held_off = _graph((batch.held_off() for batch in self._batches), len(self._wins))
        pairs = [(roster.later, roster.earlier), (roster.anchored[1:], roster.anchored[:-1])]
        ties = _graph([_Edges(one, other, np.ones(len(one))) for one, other in pairs], len(roster))
        graph = (self._players.T @ held_off @ self._players + ties + ties.T).tocoo()
        _, circles = connected_components(graph, connection="strong")
        one_way = circles[graph.row] != circles[graph.col]
        if not one_way.any():
            return
        above, below = graph.row[one_way], graph.col[one_way]
        unbeaten = above[~np.isin(circles[above], circles[below])]
        winless = below[~np.isin(circles[below], circles[above])]
        sizes = np.bincount(circles)[circles]
        number = min([*unbeaten, *winless], key=sizes.__getitem__)
        name = f'"{printable(str(list(roster)[number]))}"'
        who = name if sizes[number] == 1 else f"a set of {sizes[number]} players with {name} in it"
        verb = "lost to" if number in unbeaten else "beat"
        raise NoFiniteRating(f"{who} never {verb} anyone else, so only a fit with the prior can rate these results")


def _with_seats(result: _Row) -> _Row:
    """A player counts as another team in each seat."""
    players, ranks, sides = result
    return tuple((player, len(players), seat) for seat, player in enumerate(players)), ranks, sides


def _shares(teams: list[list[int]], columns: int) -> Matrix:
    """The matrix that takes the mean over each team."""
    sizes = np.array([len(team) for team in teams], dtype=np.intp)
    rows = np.repeat(np.arange(len(teams)), sizes)
    return Matrix((1 / sizes[rows], (rows, np.fromiter(chain(*teams), np.intp))), shape=(len(teams), columns))


def _graph(parts: Iterable[_Edges], nodes: int) -> Matrix:
    """The sum of many edges. A dense table is much the quickest way, where it is small enough."""
    if nodes <= _MOST_TEAMS_DENSE:
        table = np.zeros(nodes**2)
        for tails, heads, weights in parts:
            np.add.at(table, tails * nodes + heads, weights)
        return Matrix(table.reshape(nodes, nodes))
    tails, heads, weights = map(np.concatenate, zip(*parts, strict=True))
    return Matrix((weights, (tails, heads)), shape=(nodes, nodes))


def _as_teams(result: _Row) -> tuple[list[_Team], list[int]]:
    players, ranks, sides = result
    partners: dict[tuple[int, int], list[Hashable]] = {}
    for player, rank, side in zip(players, ranks, sides or range(len(players)), strict=True):
        partners.setdefault((side, rank), []).append(player)
    return [_Team(team) for team in partners.values()], [rank for _, rank in partners]
