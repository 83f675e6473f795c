import pytest

from tests.ladder.competitions.classroom import Classroom


@pytest.fixture(scope="session")
def backend():
    """These test decisions. tests/system/test_course.py runs the statements on Postgres too."""
    return "sqlite"


@pytest.fixture
def room(database, monkeypatch):
    return Classroom(database, monkeypatch)
