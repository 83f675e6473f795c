import math

import pytest

from showring.games.hexes import HexGrid
from showring.games.svg import SOIL, Picture

GRIDS = [HexGrid.rectangle(5, 4), HexGrid.hexagon(3)]


@pytest.mark.parametrize(
    ("grid", "name", "neighbours"),
    [
        (HexGrid.rectangle(3, 3), "a1", "a2 b1"),
        (HexGrid.rectangle(3, 3), "b1", "a1 a2 b2 c1 c2"),
        (HexGrid.hexagon(1), "b2", "a1 a2 b1 b3 c1 c2"),
        (HexGrid.hexagon(2), "e3", "d3 d4 e2"),
    ],
)
def test_neighbours(grid, name, neighbours):
    assert [grid.names[near] for near in grid.beside[grid.by_name[name]]] == neighbours.split()


@pytest.mark.parametrize("grid", GRIDS)
def test_distance_is_one_more_than_the_nearest_neighbours(grid):
    for start in grid.hexes:
        for goal in grid.hexes:
            nearest = min(grid.distance(near, goal) for near in grid.beside[start])
            assert grid.distance(start, goal) == (0 if start == goal else nearest + 1)


@pytest.mark.parametrize("grid", GRIDS)
def test_hexes_touch_in_the_drawing_just_where_they_are_neighbours(grid):
    centres = grid.draw(Picture("", 200, 200), 0, 0, 10, lambda _: SOIL)
    for spot, centre in enumerate(centres):
        assert tuple(near for near in grid.hexes if 0 < math.dist(centre, centres[near]) < 18) == grid.beside[spot]


def test_text():
    grid = HexGrid.hexagon(1)
    assert grid.text(grid.names.__getitem__).splitlines() == [
        "   b3",
        "a2    c2",
        "   b2",
        "a1    c1",
        "   b1",
        "a  b  c",
    ]
