"""Real databases and real servers, shared where a test does them no harm."""

import os
import secrets
import shutil
import signal
from contextlib import ExitStack, closing

import pytest
from hypothesis import HealthCheck, settings

from ladder.store.accounts import accounts
from ladder.store.db import schema
from ladder.store.db.database import Database
from ladder.store.ratings import ladders
from rig.backends import Postgres, Redis
from rig.processes import Missing
from rig.showring import Server

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell ignores Ctrl-C in a background job, and every program that the tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

BACKENDS = ["sqlite", "postgres"]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The slow files go first, so that the workers finish together."""
    items.sort(key=lambda item: (item.path.parent.name not in ("system", "deploy", "releases", "protocol"), item.path))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A missing program skips a test, with what to install. Under CI nothing may be skipped."""
    report = yield
    if call.excinfo and call.excinfo.errisinstance(Missing):
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, str(call.excinfo.value))
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"skipped under CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(scope="session", params=BACKENDS)
def backend(request):
    return request.param


def migrated(url):
    with closing(Database(url)) as opened:
        schema.migrate(opened)
    return url


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    file = tmp_path_factory.mktemp("template") / "empty.db"
    migrated(f"sqlite:///{file}")
    return file


@pytest.fixture(scope="session")
def postgres_template(postgres):
    return migrated(postgres.new_database()).rpartition("/")[2]


@pytest.fixture
def database(backend, request, tmp_path):
    """A new database with its ladders and the house's account, on each back end. Copying beats migrating."""
    template = request.getfixturevalue(f"{backend}_template")
    if backend == "postgres":
        url = request.getfixturevalue("postgres").new_database(f"TEMPLATE {template}")
    else:
        url = f"sqlite:///{shutil.copy(template, tmp_path / 'test.db')}"
    with closing(Database(url)) as opened:
        with opened.write() as connection:
            ladders.create_defaults(connection, None)
            accounts.create(connection, "house", accounts.Role.HOUSE)
        yield opened


def backend_flags(backend, request, folder, stack):
    if backend == "sqlite":
        return []
    redis = stack.enter_context(Redis(folder))
    return ["--database", request.getfixturevalue("postgres").new_database(), "--redis", redis.url]


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def start_server(request, tmp_path_factory, stack):
    """Starts a server of the test's own: start_server(*flags, backend="sqlite")."""

    def start(*flags, backend="sqlite", **keywords):
        folder = tmp_path_factory.mktemp("server")
        return stack.enter_context(Server(folder, *backend_flags(backend, request, folder, stack), *flags, **keywords))

    return start


@pytest.fixture(scope="module")
def shared_servers():
    """For one file's tests. Left running for all the rest, they would cost more than starting again does."""
    with ExitStack() as stack:
        yield {}, stack


@pytest.fixture
def server(backend, shared_servers, request, tmp_path_factory):
    """A whole server with house bots and no pacing, on each back end. Tests share it, so use `unique` names."""
    started, stack = shared_servers
    if backend not in started:
        folder = tmp_path_factory.mktemp("shared")
        started[backend] = stack.enter_context(
            Server(folder, *backend_flags(backend, request, folder, stack), "--pace", 0)
        )
    return started[backend]


@pytest.fixture(scope="module")
def bare_server(tmp_path_factory):
    """A shared server with no house bots, so that a test's own bots meet on a ladder of their own."""
    with Server(tmp_path_factory.mktemp("bare"), "--no-house", "--pace", 0) as started:
        yield started


@pytest.fixture(scope="session")
def unique():
    return lambda name: f"{name}-{secrets.token_hex(3)}"
