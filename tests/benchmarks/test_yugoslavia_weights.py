import pytest

from benchmarks.yugoslavia_weights import Round, fitted


def test_the_fit_finds_what_a_trait_earns_to_the_end():
    """The first trait marks the last round but one, and the second the last."""
    history = [Round([1, 0], earnings=2), Round([0, 1], earnings=3)]
    assert fitted([history] * 2000) == pytest.approx([5, 3], abs=0.05)
