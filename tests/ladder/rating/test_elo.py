import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladder.rating.elo import elo_changes


@pytest.mark.parametrize(
    ("ratings", "ranks", "sides", "changes"),
    [
        ([1500, 1500], [1, 2], [0, 1], [8, -8]),
        ([1500, 1500], [1, 1], [0, 1], [0, 0]),
        ([1900, 1500], [1, 2], [0, 1], [16 / 11, -16 / 11]),
        ([1900, 1500], [1, 1], [0, 1], [-16 * 9 / 22, 16 * 9 / 22]),
        ([1500] * 3, [1, 2, 3], [0, 1, 2], [8, 0, -8]),
        ([1500] * 4, [1, 3, 1, 3], [0, 1, 0, 1], [8, -8, 8, -8]),
        ([1400, 1500, 1600], [1, 1, 3], [0, 0, 0], [0, 0, 0]),
    ],
)
def test_worked_examples(ratings, ranks, sides, changes):
    assert elo_changes(dict(enumerate(ratings)), range(len(ranks)), ranks, sides, 16) == pytest.approx(changes)


@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(1, 4), st.integers(0, 5)), min_size=2, max_size=11),
    st.lists(st.floats(0, 3000), min_size=6, max_size=6),
)
def test_changes_sum_to_zero_and_none_exceeds_k(seats, ratings):
    changes = elo_changes(dict(enumerate(ratings)), *zip(*seats, strict=True), 16)
    assert sum(changes) == pytest.approx(0, abs=1e-9)
    assert max(map(abs, changes)) <= 16
