import pytest

from dashboard import pictures
from tests.dashboard.serving import new_store, serving


@pytest.fixture
def site(tmp_path):
    """A dashboard over an empty store, on SQLite."""
    with new_store(tmp_path) as database, serving(database) as served:
        yield served


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    with new_store(tmp_path_factory.mktemp("site")) as database, serving(database) as served:
        yield served


@pytest.fixture
def site_on_each(database):
    """For the tests of queries: the same on each back end."""
    with serving(database) as served:
        yield served


@pytest.fixture
def no_live_delay(monkeypatch):
    """Every look at a live match reads it afresh."""
    monkeypatch.setattr(pictures, "LIVE_SECONDS", 1e-6)
