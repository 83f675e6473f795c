"""Yugoslavia's tiles and crops, and what a holding of them is worth."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

from showring.games.grids import Grid, reachable

GRID = Grid(5, 5)
SOILS = {"poor": 7, "average": 9, "rich": 9}
COUNTERS = {"wheat": 9, "potatoes": 9, "beet": 7}
INCOME = {"wheat": 2, "potatoes": 3, "beet": 4}
#: The soils that bear each crop, the meanest first.
GROWS_ON = {"wheat": ("poor", "average", "rich"), "potatoes": ("average", "rich"), "beet": ("rich",)}
#: Every three tiles that are joined side to side, straight or bent.
CHAINS = sorted(
    tuple(sorted((middle, *ends))) for middle in GRID.squares for ends in combinations(GRID.beside[middle], 2)
)

#: Guesses, in cash a round, at what an idle tile or counter will earn once it finds its other half.
IDLE_TILE = {"poor": 0.2, "average": 0.35, "rich": 0.5}
IDLE_COUNTER = 0.15
#: Each further idle tile or counter is worth this share of the one before.
GLUT = 0.5
#: About this many tiles are left stranded when the game ends.
STRANDED = 4


def areas(tiles: Collection[int]) -> int:
    """How many separate areas these tiles make."""
    left, count = set(tiles), 0
    while left:
        left -= reachable([left.pop()], GRID.beside, left.__contains__)
        count += 1
    return count


def future_profit(soils: Mapping[int, str], counters: Sequence[str], unclaimed: int) -> float:
    """A guess at what these tiles and counters will earn by the end, less their fees."""
    idle, income, hopes = list(soils.values()), 0.0, []
    for crop in sorted(counters, key=INCOME.__getitem__, reverse=True):
        if soil := next((soil for soil in GROWS_ON[crop] if soil in idle), None):
            idle.remove(soil)
            income += INCOME[crop] / 2  # a tile bears every other round
        else:
            hopes.append(IDLE_COUNTER * INCOME[crop])
    hopes += [IDLE_TILE[soil] for soil in idle]
    income += sum(hope * GLUT**place for place, hope in enumerate(sorted(hopes, reverse=True)))
    rounds_left = 1 + max(unclaimed - STRANDED, 0) / 2
    return rounds_left * (income - areas(soils))
