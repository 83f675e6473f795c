import pytest

from tests.dashboard.serving import new_store, serving
from tests.ladder.competitions.classroom import Classroom


@pytest.fixture
def site_with(tmp_path, stack):
    """A dashboard with some of `Site`'s settings. All that a test starts have the same store."""
    database = stack.enter_context(new_store(tmp_path))
    return lambda **settings: stack.enter_context(serving(database, **settings))


@pytest.fixture
def room(site_on_each, monkeypatch):
    """A clock that stands still, a host, and the organiser "judge"."""
    room = Classroom(site_on_each.database, monkeypatch)
    room.sweep()
    return room
