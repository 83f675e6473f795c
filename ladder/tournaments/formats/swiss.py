"""Swiss rounds: entrants with like scores meet, and not twice."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from math import ceil, log2

import numpy as np
import rustworkx

from ladder.tournaments.formats.model import Field, Pairing, Round, Stage, byes_in, meetings_in
from ladder.tournaments.formats.scoring import scores_of
from ladder.tournaments.formats.seating import SeatCounts, seats_taken

#: Each entrant is first offered only this many of those that follow it, since a full graph takes far longer to match.
FIRST_REACH = 12
_RESHUFFLES_A_SEAT = 30


def round_count(stage: Stage, entrants: int) -> int:
    return stage.rounds or ceil(log2(entrants))


def next_round(stage: Stage, field: Field, rounds: Sequence[Round]) -> Round:
    if len(rounds) >= round_count(stage, len(field.entrants)):
        return []
    scores = {score.entrant: score.points for score in scores_of(stage, field, rounds)}
    points = {entrant: scores[entrant] for entrant in sorted(field.active, key=lambda entrant: -scores[entrant])}
    byes, resting = byes_in(rounds), len(points) % field.sides if len(points) > field.sides else 0
    # Byes go to those who have had fewest, and among them to the lowest.
    due_a_bye = sorted(points, key=lambda entrant: -byes[entrant])[::-1]
    if field.sides == 2:
        may_rest = [entrant for entrant in due_a_bye if resting and byes[entrant] == byes[due_a_bye[0]]]
        tables = _pairs(points, rounds, may_rest)
    else:
        playing = {entrant: score for entrant, score in points.items() if entrant not in due_a_bye[:resting]}
        tables = [*fresh_tables(playing, field.sides, rounds), *((entrant,) for entrant in due_a_bye[:resting])]
    return [Pairing(table) for table in tables]


def fresh_tables(points: Mapping[int, Fraction], sides: int, rounds: Sequence[Round]) -> list[tuple[int, ...]]:
    """Tables of entrants with like points that have met as little as can be found. `points` runs best first."""
    if len(points) <= sides:
        return [tuple(points)]
    return _pairs(points, rounds, ()) if sides == 2 else _groups(points, sides, meetings_in(rounds))


def _pairs(points: Mapping[int, Fraction], rounds: Sequence[Round], may_rest: Sequence[int]) -> list[tuple[int, ...]]:
    """The best matching among near neighbours. While that holds a rematch, look further, up to the whole field."""
    order, met, taken, reach = _folded(points), meetings_in(rounds), seats_taken(rounds), FIRST_REACH
    while True:
        pairs = _matched(order, points, met, taken, may_rest, reach)
        if reach >= len(order) or not any(pair in met for pair in pairs):
            return pairs
        reach *= 4


def _folded(points: Mapping[int, Fraction]) -> list[int]:
    """Within each score, put the top half's first beside the bottom half's first, and so on."""
    order: list[int] = []
    for _, group in groupby(points, points.get):
        level = list(group)
        half = ceil(len(level) / 2)
        order += [level[place] for place in sorted(range(len(level)), key=lambda place: place % half)]
    return order


def _matched(
    order: Sequence[int],
    points: Mapping[int, Fraction],
    met: Counter[tuple[int, int]],
    taken: SeatCounts,
    may_rest: Sequence[int],
    reach: int,
) -> list[tuple[int, ...]]:
    """Worst of all is a rematch; then a seat three times too often; a gap in points; a seat twice too often."""
    halves = [int(2 * points[entrant]) for entrant in order]
    leanings = [taken[entrant, 0] - taken[entrant, 1] for entrant in order]
    nobody, lowest = len(order), min(halves)
    # One fault of each kind outweighs all that a round can hold of the next.
    clash = nobody**2
    gap = clash * nobody
    lopsided = gap * nobody * (max(halves) - lowest + 1) ** 2
    rematch = lopsided * nobody
    costs = {}
    for one in range(nobody):
        for other in range(one + 1, min(one + 1 + reach, nobody)):
            both = min(abs(leanings[one]), abs(leanings[other])) if leanings[one] * leanings[other] > 0 else 0
            costs[one, other] = (
                rematch * met[order[one], order[other]]
                + lopsided * (both > 1)
                + gap * (halves[one] - halves[other]) ** 2
                + clash * (both > 0)
                + (other - one)
            )
    for turn, entrant in enumerate(may_rest):
        place = order.index(entrant)
        costs[place, nobody] = gap * (halves[place] - lowest) ** 2 + turn
    graph, ceiling = rustworkx.PyGraph[None, int](), max(costs.values()) + 1
    graph.extend_from_weighted_edge_list([(*pair, ceiling - cost) for pair, cost in costs.items()])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    pairs = sorted((sorted(pair) for pair in matching), key=lambda pair: (nobody in pair, pair))
    return [tuple(order[place] for place in pair if place != nobody) for pair in pairs]


def _groups(points: Mapping[int, Fraction], sides: int, met: Counter[tuple[int, int]]) -> list[tuple[int, ...]]:
    """Start from the standings. Again and again, lift one entrant from each table and put them back at their best."""
    from scipy.optimize import linear_sum_assignment

    order, scores = list(points), np.array([float(score) for score in points.values()])
    places, repeats = {entrant: place for place, entrant in enumerate(order)}, np.zeros((len(order), len(order)))
    for (one, other), count in met.items():
        if one in places and other in places:
            repeats[places[one], places[other]] = count**2
    worst_gap = len(order) * (np.ptp(scores) + 1) ** 2
    tables, random = np.arange(len(order)).reshape(-1, sides), np.random.default_rng(0)
    for _ in range(_RESHUFFLES_A_SEAT * sides):
        if not repeats[tables[:, :, None], tables[:, None, :]].any():
            break
        tables = random.permuted(tables, axis=1)
        lifted, seated = tables[:, 0], tables[:, 1:]
        costs = worst_gap * repeats[:, lifted][seated].sum(axis=1)
        costs += (scores[seated].mean(axis=1)[:, None] - scores[lifted]) ** 2
        tables[:, 0] = lifted[linear_sum_assignment(costs)[1]]
    return [tuple(order[place] for place in table) for table in sorted(map(sorted, tables))]
